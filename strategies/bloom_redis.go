package strategies

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// redisBloom is a Bloom filter in a plain Redis bitmap. The bit after its last is
// set only by a whole build, so a filter that was lost can be told from an empty
// one, even after inserts have made the key again.
type redisBloom struct {
	bloomShape
	path       *Path
	key        string
	noticeLoss bool
	rebuilding atomic.Bool
}

const (
	bloomKey = "bloom:items"
	// mergeScript keeps the bits that inserts have set since the build began.
	mergeScript  = `redis.call("SET", KEYS[2], ARGV[1]) redis.call("BITOP", "OR", KEYS[1], KEYS[1], KEYS[2]) return redis.call("DEL", KEYS[2])`
	rebuildLease = 5 * time.Second
	rebuildPause = 100 * time.Millisecond
)

func newRedisBloom(p *Path, shape bloomShape, noticeLoss bool) *redisBloom {
	r := &redisBloom{bloomShape: shape, path: p, key: p.Prefix + bloomKey, noticeLoss: noticeLoss}
	if p.Instance == 0 && !p.Restarted {
		p.OnSetup(func(ctx context.Context) error { return r.build(ctx, p.eachStartingID) })
	}
	return r
}

func (r *redisBloom) build(ctx context.Context, eachID func(context.Context, func(int64)) error) error {
	built := r.empty()
	built.set(r.bits)
	err := eachID(ctx, func(id int64) { built.set(r.offsets(id)...) })
	if err == nil {
		err = r.path.Redis.Do(ctx, "EVAL", mergeScript, 2, r.key, r.path.Prefix+"{"+r.key+"}:built", []byte(built)).Err()
	}
	if err != nil {
		return fmt.Errorf("storing the Bloom filter: %w", err)
	}
	return nil
}

func (r *redisBloom) mayExist(ctx context.Context, id int64) (bool, error) {
	command := []any{"BITFIELD_RO", r.key}
	for _, offset := range append(r.offsets(id), r.bits) {
		command = append(command, "GET", "u1", offset)
	}
	bits, err := r.path.Redis.Do(ctx, command...).Int64Slice()
	if err != nil {
		return false, err
	}
	if lost := bits[r.hashes] == 0; lost && r.noticeLoss {
		r.rebuild()
		return true, nil
	}
	return !slices.Contains(bits[:r.hashes], 0), nil
}

// rebuild has one instance scan the table. If that fails, a later read asks again.
func (r *redisBloom) rebuild() {
	if !r.rebuilding.CompareAndSwap(false, true) {
		return
	}
	r.path.Go(func(ctx context.Context) {
		defer r.rebuilding.Store(false)
		if held, _ := r.path.tryLock(ctx, "lock:"+bloomKey, rebuildLease); held != nil {
			_ = r.build(ctx, r.path.Index.EachID)
			held.release(ctx)
		}
		sleep(ctx, rebuildPause)
	})
}

func (r *redisBloom) add(ctx context.Context, id int64) error {
	command := []any{"BITFIELD", r.key}
	for _, offset := range r.offsets(id) {
		command = append(command, "SET", "u1", offset, 1)
	}
	return r.path.Redis.Do(ctx, command...).Err()
}
