package record

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
)

func TestUnansweredRequestsCountAsTheTimeout(t *testing.T) {
	m := runOf(once(second{shed: 200, failed: 100, demand: 1500, latency: 8 * time.Millisecond})).Summarize().Strategies[0].Metrics
	for name, want := range map[string]Number{
		"requests": 1000, "ok": 700, "success_ratio": 0.7, "p50_ms": 8, "p75_ms": 1000, "answered_p99_ms": 8,
		"db_demand": 1500, "db_peak_qps": 1500, "db_peak_load": 3, "waited": 0, "outage_s": 1,
	} {
		if got := m.number(name); got != want {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
}

func TestWhatCannotBeKnownIsNull(t *testing.T) {
	text, err := json.Marshal(runOf(once(second{failed: 1000})).Summarize().Strategies[0].Metrics)
	for _, want := range []string{`"answered_p99_ms":null`, `"db_queries_server":null`, `"recovery_s":null`, `"success_ratio":0,`} {
		if err != nil || !strings.Contains(string(text), want) {
			t.Errorf("no %s in %s (%v)", want, text, err)
		}
	}
}

func TestRecovery(t *testing.T) {
	good, bad, better := second{}, second{failed: 800}, second{failed: 400}
	undone := []Fault{{At: time.Second, Undone: 2500 * time.Millisecond}}
	for name, tc := range map[string]struct {
		seconds []second
		faults  []Fault
		want    Recovery
		after   Number
	}{
		"no dip":                         {[]second{good, {failed: 10}, good}, undone, Unharmed, 0},
		"from the first dip":             {[]second{good, bad, bad, good, good}, nil, Recovered, 2},
		"from the fault's start":         {[]second{good, good, bad, good, good}, []Fault{{At: time.Second}}, Recovered, 2},
		"from the undo":                  {[]second{good, bad, bad, good, good}, undone, Recovered, 0.5},
		"a relapse counts":               {[]second{bad, good, good, bad, good, good}, nil, Recovered, 4},
		"one good second":                {[]second{good, bad, bad, good}, nil, Recovering, never},
		"improving":                      {[]second{good, bad, bad, better}, nil, Recovering, never},
		"improving after one bad second": {[]second{good, good, bad, better}, nil, Recovering, never},
		"flat":                           {[]second{good, bad, bad, bad}, nil, Collapsed, never},
		"no time left to tell":           {[]second{good, bad, bad}, undone, "", never},
	} {
		got, after := recovery(trialOf(tc.seconds...).Buckets, everything, tc.faults, 0)
		if got != tc.want || after.exact() != tc.after.exact() {
			t.Errorf("%s: %q after %v, want %q after %v", name, got, float64(after), tc.want, float64(tc.after))
		}
	}
}

func TestClientRecoversOnlyWhenItsCallsWork(t *testing.T) {
	trial := trialOf(second{}, second{}, second{}, second{})
	trial.Faults = []Fault{{At: time.Second}}
	trial.Buckets[12].RedisErrors = 5
	run := &Run{Duration: 4 * time.Second}
	if got := run.Measure(Strategy{}, trial).Metrics.ClientRecoverySeconds; !math.IsInf(float64(got), 1) {
		t.Errorf("with no call after the errors it recovered in %v s", got)
	}
	trial.Buckets[25].RedisCalls = 1
	if got := run.Measure(Strategy{}, trial).Metrics.ClientRecoverySeconds; got != 1.5 {
		t.Errorf("it recovered in %v s, want 1.5", got)
	}
}

// Honesty rule 4.
func TestEachSelfCheckTrips(t *testing.T) {
	inBuckets := func(n int, change func(*Bucket)) func(*Trial) {
		return func(t *Trial) {
			for i := range n {
				change(&t.Buckets[i])
			}
		}
	}
	counts := func(server, lost, unseen int64) func(*Trial) {
		return func(t *Trial) {
			t.Buckets[0].Background = Loads{Completed: 100, Lost: lost}
			t.ServerQueries, t.Unseen = &server, unseen
		}
	}
	lateIn := func(buckets ...int) func(*Trial) {
		return func(t *Trial) {
			inBuckets(20, func(b *Bucket) { b.Lag = Histogram{{500, 100}} })(t)
			for _, i := range buckets {
				t.Buckets[i].Lag = Histogram{{500, 97}, {30_000, 3}}
			}
		}
	}
	slowEcho := func(b *Bucket) { b.Echo = timings(4*time.Millisecond, 10) }
	for name, tc := range map[string]struct {
		spoil func(*Trial)
		want  string
	}{
		"dropped":                {inBuckets(1, func(b *Bucket) { b.Streams[0].Outcomes[Dropped]++ }), "dropped"},
		"late":                   {inBuckets(1, func(b *Bucket) { b.Lag = timings(26*time.Millisecond, 1) }), "lag"},
		"stalled once":           {inBuckets(1, func(b *Bucket) { b.Lag = Histogram{{500, 1000}, {200_000, 1}} }), "stall"},
		"a slow spell":           {lateIn(8, 9, 10, 11), "lag"},
		"two brief spells":       {lateIn(5, 6, 7, 9, 10, 11), ""},
		"nearly late":            {inBuckets(1, func(b *Bucket) { b.Lag = timings(24*time.Millisecond, 1) }), ""},
		"busy":                   {inBuckets(10, func(b *Bucket) { b.CPU = 151 * time.Millisecond }), "cpu"},
		"nearly busy":            {inBuckets(20, func(b *Bucket) { b.CPU = 149 * time.Millisecond }), ""},
		"slow echo twice":        {inBuckets(20, slowEcho), "echo"},
		"slow echo once":         {inBuckets(10, slowEcho), ""},
		"PostgreSQL counts more": {counts(101, 0, 0), "count"},
		"PostgreSQL counts less": {counts(99, 5, 0), "count"},
		"replies were lost":      {counts(105, 5, 0), ""},
		"a crash hid some":       {counts(97, 0, 3), ""},
		"a fault has no proof":   {func(t *Trial) { t.Faults = []Fault{{Failure: "still answers"}} }, "fault"},
		"a fault fails again":    {func(t *Trial) { t.Faults = []Fault{{Every: 1}, {Every: 1, Strike: 1}} }, "fault"},
		"two faults fail":        {func(t *Trial) { t.Faults = []Fault{{}, {Planned: 1}} }, "faultfault"},
		"no requests":            {inBuckets(20, func(b *Bucket) { b.Streams[0] = Tally{} }), "requests"},
	} {
		trial := trialOf(second{}, second{})
		tc.spoil(trial)
		var got string
		for _, flaw := range trial.Flaws() {
			got += flaw.Check
		}
		if got != tc.want {
			t.Errorf("%s: flaws %q, want %q", name, got, tc.want)
		}
	}
}

func TestLatenessAfterBrokenSessionsBlamesThePool(t *testing.T) {
	for kind, want := range map[string]string{"reset": "database.connections", "pause": "--scale"} {
		trial := trialOf(second{}, second{})
		trial.Buckets[0].Lag, trial.Faults = timings(26*time.Millisecond, 1), []Fault{{Type: kind, Target: "database", Proof: "seen"}}
		if flaws := trial.Flaws(); len(flaws) != 1 || !strings.Contains(flaws[0].Remedy, want) {
			t.Errorf("%s: %v", kind, flaws)
		}
	}
}

func TestAQueueThatDrainsAtTheEndIsNoRecovery(t *testing.T) {
	down, better := second{failed: 1000}, second{failed: 700}
	if got, _ := recovery(trialOf(down, down, down, down, better).Buckets, everything, nil, time.Second); got != Collapsed {
		t.Errorf("better only within the last timeout: %s", got)
	}
	if got, _ := recovery(trialOf(down, down, down, better, second{failed: 400}).Buckets, everything, nil, time.Second); got != Recovering {
		t.Errorf("better before that too: %s", got)
	}
}
