package strategies

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"
)

// Admission lets traffic back into an emptied cache a little at a time.
//
// The problem: when Redis comes back empty, every read becomes a database query at once.
// The mechanism: from the moment that Redis is found empty, a growing share of the keys may be
// queried, from none to all within Over. Misses of the other keys are rejected, so the cache
// refills at a steady rate of keys / Over.
// The price: requests are rejected for the whole of Over, for hot keys as well as cold ones. If
// keys / Over is above the database's capacity, the database collapses anyway.
type Admission struct {
	Over time.Duration `yaml:"over" range:"100ms..1h"`
}

var errNotAdmitted = fmt.Errorf("%w: not yet admitted to a cold cache", ErrShed)

// Check implements Checker.
func (Admission) Check(env Env) error {
	if env.covered().batched() {
		return errors.New("it admits keys one by one, and load: batch asks for many in one query; " +
			"use rate_limit, or confine it to a keyspace that is read with load: each")
	}
	return nil
}

// Install implements Layer.
func (a Admission) Install(p *Path) {
	var emptied atomic.Pointer[time.Time]
	p.onEmptied(func(at time.Time) { emptied.Store(&at) })
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		// Multiples of the golden ratio spread any run of ids evenly over 0 to 1.
		_, turn := math.Modf(float64(req.ID%(1<<32)) * math.Phi)
		if since := emptied.Load(); since != nil && time.Since(*since).Seconds() < turn*a.Over.Seconds() {
			return Answer{}, errNotAdmitted
		}
		return next(ctx, req)
	}
}
