package strategies

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"
)

// The pairs come from the catalog, so a new layer joins them as soon as it is listed there.
func TestEveryPairOfLayersIsRefusedOrWorks(t *testing.T) {
	t.Parallel()
	for i, first := range Kinds() {
		t.Run(first.Name, func(t *testing.T) {
			t.Parallel()
			if !slices.ContainsFunc(Kinds(), func(other Kind) bool { return fit(first, other) }) {
				t.Fatal("no layer fits it, so no pair tests it")
			}
			on := servers(t)
			for _, second := range Kinds()[:i+1] {
				t.Run(second.Name, func(t *testing.T) {
					layers := []Layer{forPairs(first), forPairs(second)}
					if fit(first, second) != fit(second, first) {
						t.Fatal("Fits depends on their order")
					}
					if !fit(first, second) {
						if _, err := Build(t.Context(), Env{}, layers); err == nil {
							t.Error("Fits refuses them, but Build does not")
						}
						return
					}
					p := pair{rig: newRig(t, on, layers...), names: []string{first.Name, second.Name}}
					p.batches = takesBatches(layers[0]) && takesBatches(layers[1])
					p.checkReads()
					p.checkWrites()
					p.checkDatabase()
				})
			}
		})
	}
}

func fit(a, b Kind) bool { return Fits(forPairs(a), []Layer{forPairs(b)}) == nil }

// takesBatches asks the layer itself, as a scenario would.
func takesBatches(layer Layer) bool {
	checker, checks := layer.(Checker)
	if !checks {
		return true
	}
	env := Env{Instances: 2, Connections: 10, Capacity: 1000, TTL: time.Hour, Keyspaces: []Keyspace{{Rows: rigRows}}}
	alone := checker.Check(env)
	env.Keyspaces[0].Batched = true
	return fmt.Sprint(checker.Check(env)) == fmt.Sprint(alone)
}

// forPairs is a layer with its defaults, but for a local cache, which must hear of writes and not just expire.
func forPairs(kind Kind) Layer {
	layer := kind.New()
	if local, ok := layer.(*LocalCache); ok {
		local.Invalidation, local.TTL = "pubsub", time.Hour
	}
	return layer
}

// pair is a rig whose instances have two layers.
type pair struct {
	*rig
	names   []string
	batches bool // the first instance reads its rows as a batch
}

func (p pair) has(names ...string) bool {
	return slices.ContainsFunc(p.names, func(name string) bool { return slices.Contains(names, name) })
}

const (
	unchangedID = 2
	newID       = rigRows + 1
	malformedID = 2_000_000
)

// checkReads has both instances miss at once, and then find the rows cached.
func (p pair) checkReads() {
	rows := []Row{rowAt(1, 1), rowAt(unchangedID, 1), rowAt(newID, absent), rowAt(malformedID, absent)}
	var instances sync.WaitGroup
	for _, m := range []*member{p.a, p.b} {
		instances.Go(func() { p.wantRows("at first", m, rows...) })
	}
	instances.Wait()

	loads := p.db.loads.Load()
	p.wantRows("once cached", p.a, rows[:2]...)
	p.wantRows("once cached", p.b, rows[:2]...)
	if p.has("no_cache") && !p.has("local_cache") {
		loads += 4
	}
	p.want("loads after reading the rows again", p.db.loads.Load(), loads)
}

// checkWrites makes each kind of change to a row that both instances have read, and reads it on both.
func (p pair) checkWrites() {
	for _, step := range []struct {
		writer *member
		op     Op
		after  Row
	}{
		{p.a, Update, rowAt(1, 2)},
		{p.b, Delete, rowAt(1, absent)},
		{p.a, Insert, rowAt(1, 4)},
		{p.b, Insert, rowAt(newID, 1)},
	} {
		step.writer.write(step.after.ID, step.op)
		what := fmt.Sprintf("after %+v", Change{step.after.ID, step.op})
		want := []Row{step.after, rowAt(unchangedID, 1)}
		for _, m := range []*member{p.a, p.b} {
			// These learn of a write by a message, after it is acknowledged. All others must show it at once.
			if p.has("cdc") || m != step.writer && p.has("local_cache", "bloom", "cuckoo") {
				p.eventually("the rows "+what, func() bool { return slices.Equal(p.readLike(m, want), want) })
			} else {
				p.wantRows(what, m, want...)
			}
		}
	}
}

// checkDatabase wants every acknowledged write stored once the instances have shut down.
func (p pair) checkDatabase() {
	for _, m := range []*member{p.a, p.b} {
		if err := m.Shutdown(p.Context()); err != nil {
			p.Error(err)
		}
	}
	p.want("the changed row's version in the database", p.db.row(1).Version, 4)
	p.want("the new row's version in the database", p.db.row(newID).Version, 1)
}

func (p pair) wantRows(when string, m *member, want ...Row) {
	p.Helper()
	if got := p.readLike(m, want); !slices.Equal(got, want) {
		p.Errorf("%s, instance %d read %+v, want %+v", when, m.Instance, got, want)
	}
}

// readLike reads the ids of some rows in one request, so that pipeline and fan_out take part.
func (p pair) readLike(m *member, rows []Row) (got []Row) {
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	defer cancel()
	var requests []Request
	for _, row := range rows {
		requests = append(requests, Request{ID: row.ID})
		if p.batches && m == p.a {
			requests[len(requests)-1].Batch = 1
		}
	}
	answers, err := m.ReadMany(ctx, requests)
	if err != nil {
		p.Errorf("instance %d: %v", m.Instance, err)
	}
	for _, answer := range answers {
		if answer.Absent {
			answer.Row = rowAt(answer.ID, absent) // a filter does not know the version of a delete
		}
		got = append(got, answer.Row)
	}
	return got
}
