package app

import (
	"context"
	"errors"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// Balancer sends each request to an instance, and has the checker judge what comes back.
// It knows at once which instances are up.
type Balancer struct {
	instances []Instance
	checker   *checker.Checker
}

// NewBalancer makes the engine's target.
func NewBalancer(instances []Instance, judge *checker.Checker) *Balancer {
	return &Balancer{instances: instances, checker: judge}
}

// backend is a process that is up, and the number of its instance.
type backend struct {
	Process
	number int
}

// route goes by the arrival's own random draw, so that all strategies split the traffic alike.
func (b *Balancer) route(draw uint32) (_ backend, up bool) {
	size := uint32(len(b.instances))
	usual := int(draw % size)
	if process := b.instances[usual].Running(); process != nil {
		return backend{process, usual}, true
	}
	var others []backend
	for number, instance := range b.instances {
		if process := instance.Running(); process != nil {
			others = append(others, backend{process, number})
		}
	}
	if len(others) == 0 {
		return backend{}, false
	}
	return others[draw/size%uint32(len(others))], true
}

// Serve implements engine.Target.
func (b *Balancer) Serve(ctx context.Context, arrival workloads.Arrival) engine.Result {
	to, up := b.route(arrival.Route)
	if !up {
		return engine.Result{Outcome: record.Failed}
	}
	journey.Of(ctx).Reach(to.number)
	switch {
	case len(arrival.More) > 0:
		return b.readMany(ctx, to, append([]int64{arrival.ID}, arrival.More...), arrival.Batches)
	case arrival.Op == workloads.Read:
		return b.read(ctx, to, arrival.ID)
	}
	return b.write(ctx, to, arrival)
}

func (b *Balancer) read(ctx context.Context, to backend, id int64) engine.Result {
	read := b.checker.BeginRead(id, to.number)
	reply, err := to.Read(ctx, id)
	if err != nil {
		return unanswered(ctx, err)
	}
	result := b.checker.EndRead(ctx, read, &reply)
	result.NoteRow(id, result.Outcome)
	return result
}

// readMany gives a request the worst outcome of its rows. It is a hit if they all are.
func (b *Balancer) readMany(ctx context.Context, to backend, ids []int64, batches []int) engine.Result {
	reads := make([]checker.Read, len(ids))
	for i, id := range ids {
		reads[i] = b.checker.BeginRead(id, to.number)
	}
	replies, err := to.ReadMany(ctx, ids, batches)
	if err != nil {
		return unanswered(ctx, err)
	}
	worst := engine.Result{Hit: true}
	for i := range replies {
		row := b.checker.EndRead(ctx, reads[i], &replies[i])
		worst.NoteRow(ids[i], row.Outcome)
		worst.Outcome = max(worst.Outcome, row.Outcome)
		worst.Staleness = max(worst.Staleness, row.Staleness)
		worst.Hit = worst.Hit && row.Hit
		worst.Expired = worst.Expired || row.Expired
		worst.Unchecked = worst.Unchecked || row.Unchecked
		worst.NewEpisode = worst.NewEpisode || row.NewEpisode
	}
	return worst
}

// write acknowledges only what its caller hears of.
func (b *Balancer) write(ctx context.Context, to backend, arrival workloads.Arrival) engine.Result {
	trace := b.checker.BeginWrite(to.number)
	stored, err := to.Write(checker.WithTrace(ctx, trace), arrival.ID, arrival.Op == workloads.Delete)
	if err != nil || !checker.InTime(ctx) {
		b.checker.AbandonWrite()
		return unanswered(ctx, err)
	}
	b.checker.Acknowledge(trace, stored)
	return engine.Result{Outcome: record.OK}
}

func unanswered(ctx context.Context, err error) engine.Result {
	if errors.Is(err, ErrTooMany) {
		return engine.Result{Outcome: record.Dropped}
	}
	if errors.Is(err, strategies.ErrShed) && checker.InTime(ctx) {
		return engine.Result{Outcome: record.Shed}
	}
	return engine.Result{Outcome: record.Failed}
}
