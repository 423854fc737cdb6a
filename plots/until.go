package plots

import (
	"cmp"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// This file draws trials that ended early, under until: recovered.

var (
	unplayedShade = tint(muted, 0.09)
	stoppedLine   = solid(good, 1.2)
)

// upToLongest is the run with the duration of the longest trial that is drawn, where the time axes end.
func upToLongest(run *record.Run, summary *record.Summary) *record.Run {
	var longest time.Duration
	for _, standing := range summary.Strategies {
		if trial, played := standing.Typical(); played {
			longest = max(longest, cmp.Or(trial.Trial.Stopped, run.Duration))
		}
	}
	drawn := *run
	drawn.Duration = cmp.Or(longest, run.Duration)
	return &drawn
}

// stopped is when the row's trial ended early, or zero.
func (r row) stopped() time.Duration {
	if r.points == nil {
		return 0
	}
	return r.trial.Trial.Stopped
}

func (p panel) shadeUnplayed(r row) {
	if r.stopped() > 0 {
		fillRect(p.Canvas, rect(p.at(r.stopped()), p.Min.Y, p.Max.X, p.Max.Y), unplayedShade)
	}
}

func stoppedKeys(rows []row) []key {
	if !slices.ContainsFunc(rows, func(r row) bool { return r.stopped() > 0 }) {
		return nil
	}
	return []key{{label: message.New("until.chart.stopped"), line: stoppedLine, upright: true}}
}

// horizonNote says what time the figures beside the curves cover.
func horizonNote(length record.Length) message.Message {
	return message.New("until.chart.horizon", "cap", figureText("outage_s", length.CapSeconds))
}
