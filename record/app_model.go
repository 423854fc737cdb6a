package record

import (
	"cmp"
	"math"
	"slices"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
)

// This file words what a verdict says of the app: its model, and what became of its workers.

// system is zero for a record that has none, whose app had the defaults.
func (s Strategy) system() System { return *cmp.Or(s.System, &System{}) }

// assumedApp names the app's model. A service is no model.
func assumedApp(s Strategy) Message {
	if !s.SeesDemand() {
		return Message{}
	}
	system := s.system()
	workers := message.New("verdict.assume.no_limit")
	if system.Workers > 0 {
		workers = message.New("verdict.assume.limit", "count", system.Workers)
	}
	if system.Finishes {
		return message.New("verdict.assume.app_finishes", "workers", workers, "time", span(s.Timeout))
	}
	return message.New("verdict.assume.app_cancels", "workers", workers, "time", span(s.Timeout))
}

// assumedOfBacklog is for an app that is down, and whose abandoned requests may be refilling the cache unseen.
func assumedOfBacklog(s Strategy, _ Metrics) Message {
	system := s.system()
	queueIsShort := system.Workers == 0 && system.PoolTimeout > 0
	if !system.Finishes || queueIsShort {
		return Message{}
	}
	return message.New("verdict.assume.long_enough")
}

func assumedPools(s Strategy) Message {
	if s.system().Connections == 0 {
		return Message{}
	}
	return message.New("verdict.assume.own_pools", "n", s.system().Connections)
}

func assumedRetries(s Strategy, _ Metrics) Message {
	if s.Own || s.system().Retries == 0 {
		return Message{}
	}
	return message.New("verdict.assume.retries", "count", s.system().Retries)
}

// assumedOfSmallPools warns that a scale can turn a collapse into a recovery, as docs/reference/method.md shows.
func assumedOfSmallPools(all []*contender) []Message {
	atRisk := func(c *contender) bool {
		return c.Metrics.DBSustainedLoad > 1 && !assumedOfLateQueries(c.Strategy, c.Metrics).IsZero()
	}
	if !slices.ContainsFunc(all, atRisk) {
		return nil
	}
	return []Message{message.New("verdict.assume.small_pool")}
}

// otherApps tells how the baseline's collapse went in a control with another model of the app.
func (j *judgement) otherApps(untold []*contender) (endings []Message) {
	usual := j.baseline.Strategy.system()
	for _, c := range untold {
		theirs := c.Strategy.system()
		differs := theirs.Finishes != usual.Finishes || theirs.Workers != usual.Workers
		if c.Control && differs && j.baseline.Metrics.down() && !c.Metrics.down() {
			endings = append(endings, c.ending(c.subject()))
		}
	}
	return endings
}

func assumedOfLateQueries(s Strategy, _ Metrics) Message {
	if s.Own || s.uses("detached_fill") || s.system().Finishes {
		return Message{}
	}
	return message.New("verdict.assume.no_late_fill")
}

// workersNeeded warns where the lack of a limit hid a crowd of requests that few real services have room for.
// It speaks of the lead if it can, since that is what a reader will ship.
func (r *Run) workersNeeded(all []*contender, lead *contender) []Message {
	const usualWorkers = 16 // of an instance
	for _, c := range slices.Concat([]*contender{lead}, all) {
		system := c.described.system()
		if system.Workers > 0 || system.Instances == 0 {
			continue
		}
		atFullSize := float64(c.Metrics.WorkersBusyPeak) / r.Scale.factor()
		if each := math.Ceil(atFullSize / float64(system.Instances)); each > usualWorkers {
			return []Message{message.New("verdict.assume.workers_needed", "who", byLabel(c), "n", human.Number(Number(each)))}
		}
	}
	return nil
}

func assumedOfDatabaseErrors(s Strategy, _ Metrics) Message {
	system := s.system()
	lasts := span(cmp.Or(system.ErrorTTL, system.TTL))
	switch system.OnDatabaseError {
	case "cache_not_found":
		return message.New("verdict.assume.caches_not_found", "time", lasts)
	case "cache_error":
		return message.New("verdict.assume.caches_error", "time", lasts)
	case "delete":
		return message.New("verdict.assume.deletes")
	}
	return Message{}
}

// outOfWorkers speaks when the backlog overflowed or grew long. A short one that failed nobody is an ordinary burst.
func (c *contender) outOfWorkers() Message {
	const nearlyFull = 0.8 // a peak is a mean over a bucket and over the instances
	const longQueue = 4    // requests for each worker
	m, system := c.Metrics, c.Strategy.system()
	limit, room := Number(c.Strategy.WorkerLimit()), Number(system.Instances*system.Backlog)
	// With no backlog to show full, a layer's rejections cannot be told from the backlog's.
	layerMayShed := c.Strategy.uses("bulkhead", "rate_limit", "adaptive_limit", "breaker") || len(c.Strategy.Actions) > 0
	switch {
	case limit == 0, room == 0 && m.Shed > 0 && layerMayShed:
		return Message{}
	case m.Shed > 0 && m.WorkersBusyPeak >= nearlyFull*limit && m.BacklogPeak >= nearlyFull*room:
		return message.New("verdict.backlog_full", "n", c.described.system().Backlog)
	case m.BacklogPeak > limit && m.Failed > 0, m.BacklogPeak > longQueue*limit:
		return message.New("verdict.out_of_workers", "queued", c.figure("backlog_peak"))
	}
	return Message{}
}

// queuedForDatabase sees an overload that the workers hide. A request in the backlog
// has asked the database for nothing yet, so demand stays at about the capacity.
func queuedForDatabase(m Metrics) bool {
	const saturated = 0.85
	return m.BacklogPeak >= 1 && m.DBSustainedLoad >= saturated
}

// saturation keeps a reader from adding workers where the database is the bottleneck.
func (c *contender) saturation() Message {
	// Where each worker has its own connection, more workers would bring more capacity.
	queriesAtOnce := math.Round(c.Strategy.Capacity * c.Strategy.usualQuery().Seconds())
	if c.outOfWorkers().IsZero() || !queuedForDatabase(c.Metrics) || float64(c.Strategy.WorkerLimit()) <= queriesAtOnce {
		return Message{}
	}
	return message.New("verdict.saturated")
}
