package record

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func wantVerdict(t *testing.T, run *Run, winners string, phrases ...string) Verdict {
	t.Helper()
	summary := run.Summarize()
	v := summary.Verdict
	if got := strings.Join(v.Winners, ","); got != winners {
		t.Errorf("winners %q, want %q: %s", got, winners, v.Sentence)
	}
	for _, phrase := range phrases {
		if !strings.Contains(v.Sentence, phrase) {
			t.Errorf("no %q in: %s", phrase, v.Sentence)
		}
	}
	if words := len(strings.Fields(v.Headline)); words == 0 || words > 20 {
		t.Errorf("a headline of %d words: %s", words, v.Headline)
	}
	if slices.ContainsFunc(summary.Strategies, func(s Standing) bool { return s.Reason == "" }) {
		t.Errorf("a strategy has no reason: %s", v.Sentence)
	}
	return v
}

func wantCertainty(t *testing.T, v Verdict, certainty string) {
	t.Helper()
	if v.Certainty != certainty {
		t.Errorf("%s, want %s: %s", v.Certainty, certainty, v.Sentence)
	}
}

func latencies(ms ...int) (repeats []second) {
	for _, latency := range ms {
		repeats = append(repeats, second{latency: time.Duration(latency) * time.Millisecond})
	}
	return repeats
}

// Honesty rule 3.
func TestLowDatabaseLoadIsNoWinByItself(t *testing.T) {
	busy := once(second{demand: 400})
	wantVerdict(t, runOf(once(second{wrong: 400}), busy), "b", "400 wrong answers")
	wantVerdict(t, runOf(once(second{shed: 500}), busy), "b", "from 50% to 100%")

	slow := runOf(latencies(200), busy)
	wantVerdict(t, slow, "a", "Its cost showed in p99 latency")
	slow.SLO.P99 = 100 * time.Millisecond
	wantVerdict(t, slow, "b", "missed the SLO on p99 latency: 200 ms, where 100 ms is allowed")
}

func TestAHeadlineSaysThatItsWinnerKeptRejecting(t *testing.T) {
	down, shedding := second{failed: 450, demand: 2000}, second{shed: 440, demand: 200}
	run := longRunOf([]second{{}, down, down, down}, []second{{}, shedding, shedding, shedding})
	if v := wantVerdict(t, run, "b"); !strings.Contains(v.Headline, "but kept rejecting requests") {
		t.Error("the headline is:", v.Headline)
	}
}

func TestASteadyShedderIsToldFromACollapse(t *testing.T) {
	down, shedding := second{failed: 900, demand: 2000}, second{shed: 200, demand: 500}
	run := longRunOf([]second{{}, down, down, down}, []second{{}, shedding, shedding, shedding})
	run.Strategies[1].Prices = []string{"a limit to tune"}
	v := wantVerdict(t, run, "b", "a answered 32.5% of requests and did not recover", "4 times the database's capacity",
		"still rejecting 20% on purpose", "Its price is a limit to tune.")
	if wantCertainty(t, v, Clear); !strings.Contains(strings.Join(v.Assumptions, " "), "does not fill the cache") {
		t.Errorf("the assumption behind the collapse is missing: %q", v.Assumptions)
	}
}

func TestOneTrialCallsTheObvious(t *testing.T) {
	field := slices.Repeat([][]second{demands(400)}, 15)
	wantCertainty(t, wantVerdict(t, runOf(append(field, demands(0))...), "p"), Clear)

	// The collapse comes so late that success alone would not show it.
	calm, down := make([]second, 20), second{failed: 600}
	late := longRunOf(slices.Concat(calm, []second{down, down, down, down}), slices.Concat(calm, []second{down, down, {}, {}}))
	if v := wantVerdict(t, late, "b", "b recovered after 2 s down, and a did not"); v.DecidedBy != "recovery" {
		t.Errorf("decided by %s", v.DecidedBy)
	}
}

func TestIfNoStrategyIsAcceptableNoneWins(t *testing.T) {
	wantVerdict(t, runOf(once(second{failed: 1000, demand: 500}), once(second{shed: 600, failed: 400})), "", "no request was answered")

	run := runOf(once(second{}), once(second{shed: 960}))
	spoil(run.Trials[0], Wrong, 4, 2)
	run.SLO.Success = 0.99
	wantCertainty(t, wantVerdict(t, run, "", "No strategy is acceptable", "4 wrong answers", "b answered 4%"), Clear)

	run = runOf(once(second{failed: 400}), once(second{failed: 50, demand: 900}))
	run.SLO.Success = 0.999
	wantVerdict(t, run, "", "No strategy met the SLO, but b came closest")
}

func TestWhichComesClosestToTheSLOIsOpenUntilTheTrialsTell(t *testing.T) {
	missing := func(rounds int, failed ...int64) *Run {
		var strategies [][]second
		for _, n := range failed {
			strategies = append(strategies, slices.Repeat(once(second{failed: n}), rounds))
		}
		run := runOf(strategies...)
		run.SLO.Success = 0.995
		return run
	}
	open := wantVerdict(t, missing(1, 95, 80, 35), "", "c looks closest", "b answered 92%", "c came nearer to the SLO than a and b", "--repeats auto")
	wantCertainty(t, open, TooClose)
	wantCertainty(t, wantVerdict(t, missing(8, 95, 80, 35), "", "c came closest"), Clear)
	wantCertainty(t, wantVerdict(t, missing(1, 95, 93), "", "so none wins"), Clear)
}

func TestTheSLOAndWrongAnswersHaveNoiseToo(t *testing.T) {
	run := runOf(latencies(98), latencies(104))
	run.SLO.P99 = 100 * time.Millisecond
	wantCertainty(t, wantVerdict(t, run, "a,b", "b missed the SLO", "little to spare"), TooClose)
	run.SLO.P99 = 95 * time.Millisecond
	wantCertainty(t, wantVerdict(t, run, "", "may be chance"), TooClose)

	// Nor does the luck of being under the limit let b put out the one that did no harm.
	run = runOf(demands(900), demands(10))
	spoil(run.Trials[1], Wrong, 2, 1)
	if v := wantVerdict(t, run, "a,b", "b gave 2 wrong answers"); v.Lead != "a" {
		t.Errorf("the lead is %s", v.Lead)
	}
}

func TestAP99ThatLeapsWithOneMoreMissDecidesNothing(t *testing.T) {
	run := runOf(latencies(1), latencies(1))
	for i, misses := range []int64{9, 12} {
		tally := &run.Trials[i].Buckets[0].Streams[0]
		tally.Latency = slices.Concat(timings(time.Millisecond, 100-misses), timings(500*time.Millisecond, misses))
	}
	if s := run.Summarize().Strategies; s[1].Metrics.P99Millis < 100*s[0].Metrics.P99Millis {
		t.Fatalf("the p99s are %v and %v", s[0].Metrics.P99Millis, s[1].Metrics.P99Millis)
	}
	wantVerdict(t, run, "a,b")
}

func TestEpisodesOfStalenessAreCountedAndNotAnswers(t *testing.T) {
	run := runOf(demands(100), demands(100))
	spoil(run.Trials[1], Stale, 45, 1)
	wantCertainty(t, wantVerdict(t, run, "a,b", "b gave 45 stale answers"), TooClose)

	run = runOf(demands(100), demands(900))
	spoil(run.Trials[0], Stale, 45, 40)
	wantVerdict(t, run, "b", "b cut stale answers from 45 to 0")
	run.SLO.Staleness = time.Second
	wantVerdict(t, run, "a", "the oldest 300 ms out of date")
	run.Trials[0].StaleEntries = 3
	wantVerdict(t, run, "a", "at least 300 ms", "a longer run could miss the SLO")
	run.SLO.Staleness = 100 * time.Millisecond
	wantVerdict(t, run, "b")
}

func TestNoiseInAnEarlierStepDoesNotHideALargeGapInALaterOne(t *testing.T) {
	run := runOf(demands(1000, 1100, 1500), demands(170, 170, 170))
	for i, answers := range []int64{0, 23, 40, 33, 60, 12} {
		spoil(run.Trials[i], Stale, answers, min(answers, 1))
	}
	if v := wantVerdict(t, run, "b"); v.DecidedBy != "db_peak_qps" || v.Certainty != Clear {
		t.Errorf("%+v", v)
	}
}

func TestAWinnerThatMayBeWorseWhereItCountsIsNotCertain(t *testing.T) {
	run := runOf(once(second{failed: 40, demand: 1000}), once(second{failed: 80, demand: 10}))
	wantCertainty(t, wantVerdict(t, run, "b", "more trials are needed", "a may yet prove better"), TooClose)
}

func TestRefusedAndLostWritesAreRankedAndNamed(t *testing.T) {
	run := runOf(demands(100), demands(900))
	run.Trials[0].LostCacheWrites, run.Trials[1].LostCacheWrites = []int64{500}, []int64{20}
	wantVerdict(t, run, "b", "cut lost cache writes from 500 to 20", "It lost 20 acknowledged cache writes")

	run = runOf(latencies(1), latencies(9))
	run.Trials[0].Buckets[0].CacheWrites = &CacheWrites{Acknowledged: 170, Failed: 330}
	run.Trials[1].Buckets[0].CacheWrites = &CacheWrites{Acknowledged: 500}
	wantVerdict(t, run, "b", "It refused 330 cache writes")

	run = runOf(demands(900), demands(900), demands(0))
	run.Trials[2].LostWrites = 543
	wantVerdict(t, run, "a,b", "c lost 543 acknowledged writes")
}

func TestHarmInOneTrialOfThreeIsNotHiddenByTheMedian(t *testing.T) {
	run := runOf(demands(100, 100, 100))
	run.Trials[1].LostWrites = 129
	wantVerdict(t, run, "", "lost up to 129 acknowledged writes")
}

func TestBufferedWritesDoNotWinOnSpeedAlone(t *testing.T) {
	run := runOf(demands(900), demands(0))
	run.Strategies[1].Layers = []Layer{{Type: "write_behind"}}
	for _, trial := range run.Trials {
		trial.Buckets[0].Writes = []Tally{{Outcomes: [6]int64{OK: 10}, Latency: timings(time.Millisecond, 10)}}
	}
	wantVerdict(t, run, "a", "b can lose writes")
	run.Focus = []string{"db_demand"}
	if v := wantVerdict(t, run, "b"); !strings.Contains(strings.Join(v.Assumptions, " "), "No instance crashed") {
		t.Errorf("%q", v.Assumptions)
	}
}

func TestControlsAreNotRanked(t *testing.T) {
	run := runOf(demands(1000), demands(100), demands(0))
	run.Strategies[2].Control = true
	wantVerdict(t, run, "b")
	run.Strategies[1].Control = true
	wantVerdict(t, run, "", "b (a control) answered")
}

func TestAShortTimeoutDoesNotMeetTheSLO(t *testing.T) {
	run := runOf(once(second{shed: 300}), latencies(200))
	run.Strategies[0].Timeout, run.SLO.P99 = 200*time.Millisecond, 250*time.Millisecond
	wantVerdict(t, run, "b", "70%, where 99% is required")
}

// Honesty rule 6.
func TestVerdictSaysHowSure(t *testing.T) {
	wantCertainty(t, wantVerdict(t, runOf(demands(900), demands(100)), "b", "one trial"), Clear)
	wantCertainty(t, wantVerdict(t, runOf(demands(1000), demands(1040)), "a,b", "no difference that matters"), Level)

	near := runOf(once(second{shed: 200}), once(second{shed: 300}))
	wantCertainty(t, wantVerdict(t, near, "a,b", "Too close to call", "from 70% to 80%", "--repeats auto"), TooClose)
	near.Budget = time.Second
	wantVerdict(t, near, "a,b", "--budget")

	steady := runOf(slices.Repeat(once(second{shed: 200}), 12), slices.Repeat(once(second{shed: 300}), 12))
	wantCertainty(t, wantVerdict(t, steady, "a", "12 trials"), Clear)
}

func TestPairingBySeedCancelsTheLuckOfTheArrivals(t *testing.T) {
	wantVerdict(t, runOf(demands(300, 3000, 1000), demands(600, 6000, 2000)), "a")
}

// failover has an outage from 1 s until its promotion.
func failover(run *Run, trial int, outage int, failed int64) {
	t := run.Trials[trial]
	t.Faults = []Fault{{Type: "kill", Target: "master", At: time.Second, Planned: time.Second, Proof: "dead"}}
	t.Events = []Event{{Kind: Detected, At: 1500 * time.Millisecond}, {Kind: Promoted, At: time.Duration(1+outage) * time.Second}}
	copy(t.Buckets[bucketsPerSecond:], trialOf(slices.Repeat(once(second{failed: failed, demand: 2 * failed}), outage)...).Buckets)
}

func TestAQuickElectionIsNotCreditedToAStrategy(t *testing.T) {
	run := longRunOf(make([]second, 12), make([]second, 12))
	failover(run, 0, 8, 900)
	failover(run, 1, 1, 900)
	wantVerdict(t, run, "a,b", "unequal times, from 1 s to 8 s", "outages of the same length")

	if c := Compare(longRun(run, 0), longRun(run, 1), "a", "b", nil); !strings.HasPrefix(c.Sentence, "No figure changed") {
		t.Errorf("compared as two runs: %s", c.Sentence)
	}

	run.Strategies[1].Changes = []string{"redis.failure_timeout=500ms"}
	wantVerdict(t, run, "b")

	// The one that does better during its outage wins, though it had the longer one.
	run = longRunOf(make([]second, 12), make([]second, 12))
	failover(run, 0, 8, 100)
	failover(run, 1, 2, 1000)
	wantVerdict(t, run, "a")
}

// longRun summarizes one trial of a run as a run of its own.
func longRun(run *Run, trial int) *Summary {
	alone, played := *run, *run.Trials[trial]
	played.Strategy = "a"
	alone.Strategies, alone.Trials = run.Strategies[:1], []*Trial{&played}
	return alone.Summarize()
}

func TestALongLabelGivesWayToTheNameInAHeadline(t *testing.T) {
	run := runOf(demands(900), demands(0), demands(0))
	for i := range run.Strategies {
		run.Strategies[i].Label = strings.Repeat("x ", 20) + run.Strategies[i].Name
	}
	wantVerdict(t, run, "b,c", "b cut sustained peak demand from 900/s to 0/s; c came out level.")
}

func TestABurstThatOnlyJustStandsOutDecidesNothing(t *testing.T) {
	run := longRunOf(make([]second, 8), make([]second, 8))
	run.Trials[0].Buckets[20].Streams[0].Loads.Demand, run.Trials[1].Buckets[20].Streams[0].Loads.Demand = 16, 17
	wantVerdict(t, run, "a,b")
}

func TestEndingsThatTakeTurnsDecideNothing(t *testing.T) {
	down := second{failed: 500}
	endings := [][]second{{down, down, {}, {}}, {down, down, down, down}, {down, down, down, {}}}
	run := runOf(demands(0, 0, 0), demands(0, 0, 0), demands(0, 0, 0))
	run.Duration = 4 * time.Second
	for i, trial := range run.Trials {
		trial.Buckets = trialOf(endings[(i+i/3)%3]...).Buckets
	}
	wantVerdict(t, run, "a,b,c", "did not recover in 1 of its 3 trials")
}

func TestAFloodOfStaleAnswersKeepsAWinnerInDoubt(t *testing.T) {
	run := runOf(demands(100), demands(900))
	spoil(run.Trials[0], Stale, 90, 1)
	wantCertainty(t, wantVerdict(t, run, "a", "b may yet prove better"), TooClose)
}

func TestTheClosestIsNearestOnTheTermThatWasMissed(t *testing.T) {
	run := runOf(latencies(900), latencies(300))
	run.SLO.P99 = 100 * time.Millisecond
	wantVerdict(t, run, "", "b came closest")
}

func TestRejectingMoreThanARivalFailsIsNoWin(t *testing.T) {
	failing := second{failed: 150}
	for _, shed := range []int64{990, 450} {
		limited := second{shed: shed}
		run := longRunOf([]second{{}, {}, {}, limited, limited}, []second{{}, {}, {}, failing, failing})
		wantVerdict(t, run, "", "still rejecting")
	}
}

func TestTheSameHarmIsToldOfEachStrategy(t *testing.T) {
	run := runOf(demands(900), demands(0))
	run.Trials[0].LostCacheWrites, run.Trials[1].LostCacheWrites = []int64{500}, []int64{500}
	if v := wantVerdict(t, run, "b"); strings.Count(v.Sentence, "It lost 500") != 2 || strings.Contains(v.Sentence, "no cost") {
		t.Error(v.Sentence)
	}
}

func TestATrialThatMissedTheSLOIsNotHiddenByTheMedian(t *testing.T) {
	run := runOf(latencies(60, 60, 900), latencies(900, 900, 900))
	run.SLO.P99 = 100 * time.Millisecond
	if v := run.Summarize().Verdict; !strings.Contains(v.Sentence, "missed the SLO in 1 of its 3 trials") {
		t.Error(v.Sentence)
	}
}

func TestAnAssumptionSaysWhoseSettingItIs(t *testing.T) {
	run := runOf(demands(900), demands(0))
	for i, policy := range []string{"database", "fail"} {
		run.Strategies[i].System = &System{OnCacheError: policy, RedisTimeout: time.Second}
		run.Trials[i].Buckets[0].RedisErrors = 100
	}
	assumed := strings.Join(run.Summarize().Verdict.Assumptions, " ")
	if !strings.Contains(assumed, "For a: When a Redis call fails or takes 1 s, the app reads") || !strings.Contains(assumed, "For b: ") {
		t.Error(assumed)
	}
}

// On a busy machine, identical strategies near capacity have been seen to answer 68% and 89%.
func TestFailuresAreNoisierWhereBothAreOverloaded(t *testing.T) {
	trial := func(failed, demand int64) []second { return []second{{failed: failed, demand: demand}, {}, {}} }
	wantVerdict(t, longRunOf(trial(960, 600), trial(330, 600)), "a,b")
	wantVerdict(t, longRunOf(trial(960, 400), trial(330, 400)), "b")
}

func TestStalenessThatLastsLosesToStalenessThatEnded(t *testing.T) {
	run := runOf(demands(100), demands(100))
	spoil(run.Trials[0], Stale, 60, 26)
	spoil(run.Trials[1], Stale, 50, 26)
	run.Trials[0].StaleEntries = 26
	wantVerdict(t, run, "b", "stale entries left at the end from 26 to 0")
}

func TestAFocusThatWasNotMeasuredIsSaidToBeSo(t *testing.T) {
	run := runOf(demands(900), demands(0))
	run.Focus = []string{"lost_cache_writes"}
	wantVerdict(t, run, "b", "no figure for lost cache writes")
}
