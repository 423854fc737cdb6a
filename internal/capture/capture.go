// Package capture turns recorded cache traffic into a scenario and a trace. It
// streams, and of a key it keeps only a hash, in memory, until the import ends.
package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/cachelab/cachelab/record"
)

// The files of an import.
const (
	ScenarioFile = "scenario.yaml"
	ReplayFile   = "replay.yaml"
	traceFile    = "traffic.trace"
)

// Options are what a capture may not tell of itself.
type Options struct {
	Format    string  // empty: by its first lines
	KeyColumn string  // of a CSV file; empty: by the usual names
	Rate      float64 // for a capture with no times; zero: assumedRate
	SkipFills bool
}

const assumedRate = 1000

// Findings is what an import measured.
type Findings struct {
	Format string `json:"format"`
	Reads  int64  `json:"reads"`
	Writes int64  `json:"writes"`
	Keys   int64  `json:"keys"`
	// Skipped counts lines, and Skips gives them by reason, commonest first.
	Skipped int64  `json:"skipped"`
	Skips   []Skip `json:"skips"`
	// LikelyFills counts the stores that came soon after a read of their key.
	LikelyFills  int64 `json:"likely_fills"`
	Reordered    int64 `json:"reordered"`     // requests that were earlier than the one before
	Timed        bool  `json:"timed"`         // else the rate is not measured
	ReadsAssumed bool  `json:"reads_assumed"` // it has no column of operations
	FillsKept    bool  `json:"-"`

	Seconds    float64 `json:"duration_s"`
	Rate       float64 `json:"rate"`
	WriteShare float64 `json:"write_share"`
	Skew       float64 `json:"skew"`
	ValueSize  int64   `json:"value_size"` // the mean; zero if it shows none
	TTLSeconds int64   `json:"ttl_s"`      // the commonest; zero if it shows none

	period time.Duration
}

// Skip is one reason for leaving lines out.
type Skip struct {
	Reason    string `json:"reason"`
	Lines     int64  `json:"lines"`
	FirstLine int64  `json:"first_line"`
}

// Import reads a capture and fills dir, which must be new or empty. After an error it is as it was.
func Import(ctx context.Context, input io.Reader, dir string, options Options) (_ *Findings, err error) {
	entries, absent := os.ReadDir(dir)
	if len(entries) > 0 {
		return nil, fmt.Errorf("folder %s is not empty, and an import never overwrites anything", dir)
	} else if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, fmt.Errorf("folder %s %w: %w", dir, record.ErrUnwritable, err)
	}
	defer func() {
		if err == nil {
			return
		}
		for _, name := range []string{ScenarioFile, ReplayFile, traceFile} {
			_ = os.Remove(filepath.Join(dir, name))
		}
		if absent != nil {
			_ = os.Remove(dir)
		}
	}()

	// Ids go by popularity, which is known only at the end, so the requests wait in a file with no name.
	spool, err := os.CreateTemp(dir, "spool-")
	if err != nil {
		return nil, err
	}
	defer spool.Close()
	t := newTally(spool, options)
	if err := cmp.Or(os.Remove(spool.Name()), t.readAll(ctx, input)); err != nil {
		return nil, err
	}
	found, ids, err := t.conclude()
	if err != nil {
		return nil, err
	}
	trace, err := os.Create(filepath.Join(dir, traceFile))
	if err != nil {
		return nil, err
	}
	return found, errors.Join(t.writeTrace(trace, found.period, ids), trace.Close(), found.writeScenarios(dir), ctx.Err())
}
