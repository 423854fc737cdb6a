package checker

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/record"
)

// Trace collects the steps of one write, those that follow its acknowledgement too.
type Trace struct {
	Instance int

	mu    sync.Mutex
	steps []record.Step
}

// maxSteps bounds a write that polls for a lock. Its latest steps are the ones that tell.
const maxSteps = 8

type traceKey struct{}

// WithTrace has the steps that are taken under a context go to a trace.
func WithTrace(ctx context.Context, t *Trace) context.Context {
	return context.WithValue(ctx, traceKey{}, t)
}

// TraceOf is nil for a context that belongs to no write.
func TraceOf(ctx context.Context) *Trace {
	t, _ := ctx.Value(traceKey{}).(*Trace)
	return t
}

// Add notes a step.
func (t *Trace) Add(step record.Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.steps) == maxSteps {
		t.steps = slices.Delete(t.steps, 1, 2)
	}
	step.Instance = new(t.Instance)
	t.steps = append(t.steps, step)
}

func (t *Trace) taken() []record.Step {
	if t == nil {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.steps)
}

type anomaly struct {
	record.Anomaly
	writes []*Trace
}

// firstFew is how many anomalies of each outcome get a timeline.
const firstFew = 3

// keepAnomaly passes over further reads of a copy that already has a timeline.
func (l *Ledger) keepAnomaly(outcome record.Outcome, read Read, answer Answer, h *history, cause ack) {
	var kept int
	for _, a := range l.anomalies {
		if a.Outcome == outcome.String() {
			if kept++; kept == firstFew || a.ID == read.ID && a.Version == answer.Version {
				return
			}
		}
	}
	steps := []record.Step{
		{At: read.Began, Kind: record.ReadBegan, Instance: &read.Instance, Version: read.floor},
		{At: answer.At, Kind: record.ReadAnswered, Instance: &read.Instance, Version: answer.Version},
	}
	steps = slices.Concat(answer.Origin, steps)
	// Besides the write that outdated the copy: the one that set the floor, and the delete behind a false "not found".
	var writes []*Trace
	for _, a := range h.acks {
		if a.version == cause.version || a.version == read.floor || answer.Absent && a.version == h.lastAbsent {
			writes = append(writes, a.steps)
		}
	}
	l.anomalies = append(l.anomalies, anomaly{record.Anomaly{
		Outcome: outcome.String(), ID: read.ID, At: read.Began, Floor: read.floor,
		AnswerID: answer.ID, Version: answer.Version, Absent: answer.Absent, Source: answer.Source, Steps: steps,
	}, writes})
}

// Anomalies gives the first few stale and wrong answers, with their timelines.
func (l *Ledger) Anomalies() (all []record.Anomaly) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, a := range l.anomalies {
		for _, write := range slices.Backward(a.writes) {
			a.Steps = slices.Concat(write.taken(), a.Steps)
		}
		slices.SortStableFunc(a.Steps, func(x, y record.Step) int { return cmp.Compare(x.At, y.At) })
		a.Keyspace = l.keyspaceOf(a.ID).Name
		if rowid.Keyspace(a.AnswerID) == rowid.Keyspace(a.ID) {
			a.AnswerID = rowid.Row(a.AnswerID)
		}
		a.ID = rowid.Row(a.ID)
		all = append(all, a.Anomaly)
	}
	return all
}
