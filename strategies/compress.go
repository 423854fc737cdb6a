package strategies

import (
	"context"
	"errors"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/redis/go-redis/v9"
)

// Compress stores values compressed, with Zstandard.
//
// The problem: large values fill Redis's memory and its network.
// The mechanism: the app compresses on each fill and expands on each hit.
// The price: the app's CPU, on every hit. What it saves depends wholly on the data.
type Compress struct{}

// Check implements Checker.
func (Compress) Check(env Env) error {
	if env.covered().any(func(k Keyspace) bool { return !k.Compressible }) {
		return errors.New("the lab's filler would shrink as no real data does; say what yours does, as in database.compresses_to: 25%")
	}
	return nil
}

// Both are safe to share, and fail only on bad options.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder { w, _ := zstd.NewWriter(nil); return w })
	expander   = sync.OnceValue(func() *zstd.Decoder { r, _ := zstd.NewReader(nil); return r })
)

// Install implements Layer.
func (Compress) Install(p *Path) {
	plain := p.layout
	p.layout.store = func(e Entry) [][]any {
		e.Value = string(compressor().EncodeAll([]byte(e.Value), nil))
		return plain.store(e)
	}
	p.layout.decode = func(ctx context.Context, reply *redis.Cmd) (Entry, error) {
		entry, err := plain.decode(ctx, reply)
		if err != nil {
			return entry, err
		}
		value, err := expander().DecodeAll([]byte(entry.Value), nil)
		if entry.Value = string(value); err != nil {
			return Entry{}, undecodable(err)
		}
		return entry, nil
	}
}
