package warm

import (
	"context"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// Store writes the rows that the traffic can ask for, as the given path would keep them.
// Expiries count from 0s, so that is chosen first, a little ahead; if storing runs past
// it, all is stored again with a later one. UsePools has the app use each connection to Redis.
func (w *Warmer) Store(ctx context.Context, path *strategies.Path, usePools func(context.Context) error) (Result, error) {
	if err := w.settleBuffers(ctx, usePools); err != nil {
		return Result{}, err
	}
	cache := w.config.Cache
	if cache.Warm == scenarios.Cold || path.Uncached {
		return Result{Zero: time.Now().Add(margin)}, w.redis.AwaitReplicas(ctx)
	}
	client := w.patientClient()
	defer client.Close()

	rows := w.config.Traffic.Reach()
	fill := func(zero time.Time) error {
		if err := w.storeRows(ctx, client, path, zero, rows); err != nil {
			return fmt.Errorf("warming the cache: %w", err)
		}
		return w.persist(ctx)
	}
	timePerRow := timePerKey + time.Duration(w.config.Database.ValueSize)*20*time.Nanosecond
	lead := 3*margin + time.Duration(rows)*timePerRow

	// That guess is generous, which is worth avoiding for a large table. Entries that
	// are new and have hours to live may be a few seconds older; for others, time a sample.
	large := lead > 2*time.Second
	ageless := cache.Warm == scenarios.Together && cache.Age == 0 && cache.TTL > 100*(lead+w.config.Duration)
	if large && ageless {
		err := fill(time.Now())
		return Result{Zero: time.Now().Add(margin)}, err
	}
	const samples = 20
	if large && rows >= samples {
		began := time.Now()
		err := w.storeRows(ctx, client, path, began.Add(lead), rows/samples)
		if err == nil {
			lead = min(lead, 3*margin+time.Since(began)*samples*3/2)
		}
	}
	for {
		began := time.Now()
		zero := began.Add(lead)
		err := fill(zero)
		if err != nil || time.Until(zero) > margin {
			return Result{Zero: zero}, err
		}
		lead = 2*time.Since(began) + margin
	}
}

// settleBuffers waits out the five seconds after which Redis shrinks a new
// connection's reply buffer. Under maxmemory, the room that frees would let the
// cache grow in mid-trial.
func (w *Warmer) settleBuffers(ctx context.Context, usePools func(context.Context) error) error {
	if !w.config.MaxMemory && !w.config.MemoryFault {
		return nil
	}
	for range 14 {
		// Idle connections would give up their query buffers too, and take them back at 0s.
		if err := usePools(ctx); err != nil {
			return err
		}
		time.Sleep(500 * time.Millisecond)
	}
	return nil
}

// storeRows writes the coldest rows first, so that a full Redis evicts those.
func (w *Warmer) storeRows(
	ctx context.Context, client goredis.UniversalClient, path *strategies.Path, zero time.Time, rows int64,
) error {
	ageOf := w.ages(path.KeepExpired || path.Grace > 0)
	pipe := client.Pipeline()
	batch := int(min(1000, 1+(1<<20)/w.config.Database.ValueSize))

	err := w.database.EachRow(ctx, rows, func(id, version int64, value string) error {
		entry := strategies.Entry{Row: strategies.Row{ID: id, Version: version, Value: value}}
		lifetime := path.Lifetime(entry.Row)
		age, loaded := ageOf(id, lifetime)
		if loaded && (age < lifetime+path.Grace || path.KeepExpired) {
			entry.Filled = zero.Add(-age)
			entry.Expires = entry.Filled.Add(lifetime)
			entry.RebuildTime = w.config.Database.QueryTime
			for _, command := range path.StoreCommands(entry) {
				pipe.Do(ctx, command...)
			}
		} else {
			keys, _ := path.Keys(id)
			for _, key := range keys {
				pipe.Del(ctx, key) // an earlier pass may have stored it
			}
		}
		if pipe.Len() < batch {
			return nil
		}
		return send(ctx, pipe)
	})
	if err != nil {
		return err
	}
	return send(ctx, pipe)
}

func send(ctx context.Context, pipe goredis.Pipeliner) error {
	_, err := pipe.Exec(ctx)
	return err
}
