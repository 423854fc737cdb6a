package strategies

import (
	"context"
	"slices"
	"testing"
	"time"
)

func defaults(name string) Layer {
	for _, kind := range Kinds() {
		if kind.Name == name {
			return kind.New()
		}
	}
	panic("no layer " + name)
}

// simulated leaves out the layers that have tests of their own, most of them on the rig's real Redis.
func simulated() []Kind {
	return slices.DeleteFunc(Kinds(), func(k Kind) bool {
		return slices.Contains([]slot{manyKeys, routing, keeping, writing}, k.slot) || k.Name == "lease" || k.Name == "redlock"
	})
}

func hotKey(int64) int64 { return 1 }

// The failures. Each is a script for simulate.

func absentIDs(first, distinct int64) func(*world) outcomes {
	return func(w *world) outcomes {
		return w.read(50, 40*time.Second, func(i int64) int64 { return first + i%distinct })
	}
}

var repeatedAbsent, uniqueAbsent, malformed = absentIDs(1001, 10), absentIDs(1001, 1e6), absentIDs(2_000_000, 1e6)

func hotKeyMissing(w *world) outcomes { return w.read(500, time.Second, hotKey) }

func hotKeyExpires(w *world) outcomes {
	w.warm(1)
	return w.read(500, 11*time.Second, hotKey)
}

func keysExpireTogether(w *world) outcomes {
	w.warm(400)
	time.Sleep(9 * time.Second)
	return w.read(800, 9*time.Second, func(i int64) int64 { return 1 + i%400 })
}

// coldCache reports the last of nine seconds: by then the cache has refilled, or never will.
func coldCache(w *world) outcomes {
	spread := func(i int64) int64 { return 1 + i*i%997%400 }
	w.env.Timeout = 300 * time.Millisecond
	w.with(func() { clear(w.keys) })
	w.read(800, 8*time.Second, spread)
	return w.read(800, time.Second, spread)
}

func redisDies(w *world) outcomes {
	w.warm(1)
	w.read(100, 100*time.Millisecond, hotKey)
	w.with(func() { w.redisDown = true })
	return w.read(50, 800*time.Millisecond, hotKey)
}

func databaseBreaks(w *world) outcomes {
	w.dbBroken = true
	return w.read(500, 900*time.Millisecond, hotKey)
}

func expiresWithNoDatabase(w *world) outcomes {
	w.warm(1)
	time.Sleep(11 * time.Second)
	return databaseBreaks(w)
}

func TestEachLayerCuresItsFailure(t *testing.T) {
	t.Parallel()
	type check = func(outcomes) bool
	allLoad := func(o outcomes) bool { return o.loads == 2000 }
	stampede := func(o outcomes) bool { return o.loads == 50 && o.waited == 50 } // 500/s × 100 ms
	collapsed := func(o outcomes) bool { return o.failed > 300 }
	refilled := func(o outcomes) bool { return o.ok >= 790 && o.failed == 0 }
	cases := map[string]struct {
		script        func(*world) outcomes
		layer         Layer // nil: the defaults
		sick, healthy check
	}{
		"validate":       {malformed, nil, allLoad, func(o outcomes) bool { return o.loads == 0 }},
		"null_cache":     {repeatedAbsent, nil, allLoad, func(o outcomes) bool { return o.loads == 10 }},
		"bloom":          {uniqueAbsent, nil, allLoad, func(o outcomes) bool { return o.loads > 5 && o.loads < 40 }},
		"singleflight":   {hotKeyMissing, nil, stampede, func(o outcomes) bool { return o.loads == 2 && o.waited >= 49 }},
		"mutex":          {hotKeyMissing, nil, stampede, func(o outcomes) bool { return o.loads == 1 && o.waited == 50 }},
		"logical_expiry": {hotKeyExpires, nil, stampede, func(o outcomes) bool { return o.loads == 1 && o.waited == 0 }},
		"refresh_ahead":  {hotKeyExpires, nil, stampede, func(o outcomes) bool { return o.loads == 1 && o.waited == 0 }},
		"xfetch":         {hotKeyExpires, nil, stampede, func(o outcomes) bool { return o.loads >= 1 && o.loads < 10 && o.waited == o.loads }},
		"jitter": {
			keysExpireTogether, Jitter{Span{Share: 1}},
			func(o outcomes) bool { return o.peakLoads >= 79 && o.failed > 100 }, func(o outcomes) bool { return o.peakLoads <= 15 && o.failed == 0 },
		},
		"local_cache": {redisDies, nil, func(o outcomes) bool { return o.loads == 40 }, func(o outcomes) bool { return o.loads == 0 && o.ok == 40 }},
		"breaker": {
			databaseBreaks, nil,
			func(o outcomes) bool { return o.loads == 450 && o.failed == 450 }, func(o outcomes) bool { return o.loads == 10 && o.shed == 440 },
		},
		"gutter":         {redisDies, nil, func(o outcomes) bool { return o.loads == 40 }, func(o outcomes) bool { return o.loads == 5 && o.ok == 40 }},
		"prewarm":        {coldCache, Prewarm{Hottest: 400}, collapsed, refilled},
		"admission":      {coldCache, nil, collapsed, refilled},
		"rate_limit":     {coldCache, nil, collapsed, refilled},
		"bulkhead":       {coldCache, nil, collapsed, refilled},
		"detached_fill":  {coldCache, nil, collapsed, refilled},
		"newest_first":   {coldCache, nil, collapsed, refilled},
		"adaptive_limit": {coldCache, nil, collapsed, refilled},
		"backoff":        {retrying(blip), nil, func(o outcomes) bool { return o.failed == 10 }, func(o outcomes) bool { return o.ok == 10 }},
		"retry_budget": {
			retrying(databaseBreaks), nil, func(o outcomes) bool { return o.loads == 3*450 }, func(o outcomes) bool { return o.loads > 495 && o.loads <= 495+2*savedRetries },
		},
		"cuckoo":         {uniqueAbsent, nil, allLoad, func(o outcomes) bool { return o.loads < 70 }},
		"stale_if_error": {expiresWithNoDatabase, nil, func(o outcomes) bool { return o.failed == 450 }, func(o outcomes) bool { return o.ok == 450 && o.loads == 450 }},
	}
	for _, kind := range simulated() {
		t.Run(kind.Name, func(t *testing.T) {
			tc, ok := cases[kind.Name]
			if !ok {
				t.Fatal("this layer has no case")
			}
			if tc.layer == nil {
				tc.layer = kind.New()
			}
			if got := simulate(t, tc.script); !tc.sick(got) {
				t.Errorf("without it the failure did not show: %+v", got)
			}
			if got := simulate(t, tc.script, tc.layer); !tc.healthy(got) || got.wrong > 0 {
				t.Errorf("with it: %+v", got)
			}
		})
	}
}

func TestWhereLayersFail(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		script func(*world) outcomes
		layer  Layer
		want   func(outcomes) bool
	}{
		"null caching and ids that never repeat":    {uniqueAbsent, defaults("null_cache"), func(o outcomes) bool { return o.loads == 2000 }},
		"validation and plausible ids":              {uniqueAbsent, Validate{}, func(o outcomes) bool { return o.loads == 2000 }},
		"logical expiry and a missing key":          {hotKeyMissing, LogicalExpiry{}, func(o outcomes) bool { return o.loads == 50 }},
		"xfetch and a missing key":                  {hotKeyMissing, defaults("xfetch"), func(o outcomes) bool { return o.loads >= 50 }},
		"a lease shorter than the load":             {hotKeyMissing, Mutex{Lease: 20 * time.Millisecond, Poll: time.Millisecond}, func(o outcomes) bool { return o.loads >= 5 }},
		"a rate limit above capacity":               {coldCache, RateLimit{Rate: 2000}, func(o outcomes) bool { return o.failed > 300 }},
		"a bulkhead far above the pool":             {coldCache, Bulkhead{Limit: 1000}, func(o outcomes) bool { return o.failed > 300 }},
		"a newest-first queue far above the pool":   {coldCache, NewestFirst{Limit: 1000}, func(o outcomes) bool { return o.failed > 300 }},
		"back-off and a database that stays broken": {retrying(databaseBreaks), defaults("backoff"), func(o outcomes) bool { return o.loads == 3*450 }},
		"a list of hot keys that is too short":      {coldCache, Prewarm{Hottest: 10}, func(o outcomes) bool { return o.failed > 300 }},
		"admission quicker than the database":       {coldCache, Admission{Over: 200 * time.Millisecond}, func(o outcomes) bool { return o.failed > 300 }},
		"a gutter and a Redis that is up but empty": {coldCache, defaults("gutter"), func(o outcomes) bool { return o.failed > 300 }},
		"stale_if_error and a key that is gone":     {databaseBreaks, defaults("stale_if_error"), func(o outcomes) bool { return o.failed == 450 }},
		"a Bloom filter that Redis has lost": {func(w *world) outcomes {
			clear(w.keys)
			return hotKeyMissing(w)
		}, Bloom{ErrorRate: 0.01, Store: "redis"}, func(o outcomes) bool { return o.wrong == 500 && o.loads == 0 }},
	} {
		if got := simulate(t, tc.script, tc.layer); !tc.want(got) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestBloomPassesEveryRowInBothStores(t *testing.T) {
	t.Parallel()
	everyRow := func(w *world) outcomes { return w.read(50, 20*time.Second, func(i int64) int64 { return 1 + i }) }
	for _, store := range []string{"local", "redis"} {
		if got := simulate(t, everyRow, Bloom{ErrorRate: 0.01, Store: store}); got.ok != 1000 {
			t.Errorf("%s: %+v", store, got)
		}
	}
}

// A request that misses just before another's fill must find that fill once it holds the lock.
func TestCoordinationLooksAgainBeforeLoading(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"singleflight", "mutex"} {
		simulate(t, func(w *world) outcomes {
			w.warm(1)
			if _, err := w.paths[0].Rebuild(w.t.Context(), Request{ID: 1}); err != nil || len(w.loads) > 0 {
				t.Errorf("%s: %d loads, error %v", name, len(w.loads), err)
			}
			return outcomes{}
		}, defaults(name))
	}
}

func TestALeaderThatGivesUp(t *testing.T) {
	t.Parallel()
	for whose, followerFails := range map[string]bool{"caller": true, "detached": false} {
		simulate(t, func(w *world) outcomes {
			impatient, cancel := context.WithTimeout(w.t.Context(), w.queryTime/2)
			defer cancel()
			go func() { _, _ = w.paths[0].Read(impatient, Request{ID: 1}) }()
			time.Sleep(time.Millisecond)
			if _, err := w.paths[0].Read(w.t.Context(), Request{ID: 1}); (err != nil) != followerFails || len(w.loads) != 1 {
				t.Errorf("%s: the follower's error is %v, after %d loads", whose, err, len(w.loads))
			}
			return outcomes{}
		}, Singleflight{Context: whose})
	}
}

func TestBreakerAroundRedisOpensAndCloses(t *testing.T) {
	t.Parallel()
	for fallback, wantShed := range map[string]int{"answer": 30, "database": 0} {
		simulate(t, func(w *world) outcomes {
			during := redisDies(w)
			if during.shed != wantShed || during.loads != 40-wantShed || w.redisCalls != 1+10+10 {
				t.Errorf("fallback %s, Redis down: %+v after %d calls", fallback, during, w.redisCalls)
			}
			w.with(func() { w.redisDown = false })
			time.Sleep(time.Second)
			if after := w.read(50, time.Second, hotKey); after.ok != 50 || after.loads != 0 {
				t.Errorf("fallback %s, Redis back: %+v", fallback, after)
			}
			return outcomes{}
		}, Breaker{Around: "redis", Failures: 5, Open: time.Second, Fallback: fallback})
	}
}

// The pairs on real Redis never see an entry expire, which takes a simulated clock.
func TestSimulatedPairsAnswerRightlyAcrossAnExpiry(t *testing.T) {
	t.Parallel()
	mixed := func(w *world) outcomes {
		return w.read(8, 15*time.Second, func(i int64) int64 { return []int64{1, 2, 1500, 2_000_000}[i%4] })
	}
	var all []Layer
	for i, first := range simulated() {
		if Fits(first.New(), all) == nil {
			all = append(all, first.New())
		}
		for _, second := range simulated()[:i] {
			if Fits(first.New(), []Layer{second.New()}) != nil {
				continue
			}
			if got := simulate(t, mixed, first.New(), second.New()); got.ok != 120 {
				t.Errorf("%s with %s: %+v", first.Name, second.Name, got)
			}
		}
	}
	if got := simulate(t, mixed, all...); got.ok != 120 {
		t.Errorf("all layers: %+v", got)
	}
}

// Were the bulkhead outside singleflight, it would shed the followers.
func TestCatalogDecidesNesting(t *testing.T) {
	t.Parallel()
	for _, layers := range [][]Layer{{Bulkhead{Limit: 2}, Singleflight{}}, {Singleflight{}, Bulkhead{Limit: 2}}} {
		if got := simulate(t, hotKeyMissing, layers...); got.ok != 500 || got.loads != 2 {
			t.Errorf("%T first: %+v", layers[0], got)
		}
	}
}
