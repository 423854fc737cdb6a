package strategies

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"
)

func retrying(script func(*world) outcomes) func(*world) outcomes {
	return func(w *world) outcomes {
		for _, p := range w.paths {
			p.Retries = 2
		}
		return script(w)
	}
}

// blip breaks the database for 5 ms, in which ten reads begin.
func blip(w *world) outcomes {
	w.dbBroken = true
	time.AfterFunc(5*time.Millisecond, func() { w.with(func() { w.dbBroken = false }) })
	return w.read(2000, 5*time.Millisecond, func(i int64) int64 { return 1 + i })
}

func TestAnAttemptThatTimesOutIsRetriedAndFillsNothing(t *testing.T) {
	t.Parallel()
	got := simulate(t, retrying(func(w *world) outcomes {
		w.paths[0].AttemptTimeout = w.queryTime / 2
		return w.read(1, time.Second, hotKey)
	}))
	if got.failed != 1 || got.loads != 3 {
		t.Errorf("%+v", got)
	}
}

func TestAdaptiveLimitFollowsADatabaseThatSlowsDown(t *testing.T) {
	t.Parallel()
	slowed := func(w *world) outcomes {
		w.env.Timeout = 400 * time.Millisecond
		for range 8 {
			w.pool <- struct{}{}
		}
		uniqueMisses := func(i int64) int64 { return 2000 + i }
		w.read(80, 10*time.Second, uniqueMisses)
		return w.read(80, 5*time.Second, uniqueMisses)
	}
	// Two connections can serve 100 in that time.
	if fixed, adaptive := simulate(t, slowed, Bulkhead{}), simulate(t, slowed, AdaptiveLimit{}); fixed.ok > 20 || adaptive.ok < 85 {
		t.Errorf("fixed %+v, adaptive %+v", fixed, adaptive)
	}
}

func TestASwitchedLayerActsOnlyOnceItIsOn(t *testing.T) {
	t.Parallel()
	for _, name := range switchable {
		var on atomic.Bool
		if with, without := simulate(t, hotKeyMissing, Switched{defaults(name), &on}), simulate(t, hotKeyMissing); with != without {
			t.Errorf("%s, while off: %+v against %+v", name, with, without)
		}
	}
	var on atomic.Bool
	simulate(t, func(w *world) outcomes {
		before := coldCache(w)
		on.Store(true)
		if after := coldCache(w); before.failed < 300 || after.failed > 0 {
			t.Errorf("before %+v, after %+v", before, after)
		}
		return outcomes{}
	}, Switched{Bulkhead{}, &on})
}

func TestBackfillSpreadsItsExpiriesAndReplacesNothing(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t))
	lifetimes := map[time.Duration]bool{}
	for id := int64(1); id <= 5; id++ {
		err := r.a.Backfill(t.Context(), id, Span{Share: 1})
		first, _, _ := r.a.Cached(t.Context(), Request{ID: id})
		err = errors.Join(err, r.a.Backfill(t.Context(), id, Span{}))
		second, _, _ := r.a.Cached(t.Context(), Request{ID: id})
		left := r.redis.TTL(t.Context(), r.a.Key(id)).Val()
		if lifetimes[left.Round(10*time.Second)] = true; err != nil || first != second || left < time.Hour-time.Minute || left > 2*time.Hour {
			t.Errorf("%v: %+v, then %+v, with %v left", err, first, second, left)
		}
	}
	if len(lifetimes) < 4 {
		t.Errorf("lifetimes: %v", lifetimes)
	}
}

func TestOnlyAFixedWindowLetsTwoAllowancesPassAroundItsBoundary(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t))
	boundary := time.Now().Truncate(time.Minute)
	admitted := func(count func(*Path, context.Context, time.Time, time.Duration, int) (bool, error), offsets ...time.Duration) (n int) {
		for _, offset := range offsets {
			for i := range 8 {
				if ok, err := count([]*Path{r.a.Path, r.b.Path}[i%2], t.Context(), boundary.Add(offset), time.Minute, 5); err != nil {
					t.Fatal(err)
				} else if ok {
					n++
				}
			}
		}
		return n
	}
	fixed, sliding := admitted((*Path).inFixedWindow, -time.Second, time.Second), admitted((*Path).inSlidingWindow, -time.Second, time.Second)
	if later := admitted((*Path).inSlidingWindow, time.Minute); fixed != 10 || sliding != 5 || later != 5 {
		t.Errorf("fixed %d, sliding %d, and a window later %d", fixed, sliding, later)
	}
}
