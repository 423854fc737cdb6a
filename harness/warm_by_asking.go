package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/scenarios"
)

// asker is a user's service or read path, whose entries only it can write.
type asker struct {
	// ask reads a row. Turns go round the instances.
	ask func(ctx context.Context, id int64, turn int) error
	// done is called once no more will be asked.
	done      func(ctx context.Context) error
	keyRemedy string // what to do if its keys are not the expected ones
}

const (
	maxAsked = 1_000_000
	// rehearsals are further reads, so that pools are open and a JIT compiler has run.
	rehearsals = 1000
	askBatch   = 256
)

// warmByAsking asks for every row, coldest first, with queries at no cost. It notes the TTL
// that each key was given and holds the key; then it ages them all as the scenario says.
func (t *trial) warmByAsking(ctx context.Context, a asker) (zero time.Time, err error) {
	if err := t.prepareFaults(ctx); err != nil {
		return zero, err
	}
	client := t.patientClient()
	defer client.Close()
	var lifetimes []time.Duration // by id
	if t.Cache.Warm != scenarios.Cold {
		restore, err := t.postgres.SlowQueries(ctx, -t.Database.QueryTime)
		if err == nil {
			lifetimes, err = t.askForAll(ctx, client, a)
		}
		if err = cmp.Or(err, restore(ctx)); err != nil {
			return zero, err
		}
	}
	if err := a.done(ctx); err != nil {
		return zero, err
	}
	zero = time.Now().Add(4*margin + time.Duration(len(lifetimes))*20*time.Microsecond)
	return zero, cmp.Or(t.age(ctx, client, zero, lifetimes), t.redis.AwaitReplicas(ctx), t.redis.Snapshot(ctx))
}

// missing is what PTTL says of no key. Of one with no TTL, it says -1.
const missing time.Duration = -2

func (t *trial) askForAll(ctx context.Context, client redis.UniversalClient, a asker) (lifetimes []time.Duration, _ error) {
	rows := max(1, t.Workload().Reach())
	lifetimes = slices.Repeat([]time.Duration{missing}, int(rows)+1)
	// The first rows are asked for all at once and come slowly, so that pools which grow on demand are open, as the lab's own are.
	rush := 2 * t.Database.Connections
	hasten, err := t.postgres.SlowQueries(ctx, 100*time.Millisecond)
	if err != nil {
		return nil, err
	}
	first := min(rows, int64(rush))
	idOf := func(n int) int64 { return rows - int64(n)%first }
	answered, err := t.askMany(ctx, a, rush, rush, idOf)
	if err = cmp.Or(err, hasten(ctx)); err == nil {
		err = t.hold(ctx, client, answered, idOf, lifetimes)
	}
	steady := min(t.Database.Connections, 32)
	for top := rows - first; top > 0 && err == nil; top -= askBatch {
		idOf := func(n int) int64 { return top - int64(n) }
		if answered, err = t.askMany(ctx, a, int(min(top, askBatch)), steady, idOf); err == nil {
			err = t.hold(ctx, client, answered, idOf, lifetimes)
		}
	}
	if err != nil {
		return nil, err
	}
	if _, err := t.askMany(ctx, a, rehearsals, steady, func(n int) int64 { return 1 + int64(n)%rows }); err != nil {
		return nil, err
	}
	// A second look finds the keys that were filled late, whose age can only be guessed.
	var late []int64
	for id := rows; id > 0; id-- {
		if lifetimes[id] == missing {
			late = append(late, id)
		}
	}
	for batch := range slices.Chunk(late, 10_000) {
		if err := t.hold(ctx, client, slices.Repeat([]time.Time{time.Now()}, len(batch)), func(n int) int64 { return batch[n] }, lifetimes); err != nil {
			return nil, err
		}
	}
	return lifetimes, t.checkKeys(ctx, lifetimes, a.keyRemedy)
}

// hold notes the TTL that each row's key was given when it was last answered for, and takes it off.
func (t *trial) hold(ctx context.Context, client redis.UniversalClient, answered []time.Time, idOf func(n int) int64, lifetimes []time.Duration) error {
	time.Sleep(10 * time.Millisecond) // some fill the cache after they have answered
	pipe, left, filled := client.Pipeline(), map[int64]*redis.DurationCmd{}, map[int64]time.Time{}
	for n, at := range answered {
		id := idOf(n)
		if key := t.app.keysOf(id)[0]; left[id] == nil {
			left[id] = pipe.PTTL(ctx, key)
			pipe.Persist(ctx, key)
		}
		if at.After(filled[id]) {
			filled[id] = at
		}
	}
	looked := time.Now()
	if _, err := pipe.Exec(ctx); err != nil {
		return fmt.Errorf("warming the cache: %w", err)
	}
	for id, ttl := range left {
		if lifetimes[id] = ttl.Val(); ttl.Val() >= 0 {
			lifetimes[id] += looked.Sub(filled[id])
		}
	}
	return nil
}

// askMany tries each again for a while, since a limiter may refuse it. It returns when each was answered.
func (t *trial) askMany(ctx context.Context, a asker, count, atOnce int, idOf func(n int) int64) ([]time.Time, error) {
	answered := make([]time.Time, count)
	asking, ctx := errgroup.WithContext(ctx)
	asking.SetLimit(atOnce)
	for n := range count {
		asking.Go(func() (err error) {
			for began := time.Now(); ctx.Err() == nil && time.Since(began) < 3*time.Second; time.Sleep(20 * time.Millisecond) {
				attempt, cancel := context.WithTimeout(ctx, max(t.App.Timeout, 10*time.Second))
				err, answered[n] = a.ask(attempt, idOf(n), n), time.Now()
				if cancel(); err == nil {
					return nil
				}
			}
			return fmt.Errorf("while warming %s: %w", t.strategy.Name, cmp.Or(err, ctx.Err()))
		})
	}
	return answered, asking.Wait()
}

// checkKeys refuses a trial whose trouble would never come, since the lab could not find the keys to delete or to age.
func (t *trial) checkKeys(ctx context.Context, lifetimes []time.Duration, remedy string) error {
	deletes := slices.ContainsFunc(t.Faults, func(f faults.Fault) bool { _, is := f.Action.(*faults.Delete); return is })
	ages := t.Cache.Age > 0 || t.Cache.Warm == scenarios.Staggered || t.Cache.TTL < t.Duration+time.Minute
	rows, cached := len(lifetimes)-1, len(slices.DeleteFunc(slices.Clone(lifetimes), func(l time.Duration) bool { return l == missing }))
	if cached > 0 || !deletes && !ages {
		if cached < rows*9/10 && cmp.Or(t.Redis.Config["maxmemory"], "0") == "0" {
			t.cautions = append(t.cautions, fmt.Sprintf("After warming, the lab found the keys of only %d of %d rows of %s in its Redis. Faults and ageing may not reach the rest.", cached, rows, t.strategy.Name))
		}
		return nil
	}
	found := "Redis holds no key at all"
	err := t.redis.EachKey(ctx, t.redis.Prefix+"*", func(key string) { found = fmt.Sprintf("Redis holds keys such as %.80q", key) })
	return errors.Join(err, &scenarios.Error{Source: t.Name + ", strategy " + t.strategy.Name, Cause: fmt.Sprintf(
		"this scenario deletes or ages the rows' keys, and after warming there is none like %q. %s; %s", t.app.keysOf(1)[0], found, remedy)})
}

func (t *trial) age(ctx context.Context, client redis.UniversalClient, zero time.Time, lifetimes []time.Duration) error {
	ageOf, pipe := t.ages(false), client.Pipeline()
	var expiring int
	for id, lifetime := range slices.Backward(lifetimes) {
		if lifetime < 0 {
			continue
		}
		key := t.app.keysOf(int64(id))[0]
		age, loaded := ageOf(int64(id), lifetime)
		if loaded && age < lifetime {
			pipe.PExpireAt(ctx, key, zero.Add(lifetime-age))
		} else {
			pipe.Del(ctx, key)
		}
		if age < lifetime && lifetime-age < t.Duration {
			expiring++
		}
		if pipe.Len() >= 1000 {
			if _, err := pipe.Exec(ctx); err != nil {
				return err
			}
		}
	}
	if left := t.Cache.TTL - t.Cache.Age; t.Cache.Warm == scenarios.Together && left > 0 && left < t.Duration && expiring == 0 {
		t.cautions = append(t.cautions, fmt.Sprintf("No key of %s expired within the run, as the scenario's do at %v. Unless it means to keep them longer, have it use the TTL that it is given.", t.strategy.Name, left))
	}
	_, err := pipe.Exec(ctx)
	return err
}
