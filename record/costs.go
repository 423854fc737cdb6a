package record

import (
	"slices"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

// costPaths are where a mitigation's cost usually shows.
var costPaths = []metric.Path{"success_ratio", "stale", "writes.p50_ms", "p99_ms", "db_demand", "db_queries", "redis_peak_bytes"}

// costs gives where the lead was surely worse than another, and then what its parts always cost.
func (j *judgement) costs() (costs []Message) {
	if j.lead.gravity() == doesHarm {
		return nil
	}
	_, contrasted := j.topic()
	paths := slices.Concat(j.run.focusPaths(), costPaths)
	for i, path := range paths {
		if slices.Contains(paths[:i], path) || path == "db_queries" && j.lead.Metrics.DBDemand.Known() {
			continue
		}
		costs = append(costs, j.costIn(path, []*contender{j.rival, contrasted, j.baseline}))
	}
	costs = slices.DeleteFunc(costs, Message.IsZero)
	prices := j.run.pricesOf(j.lead.Strategy)
	switch {
	case len(prices) == 1:
		costs = append(costs, message.New("verdict.price", "price", prices[0]))
	case len(prices) > 1:
		costs = append(costs, message.New("verdict.prices", "prices", message.Clauses(prices...)))
	case len(costs) == 0 && j.costsNothing():
		costs = append(costs, message.New("verdict.free"))
	}
	return costs
}

// costIn sets the lead against the first of the others that was better in a metric.
// In success, and in the scenario's focus, a gap that may be chance is told too, as such.
func (j *judgement) costIn(path metric.Path, others []*contender) Message {
	for _, other := range others {
		// One that was down, or that answered wrongly, is cheap only because it did not do the work.
		if other == nil || other.Metrics.down() || other.Metrics.Wrong > 0 {
			continue
		}
		shown := j.pair(other, j.lead, path)
		name, mine, theirs := shown.name, shown.theirs, shown.mine
		switch c := j.contrast(other, j.lead, path); {
		case !shown.better:
		case c.ahead(len(costPaths)):
			return message.New("verdict.cost", "metric", name, "mine", mine, "theirs", theirs, "other", byLabel(other))
		case c.mayBeAhead() && (path == "success_ratio" || slices.Contains(j.run.Focus, string(path))):
			return message.New("verdict.cost.likely", "metric", name, "mine", mine, "theirs", theirs, "other", byLabel(other))
		}
	}
	return Message{}
}

// costsNothing needs a working rival to compare with, and no figure that is worse, even by chance.
func (j *judgement) costsNothing() bool {
	if j.rival == nil || j.rival.Metrics.down() || len(j.winners) == 0 || j.lead.harmed() {
		return false
	}
	return !slices.ContainsFunc(costPaths, func(path metric.Path) bool {
		c := j.contrast(j.rival, j.lead, path)
		return c.gauge.matters(c.a, c.b)
	})
}
