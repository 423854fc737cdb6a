package cachetest

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/strategies"
)

// witness notes a failure that is meant to happen.
type witness struct {
	*testing.T
	failed bool
}

func (w *witness) Error(...any) { w.failed = true }

func TestCodeThatAnswersWronglyFailsItsTest(t *testing.T) {
	labtest.In(t, labtest.Services)
	file := filepath.Join(t.TempDir(), "s.yaml")
	if err := os.WriteFile(file, []byte("duration: 1s\ntraffic: [{rate: 50, arrivals: constant, keys: {count: 5}}]\nstrategies: [{name: naive}]\nslo: {success: 99%}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for offset, wantWrong := range map[int64]bool{0: false, 1: true} {
		w := &witness{T: t}
		summary := Run(w, Config{Scenario: file, Own: map[string]strategies.Custom{"mine": strategies.Replace(func(p *strategies.Path) strategies.Reader {
			return func(ctx context.Context, id int64) (strategies.Row, error) { return p.Database.Load(ctx, id+offset) }
		})}})
		if m := summary.Strategies[0].Metrics; w.failed != wantWrong || (m.Wrong == 50) != wantWrong || m.DBDemand != 50 || m.HitRatio.Known() {
			t.Errorf("at offset %d, failed is %v: %+v", offset, w.failed, m)
		}
	}
}
