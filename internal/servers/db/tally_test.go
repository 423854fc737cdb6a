package db

import (
	"context"
	"errors"
	"testing"
)

func TestTallyKeepsTheCountAcrossCrashes(t *testing.T) {
	var tally Tally
	crash := func(reads int64, countErr, killErr error) {
		t.Helper()
		count := func(context.Context) (int64, error) { return reads, countErr }
		kill := func(context.Context) error { return killErr }
		if err := tally.Crash(t.Context(), count, kill); !errors.Is(err, killErr) {
			t.Fatalf("Crash gave %v, want %v", err, killErr)
		}
	}
	want := func(when string, count ReadCount) {
		t.Helper()
		if got := tally.Total(1); got != count {
			t.Errorf("%s: %+v, want %+v", when, got, count)
		}
	}

	crash(10, nil, nil)
	want("not enabled", ReadCount{Reads: 1})

	tally.Enable(true)
	tally.BeginRead()
	crash(10, nil, nil)
	tally.EndRead()
	crash(20, nil, nil)
	want("two crashes", ReadCount{Reads: 31, Unseen: 1})

	crash(0, errors.New("not running"), errors.New("already down"))
	want("a kill that failed", ReadCount{Reads: 31, Unseen: 1})

	crash(0, errors.New("frozen"), nil)
	want("a count that failed", ReadCount{Reads: 31, Unseen: 1, Lost: true})

	tally.Reset()
	want("reset", ReadCount{Reads: 1})
}
