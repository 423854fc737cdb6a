package record

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

func calm(seconds int, each second) []second { return slices.Repeat([]second{each}, seconds) }

// untilRun ends each trial where its seconds do.
func untilRun(limit time.Duration, strategies ...[]second) *Run {
	run := longRunOf(strategies...)
	run.Duration, run.Until = limit, "recovered"
	for i, seconds := range strategies {
		if played := time.Duration(len(seconds)) * time.Second; played < limit {
			run.Trials[i].Stopped = played
		}
	}
	return run
}

func TestAShortTrialHasTheRatiosOfTheWholeOne(t *testing.T) {
	steady := second{demand: 100, latency: time.Millisecond}
	outage := []second{{failed: 500, latency: 300 * time.Millisecond}}
	run := untilRun(100*time.Second, slices.Concat(outage, calm(5, steady)), slices.Concat(outage, calm(99, steady)))
	run.SLO = SLO{Success: 0.99, P99: 500 * time.Millisecond}
	summary := run.Summarize()
	short, whole := summary.Strategies[0], summary.Strategies[1]
	for _, name := range []string{"success_ratio", "p99_ms", "p999_ms", "answered_p99_ms", "outage_s", "failed"} {
		if got, want := short.Figure(name), whole.Figure(name); math.Abs(float64(got-want)) > 1e-9 {
			t.Errorf("%s is %v in the short trial, and %v in the whole one", name, got, want)
		}
	}
	if short.Metrics.Requests != 6000 || len(run.Series(short.Strategy, run.Trials[0], 10, false)) != 6 {
		t.Errorf("counts and series must be as played, and there are %v requests", short.Metrics.Requests)
	}
	if !*short.MeetsSLO || short.Capped() || !whole.Capped() || short.PlayedSeconds != 6 {
		t.Errorf("SLO met %v, lengths %+v and %+v", *short.MeetsSLO, short.Length, whole.Length)
	}
	// Nor may it win by the queries that it had no time to make.
	wantVerdict(t, run, "a,b", "One trial ended after 6 s", "cover the whole 100 s", "b played for the whole 100 s, with requests succeeding")
}

func TestTheSoonerRecoveryWinsHoweverLargeTheCap(t *testing.T) {
	sharp := slices.Concat(calm(1, second{failed: 600}), calm(5, second{}))
	long := slices.Concat(calm(40, second{failed: 90}), calm(5, second{}))
	for _, limit := range []time.Duration{time.Minute, time.Hour} {
		run := untilRun(limit, long, sharp)
		run.Repeats = 3
		for repeat := 1; repeat < run.Repeats; repeat++ {
			for _, trial := range run.Trials[:2] {
				again := *trial
				again.Repeat, again.Seed = repeat, int64(repeat)
				run.Trials = append(run.Trials, &again)
			}
		}
		if v := wantVerdict(t, run, "b"); v.DecidedBy != "success_ratio" {
			t.Errorf("with a cap of %v, decided by %s", limit, v.DecidedBy)
		}
	}
}

func TestCountsAreComparedOverTheTimeThatBothPlayed(t *testing.T) {
	run := untilRun(time.Minute, calm(6, second{demand: 400}), calm(50, second{demand: 100}))
	run.Focus = []string{"db_demand"}
	wantVerdict(t, run, "b", "b cut database queries in the first 6 s from 2,400 to 600")

	short, long := untilRun(time.Minute, calm(6, second{demand: 400})), untilRun(time.Minute, calm(50, second{demand: 400}))
	c := Compare(short.Summarize(), long.Summarize(), "A", "B", nil)
	if !strings.HasPrefix(c.Sentence, "No figure changed by enough to matter.") {
		t.Errorf("two lengths of one trial differ: %s", c.Sentence)
	}
}

func TestASlowRefillDoesNotWinByMakingItsQueriesLater(t *testing.T) {
	quick := slices.Concat(calm(2, second{demand: 450}), calm(4, second{demand: 10}))
	slow := slices.Concat(calm(45, second{demand: 80}), calm(5, second{demand: 10}))
	run := untilRun(time.Minute, slow, quick)
	run.Focus = []string{"db_demand"}
	wantVerdict(t, run, "b")
}

func TestTheCapAndARelapseAreTold(t *testing.T) {
	down := calm(10, second{failed: 900})
	wantVerdict(t, untilRun(10*time.Second, down, calm(5, second{})), "b", "a hit the cap of 10 s without recovering")

	relapsed := untilRun(time.Minute, append(calm(5, second{}), second{failed: 100}))
	if flaws := relapsed.Trials[0].Flaws(); len(flaws) != 1 || flaws[0].Check != "until" {
		t.Errorf("flaws %v", flaws)
	}
}

func TestOnlyHealthyAndSteadySecondsAreSettled(t *testing.T) {
	rising := func(a, b second) []second { return []second{a, a, b, b} }
	for name, tc := range map[string]struct {
		seconds         []second
		unanswered      bool // by the database
		healthy, steady bool
	}{
		"calm":              {seconds: calm(4, second{demand: 200}), healthy: true, steady: true},
		"a dip":             {seconds: []second{{failed: 20}, {}, {}, {}}},
		"under the SLO":     {seconds: calm(4, second{failed: 10}), healthy: true},
		"over capacity":     {seconds: calm(4, second{demand: 520}), healthy: true},
		"a slowed database": {seconds: calm(4, second{demand: 200}), unanswered: true, healthy: true},
		"still refilling":   {seconds: rising(second{demand: 300}, second{demand: 150}), healthy: true},
		"waits that grow":   {seconds: rising(second{latency: 100 * time.Millisecond}, second{latency: 140 * time.Millisecond}), healthy: true},
	} {
		buckets := trialOf(tc.seconds...).Buckets
		for _, b := range buckets {
			if loads := &b.Streams[0].Loads; !tc.unanswered {
				loads.Completed = loads.Demand
			}
		}
		healthy, steady := Strategy{Timeout: time.Second, Capacity: 500}.Settled(buckets, SLO{Success: 0.999})
		if healthy != tc.healthy || steady != tc.steady {
			t.Errorf("%s: healthy %v, steady %v", name, healthy, steady)
		}
	}
}
