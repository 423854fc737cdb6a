package record

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// saved holds a run whose second trial was cut off.
func saved(t *testing.T) (string, *Run) {
	dir, run := t.TempDir(), runOf(demands(100), demands(200))
	_, err := Claim(dir)
	must(t, errors.Join(err, run.Save(dir, nil)))
	for i, trial := range run.Trials {
		w, err := NewTrialWriter(dir, trial.Opening)
		must(t, err)
		for _, b := range trial.Buckets {
			w.Add(b)
		}
		if i == 0 {
			_, err = w.Finish(trial.Closing)
			must(t, err)
		}
	}
	return dir, run
}

func TestOnlyFinishedTrialsOpen(t *testing.T) {
	dir, want := saved(t)
	got, err := Open(dir)
	must(t, err)
	want.Trials = want.Trials[:1]
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	wantVerdict(t, got, "", "stopped after 1 of 2 trials")
}

func TestDamageIsNamed(t *testing.T) {
	for want, tc := range map[string]struct{ file, old, new string }{
		"cut short":       {"trials/a.0.0.jsonl", `{"closing"`, `{"other"`},
		"do not fit":      {"run.json", `"duration_ns": 1`, `"duration_ns": 9`},
		"has format 2":    {"run.json", `"format": 1`, `"format": 2`},
		"json is damaged": {"run.json", `{`, ``},
	} {
		dir, _ := saved(t)
		path := filepath.Join(dir, tc.file)
		text, err := os.ReadFile(path)
		must(t, errors.Join(err, os.WriteFile(path, []byte(strings.Replace(string(text), tc.old, tc.new, 1)), 0o600)))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFolderIsClaimedOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	release, err := Claim(dir)
	must(t, err)
	if _, err := Claim(dir); !errors.Is(err, ErrOccupied) {
		t.Errorf("a second claim gave %v", err)
	}
	dangling := filepath.Join(dir, "link")
	must(t, os.Symlink("nowhere", dangling))
	if _, err := Claim(filepath.Join(dangling, "run")); !errors.Is(err, ErrUnwritable) || errors.Is(err, ErrOccupied) {
		t.Errorf("under a dangling link, where no other name would help: %v", err)
	}
	must(t, os.Remove(dangling))
	release()
	if _, err := os.Stat(dir); err == nil {
		t.Error("release left the folder")
	}
}

func TestStoredRunOfFormat1Opens(t *testing.T) {
	run, err := Open("testdata/format1")
	must(t, err)
	summary := run.Summarize()
	naive, strict := summary.Strategies[0], summary.Strategies[1]
	got := []Number{naive.Metrics.DBDemand, naive.Metrics.DBQueriesServer, naive.Metrics.P99Millis, strict.Metrics.Failed}
	if diff := cmp.Diff([]Number{22, 22, 24.272, 11}, got); diff != "" || !summary.Valid || summary.Missed() {
		t.Errorf("valid %v, missed %v: %s", summary.Valid, summary.Missed(), diff)
	}
	if proof := naive.Trials[0].Faults[0].Proof; !strings.Contains(proof, "has exited") {
		t.Errorf("proof %q", proof)
	}
}
