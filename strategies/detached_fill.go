package strategies

import (
	"context"
	"errors"
	"time"
)

// DetachedFill lets a query fill the cache after its caller has timed out.
//
// The problem: under overload, every query finishes just after its caller's deadline and its result
// is thrown away. The database is fully busy while the cache stays empty.
// The mechanism: once a query has a connection, it runs with its own context and its own Timeout.
// The price: callers still fail until the cache has refilled, and each waits out its timeout first.
// If the wait for a connection is detached too, the queue fills with repeated queries for the same
// few keys, whose callers left long ago.
type DetachedFill struct {
	// Queue is whose deadline ends the wait for a connection: the caller's, or the query's own.
	Queue   string        `yaml:"queue" oneof:"caller detached"`
	Timeout time.Duration `yaml:"timeout" range:"1ms..1m"`
}

// Install implements Layer.
func (d DetachedFill) Install(p *Path) {
	type result struct {
		Answer
		err error
	}
	next := p.Read
	p.Read = func(caller context.Context, req Request) (Answer, error) {
		ctx, done := p.detach(caller, d.Timeout)
		if d.Queue == "caller" {
			ctx = context.WithValue(ctx, queuesFor{}, caller)
		}
		loaded := make(chan result, 1)
		go func() {
			defer done()
			answer, err := next(ctx, req)
			loaded <- result{answer, err}
		}()
		select {
		case r := <-loaded:
			return r.Answer, r.err
		case <-caller.Done():
			return Answer{}, caller.Err()
		}
	}
}

// queuesFor holds the context of the caller whose deadline ends a detached query's wait for its turn.
type queuesFor struct{}

// Queueing gives the context under which a query waits for its turn.
// A Database uses it to wait for a connection.
func Queueing(ctx context.Context) (context.Context, context.CancelFunc) {
	if caller, ok := ctx.Value(queuesFor{}).(context.Context); ok {
		if deadline, ok := caller.Deadline(); ok {
			return context.WithDeadline(ctx, deadline)
		}
	}
	return ctx, func() {}
}

// callerOf gives the context that ended a query. That is the caller's context if the caller's
// deadline ended the wait for a connection, and otherwise the query's own.
func callerOf(ctx context.Context, cause error) context.Context {
	caller, detached := ctx.Value(queuesFor{}).(context.Context)
	if !detached || !errors.Is(cause, context.DeadlineExceeded) {
		return ctx
	}
	if deadline, ok := caller.Deadline(); !ok || time.Now().Before(deadline) {
		return ctx
	}
	<-caller.Done() // its timer may not have fired yet
	return caller
}
