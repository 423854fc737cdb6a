package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/cachelab/cachelab/faults"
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
	for _, caveat := range []func(shrunk) message.Message{shrunk.pacing, shrunk.longerQueries, shrunk.pools, shrunk.workers, shrunk.struckInstance} {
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

// isPaced says whether the lab holds queries back, since the connections alone would do more than the capacity.
func (p *Plan) isPaced() bool {
	d := p.Scenario.Database
	power := d.Capacity() * d.MeanQueryTime().Seconds()
	return p.App == Fleet && power > 0 && power < float64(min(d.Connections, cmp.Or(d.Cores, d.Connections)))-1e-6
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

func flatteredLayers(variants []shrunk) message.Message {
	var names []string
	var run, full int
	for _, v := range variants {
		for _, layer := range slices.Concat(v.strategy.Use, v.strategy.Later()) {
			kind, _ := strategies.KindOf(layer)
			if v.hasFewerInstances() && strategies.WorksPerInstance(layer) && !slices.Contains(names, kind.Name) {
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
