package warm

import (
	"context"
	"fmt"
	"slices"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

// rowKeys are the keys that an app has filled for the rows, and the TTLs that it gave them.
type rowKeys struct {
	client    goredis.UniversalClient
	keysOf    func(id int64) []string
	lifetimes []time.Duration // by id, from 1
}

// noKey is what PTTL says of a key that does not exist. Of one with no TTL, it says -1.
const noKey time.Duration = -2

func (k *rowKeys) keyOf(id int64) string { return k.keysOf(id)[0] }

func (k *rowKeys) expect(rows int64) {
	k.lifetimes = slices.Repeat([]time.Duration{noKey}, int(rows)+1)
}

func (k *rowKeys) rows() int { return len(k.lifetimes) - 1 }

// missing lists the rows whose key has not been seen, coldest first.
func (k *rowKeys) missing() (ids []int64) {
	for id := int64(k.rows()); id > 0; id-- {
		if k.lifetimes[id] == noKey {
			ids = append(ids, id)
		}
	}
	return ids
}

// hold notes the TTL that each row's key was given when it was last answered for, and takes it off.
func (k *rowKeys) hold(ctx context.Context, answers []answer) error {
	time.Sleep(10 * time.Millisecond) // some fill the cache after they have answered
	pipe := k.client.Pipeline()
	left := map[int64]*goredis.DurationCmd{}
	filled := map[int64]time.Time{}
	for _, a := range answers {
		if left[a.id] == nil {
			left[a.id] = pipe.PTTL(ctx, k.keyOf(a.id))
			pipe.Persist(ctx, k.keyOf(a.id))
		}
		if a.at.After(filled[a.id]) {
			filled[a.id] = a.at
		}
	}
	looked := time.Now()
	if err := send(ctx, pipe); err != nil {
		return fmt.Errorf("warming the cache: %w", err)
	}
	for id, ttl := range left {
		k.lifetimes[id] = ttl.Val()
		if ttl.Val() >= 0 {
			k.lifetimes[id] += looked.Sub(filled[id])
		}
	}
	return nil
}

// age gives each key what is left of its TTL at 0s, and counts those that will expire within the run.
func (k *rowKeys) age(ctx context.Context, ageOf ageOf, zero time.Time, run time.Duration) (expiring int, _ error) {
	pipe := k.client.Pipeline()
	for id, lifetime := range slices.Backward(k.lifetimes) {
		if lifetime < 0 {
			continue
		}
		key := k.keyOf(int64(id))
		age, loaded := ageOf(int64(id), lifetime, false)
		left := lifetime - age
		if loaded && left > 0 {
			pipe.PExpireAt(ctx, key, zero.Add(left))
		} else {
			pipe.Del(ctx, key)
		}
		if left > 0 && left < run {
			expiring++
		}
		if pipe.Len() < 1000 {
			continue
		}
		if err := send(ctx, pipe); err != nil {
			return 0, err
		}
	}
	return expiring, send(ctx, pipe)
}
