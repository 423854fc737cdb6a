package strategies

import (
	"context"
	"time"
)

// Fencing numbers the holders of a key's lock, and has the cache refuse a fill
// from any holder before the last that filled (Kleppmann, 2016):
//
//	A: lock #1, query v1 .. (lease ends) ......................... fill refused
//	B:                                   lock #2, query v2, fill
const (
	drawScript = `local token = redis.call("HINCRBY", KEYS[1], "drawn", 1) ` +
		`redis.call("PEXPIRE", KEYS[1], ARGV[1]) return token`

	fencedFillScript = `if tonumber(ARGV[1]) >= tonumber(redis.call("HGET", KEYS[2], "filled") or 0) then
		redis.call("HSET", KEYS[2], "filled", ARGV[1]) redis.call(unpack(ARGV, 2)) end return 0`

	// fenceLife is longer than any holder can live.
	fenceLife = time.Hour
)

// fenceKey is in the Cluster slot of the row's own key.
func (p *Path) fenceKey(id int64) string { return p.Prefix + "fence:{" + p.Key(id) + "}" }

func (p *Path) drawFence(ctx context.Context, id int64) (int64, error) {
	return p.Redis.Do(ctx, "EVAL", drawScript, 1, p.fenceKey(id), fenceLife.Milliseconds()).Int64()
}

func (p *Path) fenceFills() {
	fill := p.Fill
	p.Fill = func(ctx context.Context, req Request, entry Entry) {
		// A lease, or a fill that replaces nothing, is stricter than a fence.
		if req.fence == 0 || req.lease != "" || p.RetentionOf(entry.ID).gapsOnly {
			fill(ctx, req, entry)
			return
		}
		script := []any{"EVAL", fencedFillScript, 2, p.Key(entry.ID), p.fenceKey(entry.ID), req.fence}
		p.Redis.Do(ctx, append(script, p.SetCommand(entry)...)...)
	}
}
