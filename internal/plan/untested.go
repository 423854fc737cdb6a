package plan

import (
	"fmt"
	"math"
	"slices"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/app/fleet"
	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// Untested says what shrinking the fleet has changed, besides the size. It is empty if the fleet was not shrunk.
func (r *Run) Untested() (all []message.Message) {
	if r.Scenario.ScaleText() == "" || !r.Scenario.InProductionNumbers() {
		return nil
	}
	var variants []shrunk
	for i, p := range r.Plans {
		if full, err := r.Scenario.AtFullSize(i); err == nil { // it was built on the way to the plan
			variants = append(variants, shrunk{Plan: p, full: full, scale: r.Scenario.Scale})
		}
	}
	// Strategies may differ in their figures, but one sentence of each kind is enough of a warning.
	caveats := []func(shrunk) message.Message{
		shrunk.tooSmall, shrunk.pacing, shrunk.longerQueries, shrunk.pools, shrunk.guard, shrunk.workers, shrunk.struckInstance,
	}
	for _, caveat := range caveats {
		if i := slices.IndexFunc(variants, func(v shrunk) bool { return !caveat(v).IsZero() }); i >= 0 {
			all = append(all, caveat(variants[i]))
		}
	}
	if flattered := flatteredLayers(variants); !flattered.IsZero() {
		all = append(all, flattered)
	}
	return all
}

// shrunk is a plan beside the system that it stands for.
type shrunk struct {
	*Plan
	full  *scenarios.Scenario
	scale float64
}

// differs allows for rounding that is too slight to mention.
func differs(run, exact float64) bool { return math.Abs(run-exact) > 0.05*exact }

// isPaced says whether the lab holds queries back.
func (p *Plan) isPaced() bool { return p.App == Fleet && fleet.NeedsPacing(p.Scenario.Database) }

// tooSmall is for a scale at which even the fewest connections are a queue longer than the timeout.
func (v shrunk) tooSmall() message.Message {
	run, full, timeout := v.Scenario.Database, v.full.Database, v.Scenario.App.Timeout.Seconds()
	drains := func(d scenarios.Database) float64 { return float64(d.Connections) / d.Capacity() }
	if run.Capacity() == 0 || drains(run) < timeout || drains(full) >= timeout || !differs(drains(run), drains(full)) {
		return message.Message{}
	}
	enough := max(timeout/2, drains(full))
	divisor := max(1, math.Floor(enough/drains(run)/v.scale))
	return message.New("untested.too_small", "scale", fmt.Sprintf("1/%.0f", divisor))
}

func (v shrunk) pacing() message.Message {
	if !v.isPaced() {
		return message.Message{}
	}
	return message.New("untested.paced")
}

func (v shrunk) longerQueries() message.Message {
	run, full := v.Scenario.Database.QueryTime, v.full.Database.QueryTime
	if run == full {
		return message.Message{}
	}
	return message.New("untested.lengthened", "run", run, "full", full)
}

func (v shrunk) pools() message.Message {
	run, full := v.Scenario.Database, v.full.Database
	if run.Capacity() == 0 || !differs(float64(run.Connections), float64(full.Connections)*v.scale) {
		return message.Message{}
	}
	drains := func(d scenarios.Database) message.Message {
		return message.New("unit.millis", "n", human.Number(1000*float64(d.Connections)/d.Capacity()))
	}
	return message.New("untested.pools", "run", drains(run), "full", drains(full))
}

// guard is for a limit that keeps a part of the database free in production, and is too coarse to do so at this scale.
func (v shrunk) guard() message.Message {
	position := slices.IndexFunc(v.full.Strategies, func(s scenarios.Strategy) bool { return s.Name == v.Name })
	written := slices.Concat(v.full.Strategies[position].Use, v.full.Strategies[position].Later())
	for i, layer := range slices.Concat(v.strategy.Use, v.strategy.Later()) {
		run, full := shareAdmitted(layer, v.Scenario.Database), shareAdmitted(written[i], v.full.Database)
		if differs(run, full) {
			kind, _ := strategies.KindOf(layer)
			return message.New("untested.guard", "layer", kind.Name, "run", human.Percent(run), "full", human.Percent(full))
		}
	}
	return message.Message{}
}

// shareAdmitted is how much of the database's capacity a layer's limit lets its loads take.
func shareAdmitted(layer strategies.Layer, d scenarios.Database) float64 {
	var limit int
	switch guard := strategies.Bare(layer).(type) {
	case *strategies.Bulkhead:
		limit = guard.Limit
	case *strategies.NewestFirst:
		limit = guard.Limit
	}
	if limit == 0 || d.Capacity() == 0 {
		return 1
	}
	return min(1, float64(limit)/fleet.PowerOf(d))
}

func (v shrunk) workers() message.Message {
	run := float64(v.Scenario.App.Workers * v.Scenario.App.Instances)
	exact := float64(v.full.App.Workers*v.full.App.Instances) * v.scale
	switch {
	case v.App != Fleet || !differs(run, exact):
		return message.Message{}
	case run > exact:
		return message.New("untested.workers.more", "run", human.Number(run), "exact", human.Number(exact))
	}
	return message.New("untested.workers.fewer", "run", human.Number(run), "exact", human.Number(exact))
}

func (v shrunk) hasFewerInstances() bool { return v.Scenario.App.Instances < v.full.App.Instances }

func (v shrunk) struckInstance() message.Message {
	struck := slices.ContainsFunc(v.Scenario.Faults, func(f faults.Fault) bool { return f.Target == faults.Instance })
	if !struck || !v.hasFewerInstances() {
		return message.Message{}
	}
	return message.New("untested.instance_fault", "run", v.Scenario.App.Instances, "full", v.full.App.Instances)
}

// worksPerInstance is true of a layer that helps by what one instance has seen, and so does better with few instances.
func worksPerInstance(layer strategies.Layer) bool {
	switch strategies.Bare(layer).(type) {
	case *strategies.Singleflight, *strategies.LocalCache, *strategies.Breaker, *strategies.RefreshAhead:
		return true
	}
	return false
}

func flatteredLayers(variants []shrunk) message.Message {
	var names []string
	var run, full int
	for _, v := range variants {
		for _, layer := range slices.Concat(v.strategy.Use, v.strategy.Later()) {
			kind, _ := strategies.KindOf(layer)
			if v.hasFewerInstances() && worksPerInstance(layer) && !slices.Contains(names, kind.Name) {
				names = append(names, kind.Name)
				run, full = v.Scenario.App.Instances, v.full.App.Instances
			}
		}
	}
	if len(names) == 0 {
		return message.Message{}
	}
	return message.New("untested.layers", "run", run, "full", full, "layers", message.And(message.Literals(names...)...))
}
