package harness

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// margin is how far ahead a trial's 0s is put, when all is ready.
const margin = 50 * time.Millisecond

// warm stores the rows that the traffic can ask for, and returns the trial's 0s.
// Expiries count from that moment, so it is chosen first, a little ahead; if
// warming runs past it, warming is done again with a later one.
func (t *trial) warm(ctx context.Context) (zero time.Time, err error) {
	if err := cmp.Or(t.prepareFaults(ctx), t.settleBuffers(ctx)); err != nil {
		return zero, err
	}
	if t.Cache.Warm == scenarios.Cold || t.fleet.first.Uncached {
		return time.Now().Add(margin), t.redis.AwaitReplicas(ctx)
	}
	client := t.patientClient()
	defer client.Close()

	rows := t.Workload().Reach()
	fill := func(zero time.Time) error {
		if err := t.store(ctx, client, zero, rows); err != nil {
			return t.blameScenario(fmt.Errorf("warming the cache: %w", err))
		}
		return cmp.Or(t.redis.AwaitReplicas(ctx), t.redis.Snapshot(ctx))
	}
	lead := 3*margin + time.Duration(rows)*(20*time.Microsecond+time.Duration(t.Database.ValueSize)*20*time.Nanosecond)
	// That guess is generous, which is worth avoiding for a large table. Entries that
	// are new and have hours to live may be a few seconds older; for others, time a sample.
	large := lead > 2*time.Second
	if large && t.Cache.Warm == scenarios.Together && t.Cache.Age == 0 && t.Cache.TTL > 100*(lead+t.Duration) {
		err := fill(time.Now())
		return time.Now().Add(margin), err
	} else if sample := rows / 20; large && sample > 0 {
		began := time.Now()
		if err := t.store(ctx, client, began.Add(lead), sample); err == nil {
			lead = min(lead, 3*margin+time.Since(began)*20*3/2)
		}
	}
	for {
		began := time.Now()
		zero = began.Add(lead)
		if err := fill(zero); err != nil || time.Until(zero) > margin {
			return zero, err
		}
		lead = 2*time.Since(began) + margin
	}
}

func (t *trial) patientClient() redis.UniversalClient {
	patient := t.App
	patient.RedisTimeout, patient.RedisConnections = time.Minute, 1
	return connect(t.redis.Endpoint(), patient)
}

// settleBuffers waits out the five seconds after which Redis shrinks a new
// connection's reply buffer. Under maxmemory, the room that frees would let the
// cache grow in mid-trial.
func (t *trial) settleBuffers(ctx context.Context) error {
	limits := func(f faults.Fault) bool { needs, _ := f.Plan(t.Layout(f)); return needs.MemoryLimit }
	if cmp.Or(t.Redis.Config["maxmemory"], "0") == "0" && !slices.ContainsFunc(t.Faults, limits) {
		return nil
	}
	for range 14 {
		// Idle connections would give up their query buffers too, and take them back at 0s.
		for _, l := range t.fleet.lives() {
			if err := fillPools(ctx, l.redis.client, t.App); err != nil {
				return err
			}
		}
		time.Sleep(500 * time.Millisecond)
	}
	return nil
}

// store writes the coldest rows first, so that a full Redis evicts those.
func (t *trial) store(ctx context.Context, client redis.UniversalClient, zero time.Time, rows int64) error {
	path := t.fleet.first
	ageOf := t.ages(path.KeepExpired || path.Grace > 0)
	pipe := client.Pipeline()
	batch := int(min(1000, 1+(1<<20)/t.Database.ValueSize))
	send := func() error { _, err := pipe.Exec(ctx); return err }

	err := t.postgres.EachRow(ctx, rows, func(id, version int64, value string) error {
		row := strategies.Row{ID: id, Version: version, Value: value}
		lifetime := path.Lifetime(row)
		if age, loaded := ageOf(id, lifetime); loaded && (age < lifetime+path.Grace || path.KeepExpired) {
			filled := zero.Add(-age)
			entry := strategies.Entry{Row: row, Filled: filled, Expires: filled.Add(lifetime), RebuildTime: t.Database.QueryTime}
			for _, command := range path.StoreCommands(entry) {
				pipe.Do(ctx, command...)
			}
		} else {
			keys, _ := path.Keys(id)
			for _, key := range keys {
				pipe.Del(ctx, key) // an earlier pass may have stored it
			}
		}
		if pipe.Len() >= batch {
			return send()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return send()
}

// ages says how long before 0s each row was last loaded, if it ever was.
func (t *trial) ages(keepExpired bool) func(id int64, lifetime time.Duration) (time.Duration, bool) {
	if t.Cache.Warm == scenarios.Together {
		return func(int64, time.Duration) (time.Duration, bool) { return t.Cache.Age, true }
	}
	// In the steady state a key read at rate r is fresh for T, then waits 1/r for its next reader.
	rateOf := t.Workload().OpeningRates()
	random := rand.New(rand.NewPCG(uint64(t.progress.Seed), warmingStream))
	return func(id int64, lifetime time.Duration) (time.Duration, bool) {
		chance, point, wait := random.Float64(), random.Float64(), random.ExpFloat64()
		rate := rateOf(id)
		if reads := rate * lifetime.Seconds(); chance < reads/(1+reads) {
			return time.Duration(point * float64(lifetime)), true
		}
		const year = 365 * 24 * 3600 // keeps a key that is hardly ever read within a Duration
		return lifetime + time.Duration(min(wait/rate, year)*float64(time.Second)), keepExpired && rate > 0
	}
}

// warmingStream keeps these draws apart from those of the layers, which use the instance's number.
const warmingStream = 1 << 32

// blameScenario turns a refusal by Redis that the scenario's own config caused into bad input.
func (t *trial) blameScenario(err error) error {
	refusal := &scenarios.Error{Source: t.Name + ", strategy " + t.progress.Strategy}
	switch {
	case redis.IsOOMError(err):
		refusal.Cause = "maxmemory is too small for what Redis should hold at 0s. Redis itself takes 1 MB and each connection 20 KB; " +
			"the rows must fit in the rest, unless maxmemory-policy evicts"
	case redis.IsNoReplicasError(err):
		refusal.Cause = "min-replicas-to-write is above the number of replicas, so Redis refuses every write"
	default:
		return err
	}
	return refusal
}
