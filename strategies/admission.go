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
// The problem: a Redis that returns empty turns every read into a query at once.
// The mechanism: from the moment that it is found empty, a growing share of the
// keys may be loaded, from none to all within Over. Misses of the rest are
// refused, so the database fills the cache at a steady keys / Over.
// The price: the refusals, which go on for all of Over and fall on hot keys as
// much as cold ones. If keys / Over is above the database's capacity, it collapses anyway.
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
