package strategies

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// AdaptiveLimit is a concurrency limit (a bulkhead) that tunes itself.
//
// The problem: a fixed limit is right only for the database that it was tuned on.
// The mechanism: as in TCP congestion control, raise the limit by one after each round of queries
// that finish within Latency, and cut it by a fifth after a round in which a query is slower or
// fails.
// The price: it finds the limit by exceeding it, so some queries always queue, and the limit rises
// slowly after an incident. If the database is slow for a reason other than queueing, the limit
// falls to one query for each instance.
type AdaptiveLimit struct {
	// Latency is the slowest query that counts as healthy. Zero means twice the query time.
	Latency time.Duration `yaml:"latency,omitempty" range:"1ms..10m"`
}

var errOverLimit = fmt.Errorf("%w: over the adaptive limit", ErrShed)

// Check implements Checker.
func (a AdaptiveLimit) Check(env Env) error {
	if a.Latency == 0 && env.covered().any(func(k Keyspace) bool { return k.QueryTime == 0 }) {
		return errors.New("needs a latency, since a query_time of 0s gives none to derive one from")
	}
	return nil
}

// Install implements Layer.
func (a AdaptiveLimit) Install(p *Path) {
	limit := &window{size: float64(p.share(p.Connections))}
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		began := time.Now()
		if !limit.enter() {
			return Answer{}, errOverLimit
		}
		answer, err := next(ctx, req)
		healthy := cmp.Or(a.Latency, 2*p.keyspaceOf(req.ID).QueryTime)
		limit.leave(began, err, time.Since(began) > healthy)
		return answer, err
	}
}

type window struct {
	mu       sync.Mutex
	size     float64
	inFlight int
	cut      time.Time
}

func (w *window) enter() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.inFlight >= int(w.size) {
		return false
	}
	w.inFlight++
	return true
}

func (w *window) leave(began time.Time, err error, slow bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case errors.Is(err, ErrShed): // another limiter's rejection says nothing about the database
	case err != nil || slow:
		// The last cut has already accounted for the queries that began before it.
		if began.After(w.cut) {
			w.size, w.cut = max(1, 0.8*w.size), time.Now()
		}
	case 2*float64(w.inFlight) >= w.size: // a limit that is not in use has proved nothing
		w.size += 1 / w.size
	}
	w.inFlight--
}
