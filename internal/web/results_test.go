package web

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// shelve puts a lesson's reference run among the user's own, and returns its id.
func (b bench) shelve(lesson string) string {
	dir := filepath.Join(b.Results, lesson, "one")
	if err := os.CopyFS(dir, os.DirFS("../../results/reference/"+lesson)); err != nil {
		b.t.Fatal(err)
	}
	return idOf(dir)
}

func TestLostWritesAreDrawnWhereEveryAnswerLooksFine(t *testing.T) {
	b := serve(t)
	for _, lesson := range []string{"split-brain", "write-behind-crash"} {
		var shown struct {
			Panels []struct {
				Harm    bool
				Figures struct {
					Path   string
					Values []float64
				}
			}
		}
		b.get("/api/runs/"+b.shelve(lesson), &shown)
		first := shown.Panels[0]
		if !first.Harm || !slices.Contains([]string{"lost_writes", "lost_cache_writes"}, first.Figures.Path) || slices.Max(first.Figures.Values) < 400 {
			t.Errorf("%s opens with %+v", lesson, first)
		}
	}
}

func TestBusyWorkersAreDrawnAgainstTheirLimit(t *testing.T) {
	b := serve(t)
	var shown struct {
		Panels []struct {
			Series [][]float64
			Limits []float64
		}
	}
	b.get("/api/runs/"+b.shelve("workers"), &shown)
	busy := shown.Panels[1]
	if len(busy.Limits) == 0 || len(busy.Limits) != len(busy.Series) {
		t.Fatalf("%d lanes have the limits %v", len(busy.Series), busy.Limits)
	}
	if reached := slices.Max(busy.Series[0]) / busy.Limits[0]; reached < 0.95 || reached > 1 {
		t.Errorf("the first strategy runs out of workers, but its chart reaches %v of the limit", reached)
	}
}

func TestALessonsNotesExplainOnlyTheLessonAsItIsWritten(t *testing.T) {
	run, err := record.Open("../../results/reference/breakdown")
	if err != nil {
		t.Fatal(err)
	}
	applies := func(summary *record.Summary, set string) bool {
		override, _ := scenarios.ParseOverride(set)
		s, err := scenarios.Load("breakdown", override)
		if err != nil {
			t.Fatal(err)
		}
		return debriefOf(summary, string(s.YAML()), language.English).Applies
	}
	for set, want := range map[string]bool{"seed=9": true, "repeats=3": true, "app.workers=32": false, "scale=1/2": false} {
		if applies(run.Summarize(), set) != want {
			t.Errorf("with %s, it should be %v", set, want)
		}
	}
	inconclusive := run.Summarize()
	inconclusive.Valid = false
	if applies(inconclusive, "seed=1") {
		t.Error("they explain an inconclusive run")
	}
}
