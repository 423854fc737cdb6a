package fleet

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/scenarios"
)

// pacer holds a server to a capacity that is below what its connections could do. A statement that has
// a connection waits here, first come, first served, until the server would have had time for it. So it takes
// its usual time while the server has room, and longer when it has none, however small the scale makes the server.
type pacer struct {
	server db.Slowed
	pace   atomic.Pointer[pace] // nil while nothing is held back
	turn   chan struct{}

	// The last statement that was admitted: when its share of the server began, and what it cost.
	began        time.Time
	usual, extra time.Duration
}

type pace struct {
	power float64       // seconds of connection time in each second
	burst time.Duration // how far ahead of that the statements may run
}

func newPacer(server db.Slowed) *pacer { return &pacer{server: server, turn: make(chan struct{}, 1)} }

// PowerOf is the seconds of connection time that a database has in each second.
func PowerOf(d scenarios.Database) float64 { return d.Capacity() * d.MeanQueryTime().Seconds() }

// NeedsPacing says whether a database's connections and cores would do more than its capacity.
func NeedsPacing(d scenarios.Database) bool {
	atOnce := min(d.Connections, cmp.Or(d.Cores, d.Connections))
	return PowerOf(d) > 0 && PowerOf(d) < float64(atOnce)-1e-6
}

// holdTo stops the pacing if the settings need none, as zero ones do.
func (p *pacer) holdTo(d scenarios.Database) {
	if !NeedsPacing(d) {
		p.pace.Store(nil)
		return
	}
	const fewAtOnce = 4
	power := PowerOf(d)
	p.pace.Store(&pace{power: power, burst: time.Duration(float64(d.MeanQueryTime()) * max(fewAtOnce, power) / power)})
}

// admit returns when the statement may run, or the context has ended. A fault that slows the reads makes each cost more.
func (p *pacer) admit(ctx context.Context, usual time.Duration, isRead bool) {
	if p.pace.Load() == nil {
		return
	}
	arrived := time.Now()
	p.turn <- struct{}{}
	defer func() { <-p.turn }()

	for pace := p.pace.Load(); pace != nil && ctx.Err() == nil; pace = p.pace.Load() {
		// A slowdown that has ended is not paid off at the scaled server's pace.
		slowdown := max(0, p.server.Slowdown())
		free := p.began.Add(time.Duration(float64(p.usual+min(p.extra, slowdown)) / pace.power))
		if wait := time.Until(free) - pace.burst; wait > 0 && !p.began.IsZero() {
			const lookAgain = 20 * time.Millisecond
			time.Sleep(min(wait, lookAgain))
			continue
		}
		// It counts from its arrival, and not from now, so that a timer which fires late costs no capacity.
		p.began, p.usual, p.extra = later(free, arrived), usual, 0
		if isRead {
			p.extra = slowdown
		}
		return
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
