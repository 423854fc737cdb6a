package web

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/language"
)

type sampledStep struct {
	Kind, Result string
	From, To     float64
	Version      int64
}

type sampledRequest struct {
	At, Ended float64
	Row       int64
	Outcome   string
	Steps     []sampledStep
}

func (b bench) get(path string, into any) {
	b.t.Helper()
	if status, body := b.call(path, ""); status != 200 || json.Unmarshal([]byte(body), into) != nil {
		b.t.Fatalf("%s: %d %.200s", path, status, body)
	}
}

// A replay that disagreed with the figures beside it would teach something false.
func TestTheRecordingsSamplesAgreeWithTheirFigures(t *testing.T) {
	b := serve(t)
	for _, s := range b.shelf() {
		_, run, err := b.open(s.ID)
		if err != nil {
			t.Fatal(err)
		}
		var firstArrivals []float64
		summary := run.Summarize()
		for i, standing := range summary.Strategies {
			var sample struct {
				Every    float64
				Requests []sampledRequest
			}
			b.get("/api/runs/"+s.ID+"/requests/"+sampleOf(s.files, run, summary, i, language.English).File, &sample)
			counts := map[string]float64{}
			var arrivals []float64
			for _, request := range sample.Requests {
				arrivals = append(arrivals, request.At)
				counts["requests"]++
				counts[request.Outcome]++
			}
			if firstArrivals == nil {
				firstArrivals = arrivals
			}
			if !slices.Equal(arrivals, firstArrivals) {
				t.Errorf("%s: %s has other requests than the first strategy", s.Scenario, standing.Name)
			}
			var room float64 // for chance, where only a share is followed
			if sample.Every > 1 {
				room = 0.04 * float64(standing.Figure("requests"))
			}
			for _, figure := range []string{"requests", "ok", "stale", "wrong", "shed", "failed"} {
				got, want := counts[figure]*sample.Every, float64(standing.Figure(figure))
				if got < want-room || got > want+room {
					t.Errorf("%s, %s: the sample has %v %s, and the record %v", s.Scenario, standing.Name, got, figure, want)
				}
			}
		}
	}
}

func TestTheSampleShowsOneLockHolderAndItsWaiters(t *testing.T) {
	b := serve(t)
	var sample struct{ Requests []sampledRequest }
	b.get("/api/runs/recording-breakdown/requests/mutex.0.json.gz", &sample)
	var queried [][]string
	var waiters int
	for _, request := range sample.Requests {
		var told []string
		for _, step := range request.Steps {
			told = append(told, step.Kind+" "+step.Result)
		}
		if slices.Contains(told, journey.Query+" ") {
			queried = append(queried, told)
		}
		if slices.Contains(told, journey.Lock+" "+journey.Refused) {
			waiters++
		}
	}
	holder := []string{"lookup miss", "lock ", "lookup miss", "queue ", "query ", "fill ", "unlock "}
	if len(queried) != 1 || !slices.Equal(queried[0], holder) || waiters < 300 {
		t.Errorf("%d waited for %q", waiters, queried)
	}
	if status, _ := b.call("/api/runs/recording-breakdown/requests/..%2Frun.json", ""); status != 404 {
		t.Errorf("a file outside the samples: %d", status)
	}
}
