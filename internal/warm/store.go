package warm

import (
	"context"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/rowid"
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
	cache, shelves := w.config.Cache, w.shelves(path)
	if len(shelves) == 0 {
		return Result{Zero: time.Now().Add(margin)}, w.redis.AwaitReplicas(ctx)
	}
	client := w.patientClient()
	defer client.Close()

	fill := func(zero time.Time) error {
		if err := w.storeRows(ctx, client, path, zero, shelves, 1); err != nil {
			return fmt.Errorf("warming the cache: %w", err)
		}
		return w.persist(ctx)
	}
	lead, shortestTTL := 3*margin, shelves[0].TTL
	for _, s := range shelves {
		timePerRow := timePerKey + time.Duration(s.ValueSize)*20*time.Nanosecond
		lead += time.Duration(s.reach) * timePerRow
		shortestTTL = min(shortestTTL, s.TTL)
	}

	// That guess is generous, which is worth avoiding for a large table. Entries that
	// are new and have hours to live may be a few seconds older; for others, time a sample.
	large := lead > 2*time.Second
	ageless := cache.Warm == scenarios.Together && cache.Age == 0 && shortestTTL > 100*(lead+w.config.Duration)
	if large && ageless {
		err := fill(time.Now())
		return Result{Zero: time.Now().Add(margin)}, err
	}
	const samples = 20
	if large {
		began := time.Now()
		err := w.storeRows(ctx, client, path, began.Add(lead), shelves, samples)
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

// shelf is a keyspace that Redis holds at 0s.
type shelf struct {
	scenarios.Keyspace
	position int
	reach    int64
}

// shelves has those that live only in Redis even if the cache starts cold.
func (w *Warmer) shelves(path *strategies.Path) (all []shelf) {
	for i, k := range w.config.Keyspaces {
		cached := w.config.Cache.Warm != scenarios.Cold && !path.RetentionOf(rowid.Of(i, 1)).Uncached
		if cached || k.OnlyInRedis() {
			all = append(all, shelf{k, i, w.config.Traffic.ReachOf(i)})
		}
	}
	return all
}

// storeRows writes one in so many of the rows. The coldest go first, so that a full Redis evicts those.
func (w *Warmer) storeRows(
	ctx context.Context, client goredis.UniversalClient, path *strategies.Path, zero time.Time, shelves []shelf, oneIn int64,
) error {
	ageOf, pipe := w.ages(), client.Pipeline()
	for _, s := range shelves {
		batch := int(min(1000, 1+(1<<20)/s.ValueSize))
		err := w.eachRow(ctx, s, s.reach/oneIn, func(id, version int64, value string) error {
			row := strategies.Row{ID: id, Version: version, Value: value}
			if entry, held := s.entryAt(zero, row, path, ageOf); held {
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
	}
	return send(ctx, pipe)
}

func (w *Warmer) eachRow(ctx context.Context, s shelf, rows int64, visit func(id, version int64, value string) error) (err error) {
	if !s.OnlyInRedis() {
		return w.database.EachRow(ctx, rowid.Of(s.position, rows), visit)
	}
	for row := rows; row > 0 && err == nil; row-- {
		id := rowid.Of(s.position, row)
		err = visit(id, 1, w.config.Table.Value(id, 1))
	}
	return err
}

// entryAt gives a row's entry as Redis would hold it at 0s, if it would.
func (s shelf) entryAt(zero time.Time, row strategies.Row, path *strategies.Path, ageOf ageOf) (_ strategies.Entry, held bool) {
	if s.OnlyInRedis() {
		return strategies.Entry{Row: row, Filled: zero, Expires: zero.Add(s.TTL)}, true
	}
	retention, lifetime := path.RetentionOf(row.ID), path.Lifetime(row)
	age, loaded := ageOf(row.ID, lifetime, retention.KeepExpired || retention.Grace > 0)
	filled := zero.Add(-age)
	entry := strategies.Entry{Row: row, Filled: filled, Expires: filled.Add(lifetime), RebuildTime: *s.QueryTime}
	return entry, loaded && (age < lifetime+retention.Grace || retention.KeepExpired)
}

func send(ctx context.Context, pipe goredis.Pipeliner) error {
	_, err := pipe.Exec(ctx)
	return err
}
