package strategies

import (
	"cmp"
	"context"
	"encoding/binary"
	"time"
)

// This file holds the steps that write paths are made of.

func (p *Path) invalidate(ctx context.Context, id int64) error {
	var deletes [][]any
	for _, key := range p.layoutOf(id).keys(id) {
		deletes = append(deletes, []any{"DEL", key})
	}
	return p.doAll(ctx, deletes)
}

// put stores a deleted row too, as "not found": an empty key would let a reader cache the old row.
func (p *Path) put(ctx context.Context, row Row) error {
	now, keyspace := time.Now(), p.keyspaceOf(row.ID)
	expires := now.Add(cmp.Or(p.Lifetime(row), keyspace.TTL))
	entry := Entry{Row: row, Filled: now, Expires: expires, RebuildTime: keyspace.QueryTime, Written: true}
	return p.doAll(ctx, p.StoreCommands(entry))
}

// tolerate decides the fate of a write whose step in the cache has failed. Most
// services log it and acknowledge the write, since the database has it.
func (p *Path) tolerate(err error) error {
	if p.FailOnCacheError {
		return err
	}
	return nil
}

// refreshScript replaces an entry only if it still has the given fill time, its third number.
const refreshScript = `local held = redis.call("GET", KEYS[1])
	if not held or string.sub(held, 17, 24) == ARGV[1] then redis.call(unpack(ARGV, 2)) end return 0`

// fillOnlyGaps keeps a reader from replacing what a writer has put in the cache meanwhile.
func (p *Path) fillOnlyGaps() {
	p.gapsOnly = true
	p.Fill = func(ctx context.Context, req Request, entry Entry) {
		if req.Replacing.IsZero() {
			p.Redis.Do(ctx, append(p.SetCommand(entry), "NX")...)
			return
		}
		filled := binary.BigEndian.AppendUint64(nil, uint64(req.Replacing.UnixNano()))
		p.Redis.Do(ctx, append([]any{"EVAL", refreshScript, 1, p.Key(entry.ID), filled}, p.SetCommand(entry)...)...)
	}
}
