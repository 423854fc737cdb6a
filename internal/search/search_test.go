package search

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

const scenario = `
duration: 1s
traffic: [{name: users, rate: 100}]
faults: [{at: 0s, type: delete, share: 10%}]
strategies: [{name: naive}, {name: pinned, set: {app.timeout: 2s}}]
slo: {success: 99%}
expect: [naive.failed == 0]
`

func source(only ...string) Source {
	return func(extra ...scenarios.Override) (*scenarios.Scenario, error) {
		s, err := scenarios.Parse("test", []byte(scenario), extra...)
		if err != nil || len(only) == 0 {
			return s, err
		}
		return s.Select(only)
	}
}

type outcome int

const (
	serves outcome = iota
	fails
	overwhelmsTheLab
)

// pretend records a run of a system that the test describes, in place of real servers.
func pretend(system func(*scenarios.Scenario) outcome) func(Step, string) error {
	return pretendTallies(func(s *scenarios.Scenario) (tally record.Tally) {
		tally.Outcomes[[]record.Outcome{record.OK, record.Failed, record.Dropped}[system(s)]] = 10
		return tally
	})
}

// pretendTallies is given what each bucket of a trial holds.
func pretendTallies(system func(*scenarios.Scenario) record.Tally) func(Step, string) error {
	return func(step Step, dir string) error {
		s := step.Scenario
		run := &record.Run{Format: record.Format, Duration: s.Duration, Repeats: 1, Streams: []string{"users"}, SLO: record.SLO(s.SLO)}
		_, err := record.Claim(dir)
		for _, strategy := range s.Strategies {
			run.Strategies = append(run.Strategies, record.Strategy{Name: strategy.Name, Timeout: time.Second})
			writer, writerErr := record.NewTrialWriter(dir, record.Opening{Strategy: strategy.Name, Cores: 2})
			if writerErr != nil {
				return writerErr
			}
			tally := system(s)
			for range s.Duration / record.BucketWidth {
				writer.Add(record.Bucket{Streams: []record.Tally{tally}})
			}
			_, finishErr := writer.Finish(record.Closing{})
			err = errors.Join(err, finishErr)
		}
		return errors.Join(err, run.Save(dir, s.YAML()))
	}
}

type failer interface{ Fatal(...any) }

func playOut(t failer, p *Plan, dir string, system func(*scenarios.Scenario) outcome) *record.SearchSummary {
	return playWith(t, p, dir, pretend(system))
}

func playWith(t failer, p *Plan, dir string, play func(Step, string) error) *record.SearchSummary {
	if err := p.Claim(dir); err != nil {
		t.Fatal(err)
	}
	if err := p.playAll(Options{Options: harness.Options{Dir: dir}, Played: func(Step, []record.Reading) {}}, play); err != nil {
		t.Fatal(err)
	}
	return p.Summarize()
}

func limit(t failer, vary string) *Plan {
	p, err := Limit(source("naive"), vary, "", 0.1)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func rate(s *scenarios.Scenario) float64 { return s.Traffic[0].Rate.Peak() }

func failsIf(bad bool) outcome {
	if bad {
		return fails
	}
	return serves
}

func TestLimitBracketsAnyEdgeAndChecksBothEnds(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		cliff := rapid.Float64Range(100, 9999).Draw(r, "cliff")
		seeds := map[float64][]int64{}
		summary := playOut(r, limit(r, "traffic.users.rate=100..10000"), t.TempDir(), func(s *scenarios.Scenario) outcome {
			seeds[rate(s)] = append(seeds[rate(s)], s.Seed)
			return failsIf(rate(s) > cliff)
		})
		edge := summary.Edges[0]
		holds, fails := float64(edge.Holds.Number), float64(edge.Fails.Number)
		if !summary.Valid || holds > cliff || fails <= cliff || fails-holds > 0.1001*fails || len(summary.Points) > 12 {
			r.Fatalf("%s, after %d probes", summary.Sentence, len(summary.Points))
		}
		if !slices.Equal(seeds[holds], []int64{1, 2}) || !slices.Equal(seeds[fails], []int64{1, 2}) {
			r.Fatalf("the ends were played with seeds %v and %v", seeds[holds], seeds[fails])
		}
	})
}

func TestWhatALimitSays(t *testing.T) {
	const rates = "traffic.users.rate=100..2000"
	for _, tc := range []struct {
		vary   string
		system func(*scenarios.Scenario) outcome
		says   string
		valid  bool
	}{
		{rates, func(s *scenarios.Scenario) outcome { return failsIf(rate(s) > 820) }, "naive meets the SLO up to 800–850 requests/s", true},
		{rates, func(s *scenarios.Scenario) outcome { return failsIf(rate(s) > 820) }, "The cautious figure to quote is 800 requests/s. Each point is one trial. Values near an edge were played again", true},
		{rates, func(*scenarios.Scenario) outcome { return serves }, "any edge is outside that range", true},
		{rates, func(*scenarios.Scenario) outcome { return fails }, "misses the SLO at both 100 and 2000", true},
		{rates, func(*scenarios.Scenario) outcome { return overwhelmsTheLab }, "could not be judged at 100", false},
		{rates, func(s *scenarios.Scenario) outcome { return overwhelmsTheLab * failsIf(rate(s) > 820) }, "up to 800 requests/s. It may go further, but the lab could not judge 850", false},
		// The second seed finds the cliff lower, so the interval widens to take in both.
		{rates, func(s *scenarios.Scenario) outcome { return failsIf(rate(s) > 1020-200*float64(s.Seed)) }, "up to 600–850 requests/s", true},
		{"app.timeout=100ms..2s", func(s *scenarios.Scenario) outcome { return failsIf(s.App.Timeout < 420*time.Millisecond) }, "down to 400ms–430ms", true},
		{"database.connections=1..9", func(s *scenarios.Scenario) outcome { return failsIf(s.Database.Connections < 4) }, "down to 3–4", true},
		{"duration=1s..2s", func(s *scenarios.Scenario) outcome { return failsIf(s.Duration > time.Second) }, "up to 1s–1.1s", true},
		{"faults.delete.share=1%..100%", func(*scenarios.Scenario) outcome { return serves }, "at both 1% and 100%", true},
		{"database.query_time=0s..1s", func(s *scenarios.Scenario) outcome { return failsIf(s.Database.QueryTime > 0) }, "up to 0s–0.00", true},
	} {
		summary := playOut(t, limit(t, tc.vary), t.TempDir(), tc.system)
		if !strings.Contains(summary.Sentence, tc.says) || summary.Valid != tc.valid || !summary.Complete {
			t.Errorf("want %q and valid %v: %s", tc.says, tc.valid, summary.Sentence)
		}
	}
}

func TestASearchResumesWhereItStopped(t *testing.T) {
	var played []float64
	system := func(s *scenarios.Scenario) outcome { played = append(played, rate(s)); return failsIf(rate(s) > 820) }
	playOut(t, limit(t, "traffic.users.rate=100..2000"), t.TempDir(), system)
	unbroken := played

	dir, first := t.TempDir(), limit(t, "traffic.users.rate=100..2000")
	played = nil
	interrupt := errors.New("interrupted")
	err := errors.Join(first.Claim(dir), first.playAll(Options{Options: harness.Options{Dir: dir}, Played: func(Step, []record.Reading) {}}, func(step Step, draft string) error {
		if len(played) == 3 {
			return interrupt
		}
		return pretend(system)(step, draft)
	}))
	if summary := first.Summarize(); !errors.Is(err, interrupt) || summary.Complete || summary.Edges[0].Holds != nil {
		t.Fatalf("%v: %s", err, summary.Sentence)
	}
	if playOut(t, limit(t, "traffic.users.rate=100..2000"), dir, system); !slices.Equal(played, unbroken) {
		t.Errorf("played %v, and without the interrupt %v", played, unbroken)
	}
	if err := limit(t, "traffic.users.rate=100..3000").Claim(dir); !errors.Is(err, record.ErrOccupied) {
		t.Errorf("another search took the folder: %v", err)
	}
}

func TestShardsCoverASweepOnceAndMerge(t *testing.T) {
	plan := func(shard string) *Plan {
		part, err := ParseShard(shard)
		if err != nil {
			t.Fatal(err)
		}
		p, err := Sweep(source(), []string{"traffic.users.rate=300,100,200", "app.timeout=1s,500ms"}, part)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	for _, first := range []int{0, 1} {
		whole, home, trials := plan("1/1"), t.TempDir(), 0
		err := whole.Claim(home)
		for i := range 4 {
			part, dir := plan(fmt.Sprint(first+i, "/4")), t.TempDir()
			if playOut(t, part, dir, func(s *scenarios.Scenario) outcome { trials++; return failsIf(rate(s) > 250) }).Complete {
				t.Error("a shard passes for the whole")
			}
			err = errors.Join(err, whole.Adopt(home, part.Folder, dir))
		}
		summary := whole.Summarize()
		if err != nil || trials != 12 || !summary.Valid || !strings.Contains(summary.Sentence, "Of 6 points, naive is unharmed at 4 and collapses at 2.") {
			t.Errorf("counting from %d: %v, %d trials: %s", first, err, trials, summary.Sentence)
		}
		if axes := summary.Axes; len(axes[0].Unreached) > 0 || !slices.Equal(axes[1].Unreached, []string{"pinned"}) || axes[1].Values[0].Text != "500ms" {
			t.Errorf("axes: %+v", axes)
		}
	}
}

func TestAFolderWithOtherFilesIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(os.WriteFile(filepath.Join(dir, "notes"), nil, 0o600), limit(t, "app.retries=0..3").Claim(dir))
	if entries, _ := os.ReadDir(dir); !errors.Is(err, record.ErrOccupied) || len(entries) != 1 {
		t.Errorf("%v, leaving %v", err, entries)
	}
}

func TestMistakesAreRefusedBeforeAnythingRuns(t *testing.T) {
	for vary, cause := range map[string]string{
		"traffic.users.rate":               "write path=v1,v2",
		"traffic.users.rate=500":           "from 2 to 32",
		"traffic.users.rate=1,000,2,000":   "write a thousand as 1000",
		"traffic.users.rate=1000,1e3":      "twice",
		"traffic.users.rate=100,,200":      "empty",
		"traffic.users.rate=100..200":      "a range is for cachelab limit",
		"traffic.user.rate=100,200":        "--vary traffic.user.rate=100",
		"app.timeout=1s,2s,5":              "is not a duration",
		"app.timeout=1s,3s":                "changes nothing",
		"faults=[{at: 0s, type: flush},[]": "not closed",
	} {
		if _, err := Sweep(source("pinned"), []string{vary}, Shard{1, 1}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", vary, err)
		}
	}
	for vary, cause := range map[string]string{
		"traffic.users.rate=100,200": "low..high", "app.client=pooled..pipelined": "low..high", "app.timeout=2s..500ms": "must be below", "app.timeout=5..2s": "low..high",
	} {
		if _, err := Limit(source(), vary, "", 0.1); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", vary, err)
		}
	}
}

func TestBetweenStaysInsideTheGap(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		step := math.Pow10(rapid.IntRange(-3, 2).Draw(r, "power"))
		low := rapid.IntRange(0, 1e6).Draw(r, "low")
		from, to := valueOf(float64(low)*step, ""), valueOf(float64(low+rapid.IntRange(2, 1e6).Draw(r, "width"))*step, "")
		got := tidy(between(record.Gap{From: from, To: to}, step))
		if steps := float64(got) / step; got <= from.Number || got >= to.Number || math.Abs(steps-math.Round(steps)) > 1e-4 {
			r.Fatalf("%v is no step between %v and %v", got, from, to)
		}
	})
}

func TestALimitIsNotThrownByWhatPasses(t *testing.T) {
	var probes int
	summary := playOut(t, limit(t, "traffic.users.rate=100..2000"), t.TempDir(), func(s *scenarios.Scenario) outcome {
		if probes++; probes == 3 {
			return overwhelmsTheLab
		}
		return failsIf(rate(s) > 820)
	})
	if edge := summary.Edges[0]; !summary.Valid || edge.Holds.Number > 820 || edge.Holds.Number < 740 {
		t.Errorf("after one invalid probe: %s", summary.Sentence)
	}

	dir, cliff := t.TempDir(), func(s *scenarios.Scenario) outcome { return failsIf(rate(s) > 820) }
	want := playOut(t, limit(t, "traffic.users.rate=100..2000"), dir, cliff).Sentence
	err := os.RemoveAll(filepath.Join(dir, "points", "naive.01"))
	if got := playOut(t, limit(t, "traffic.users.rate=100..2000"), dir, cliff); err != nil || got.Sentence != want || got.Edges[0].From.Text != "100" {
		t.Errorf("after the low end was removed: %v: %s", err, got.Sentence)
	}
}

func TestAScaledLimitPlaysOnlyPoolsThatTheScaleDivides(t *testing.T) {
	for scale, want := range map[string]string{"1/10": "70–80", "1/4": "28–32"} {
		p, err := Limit(func(extra ...scenarios.Override) (*scenarios.Scenario, error) {
			return source("naive")(append(extra, scenarios.Override{Path: "scale", Value: scale})...)
		}, "database.connections=20..400", "", 0.05)
		if err != nil {
			t.Fatal(err)
		}
		summary := playOut(t, p, t.TempDir(), func(s *scenarios.Scenario) outcome { met, _ := s.For(0); return failsIf(met.Database.Connections < 8) })
		if !strings.Contains(summary.Sentence, "down to "+want) {
			t.Error(summary.Sentence)
		}
	}
}
