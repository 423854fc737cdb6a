package harness

import (
	"context"
	"errors"
	"time"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// This file takes a request through an instance, and holds the result to the ledger.

// heard says whether the caller is still there to hear from this instance.
func (l *life) heard(ctx context.Context) bool {
	return l.over.Err() == nil && inTime(ctx)
}

func (l *life) read(ctx context.Context, id int64) engine.Result {
	t := l.trial
	read := t.ledger.Begin(id, l.instance.number, t.recorder.Now())
	answer, err := l.path.Read(ctx, strategies.Request{ID: id})
	if err != nil {
		return l.unanswered(ctx, err)
	}
	return l.judge(ctx, read, answer)
}

// readMany gives a request the worst outcome of its rows. It is a hit if they all are.
func (l *life) readMany(ctx context.Context, ids []int64) engine.Result {
	t := l.trial
	reads, requests := make([]checker.Read, len(ids)), make([]strategies.Request, len(ids))
	for i, id := range ids {
		reads[i], requests[i] = t.ledger.Begin(id, l.instance.number, t.recorder.Now()), strategies.Request{ID: id}
	}
	answers, err := l.path.ReadMany(ctx, requests)
	if err != nil {
		return l.unanswered(ctx, err)
	}
	worst := engine.Result{Hit: true}
	for i, answer := range answers {
		r := l.judge(ctx, reads[i], answer)
		worst = engine.Result{Outcome: max(worst.Outcome, r.Outcome), Hit: worst.Hit && r.Hit, Expired: worst.Expired || r.Expired, Staleness: max(worst.Staleness, r.Staleness)}
	}
	return worst
}

func (l *life) unanswered(ctx context.Context, err error) engine.Result {
	if errors.Is(err, strategies.ErrShed) && l.heard(ctx) {
		return engine.Result{Outcome: record.Shed}
	}
	return engine.Result{Outcome: record.Failed}
}

func (l *life) judge(ctx context.Context, read checker.Read, answer strategies.Answer) engine.Result {
	t := l.trial
	cached := answer.Source == strategies.FromRedis || answer.Source == strategies.FromLocalCache
	result := engine.Result{
		Outcome: record.Failed, Hit: cached && !answer.AfterFailure,
		// Redis keeps a key through the millisecond of its expiry.
		Expired: cached && t.recorder.Zero().Add(read.Began).Sub(answer.Expires) > 2*time.Millisecond,
	}
	switch {
	case !l.heard(ctx):
	case t.ledger.Right(read, copyOf(answer.Row)):
		result.Outcome = record.OK
	default:
		result.Outcome, result.Staleness = t.ledger.Judge(read, checker.Answer{
			Copy: copyOf(answer.Row), At: t.recorder.Now(), Source: sourceNames[answer.Source], Origin: origin(answer.Entry, t.recorder.Zero()),
		})
	}
	return result
}

// write acknowledges only what its caller hears of. Any other write may or may not have landed.
func (l *life) write(ctx context.Context, arrival workloads.Arrival) record.Outcome {
	t := l.trial
	change := strategies.Change{ID: arrival.ID, Op: strategies.Insert}
	if arrival.Op == workloads.Delete {
		change.Op = strategies.Delete
	} else if t.ledger.SurelyExists(arrival.ID) {
		change.Op = strategies.Update
	}
	trace := &checker.Trace{Instance: l.instance.number}
	trace.Add(record.Step{At: t.recorder.Now(), Kind: record.WriteBegan})

	stored, err := l.path.Write(checker.WithTrace(ctx, trace), change)
	t.lastWrite.Store(int64(t.recorder.Now()))
	switch {
	case !l.heard(ctx):
		return record.Failed
	case errors.Is(err, strategies.ErrShed):
		return record.Shed
	case err != nil:
		return record.Failed
	}
	now := t.recorder.Now()
	trace.Add(record.Step{At: now, Kind: record.WriteAcknowledged, Version: stored.Version, Absent: stored.Absent})
	t.ledger.Acknowledge(change.ID, stored.Version, now, trace)
	return record.OK
}

// ownSource is where the user's service or code found an answer, which the lab cannot tell.
const ownSource = "own"

var sourceNames = [...]string{
	strategies.FromDatabase: "database", strategies.FromOtherLoad: "other_load",
	strategies.FromRedis: "redis", strategies.FromLocalCache: "local_cache", strategies.FromFilter: "filter", strategies.FromReader: ownSource,
}

func copyOf(row strategies.Row) checker.Copy {
	return checker.Copy{ID: row.ID, Version: row.Version, Absent: row.Absent}
}

// origin reads how a copy came to be from the times that it carries.
func origin(e strategies.Entry, zero time.Time) []record.Step {
	step := record.Step{At: e.Filled.Sub(zero), Kind: record.LoadEnded, Version: e.Version, Absent: e.Absent}
	switch {
	case e.Filled.IsZero():
		return nil
	case e.Written:
		step.Kind = record.CopyWritten
	case step.At <= 0:
		step.At, step.Kind = 0, record.CopyWarmed
	default:
		return []record.Step{{At: step.At - e.RebuildTime, Kind: record.LoadBegan}, step}
	}
	return []record.Step{step}
}
