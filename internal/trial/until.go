package trial

import (
	"time"

	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/record"
)

// recoveryWatch follows the buckets of a trial with until: recovered, and says when it may end.
// The record judges the last seconds. The watch makes sure that nothing is still to come.
type recoveryWatch struct {
	*plan.Ending
	// idleSince gives the time at which the last fault or action was over. It is false until then.
	idleSince func() (time.Duration, bool)

	played     time.Duration
	last       []record.Bucket // record.Settling of them
	calmSince  time.Duration   // the last outage, promotion or change
	following  map[int]bool    // by node, whether it was last seen as a replica
	promotions int
}

func newRecoveryWatch(ending *plan.Ending, idleSince func() (time.Duration, bool)) *recoveryWatch {
	return &recoveryWatch{Ending: ending, idleSince: idleSince, calmSince: ending.LastChange, following: map[int]bool{}}
}

// mayEnd takes the next bucket.
func (w *recoveryWatch) mayEnd(bucket record.Bucket) bool {
	const kept = int(record.Settling / record.BucketWidth)
	w.played += record.BucketWidth
	w.last = append(w.last[max(0, len(w.last)+1-kept):], bucket)
	w.notePromotions(bucket)
	// The record tells health by whole seconds.
	if w.played%time.Second != 0 || len(w.last) < kept {
		return false
	}
	healthy, steady := w.Strategy.Settled(w.last, w.SLO)
	if !healthy {
		w.calmSince = max(w.calmSince, w.played-record.Settling+time.Second)
		return false
	}
	idleSince, idle := w.idleSince()
	calmFor := w.played - max(w.calmSince, idleSince)
	failingOver := w.promotions < w.Promotions && w.played < w.PromotedBy
	return steady && idle && !failingOver && calmFor >= w.Cycle+record.Settling && w.played >= w.LastWindow
}

func (w *recoveryWatch) notePromotions(bucket record.Bucket) {
	for node, sample := range bucket.Nodes {
		if sample == nil || sample.Role == record.Loading {
			continue
		}
		if sample.Role == record.Master && w.following[node] {
			w.promotions++
			w.calmSince = max(w.calmSince, w.played)
		}
		w.following[node] = sample.Role != record.Master
	}
}

// endOnRecovery calls end once, when the trial has recovered. It does nothing for a plan with no early end.
func (t *trial) endOnRecovery(end func()) {
	ending := t.plan.Ending()
	if ending == nil {
		return
	}
	watch, observe, ended := newRecoveryWatch(ending, t.nemesis.IdleSince), t.observe, false
	t.observe = func(bucket record.Bucket) {
		observe(bucket)
		if !ended && watch.mayEnd(bucket) {
			ended = true
			end()
		}
	}
}
