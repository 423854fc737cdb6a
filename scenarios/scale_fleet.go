package scenarios

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/strategies"
)

// sizesFleet says whether shrinkFleet sees to a setting.
func sizesFleet(path string, f field) bool {
	return strings.HasPrefix(path, "app.") || f.tag.Get("scale") == "exact" || f.tag.Get("scale") == "shared"
}

// shrinkFleet takes instances away, so that each that is left has the traffic, the workers and the pools
// of a real one. Where the instances do not divide, each stands for a little more or less than one.
func (s *Scenario) shrinkFleet(strategy int) {
	app, written := &s.App, s.App.Instances
	exact := float64(written) * s.Scale
	// Two are kept, since much that goes wrong needs one instance not to know what another does.
	s.resize("app.instances", &app.Instances, exact, min(max(int(math.Round(exact)), min(written, 2)), maxInstances))
	for _, fault := range s.Faults {
		if fault.Target == faults.Instance && fault.Index != nil && *fault.Index < written {
			*fault.Index %= app.Instances
		}
	}

	share := exact / float64(app.Instances)
	byShare := func(path string, value *int, least int) {
		if value != nil && *value > 0 {
			exact := float64(*value) * share
			s.resize(path, value, exact, max(int(math.Round(exact)), min(*value, least)))
		}
	}
	byShare("app.workers", &app.Workers, 1)
	byShare("app.backlog", app.Backlog, 1)
	byShare("app.redis_connections", &app.RedisConnections, fewConnections)
	s.shrinkPools(&s.Strategies[strategy])
}

// shrinkPools rounds them up, and notes the surplus. The lab paces the queries, so that adds no capacity.
func (s *Scenario) shrinkPools(strategy *Strategy) {
	app, d := &s.App, &s.Database
	writtenAll, writtenEach := d.Connections, cmp.Or(app.Connections, d.Connections)
	exact, pools := float64(writtenAll)*s.Scale, float64(app.Pools())
	least := float64(min(writtenAll, max(fewConnections, app.Instances)))
	each := int(math.Ceil(max(exact, least)/pools - 1e-9))
	if app.Connections > 0 {
		s.resize("app.connections", &app.Connections, exact/pools, each)
	}
	s.resize("database.connections", &d.Connections, exact, each*app.Pools())
	d.PoolSurplus = max(0, 1-exact/float64(d.Connections))

	if d.Cores > 0 {
		d.limitByCores() // and the capacity is yet to shrink
		exact := float64(d.Cores) * s.Scale
		s.resize("database.cores", &d.Cores, exact, max(int(math.Ceil(exact-1e-9)), min(d.Cores, fewConnections)))
	}

	// What a guard admits, and what an action makes of a pool, keep their proportion to the pools.
	prefix := "strategies." + strategy.Name + "."
	for _, layer := range slices.Concat(strategy.Use, strategy.Later()) {
		if layer != nil {
			kind, _ := strategies.KindOf(layer)
			factor := float64(d.Connections) / float64(writtenAll)
			s.resizeTagged(prefix+"use."+kind.Name, layerParameters(layer), factor, app.Instances)
		}
	}
	for i := range strategy.Actions {
		action := &strategy.Actions[i]
		factor := float64(each) / float64(writtenEach)
		s.resizeTagged(prefix+"actions."+cmp.Or(action.Name, action.Kind().Name), stepParameters(action), factor, 1)
	}
}

func (s *Scenario) resizeTagged(path string, fields []field, factor float64, least int) {
	for _, f := range fields {
		if value, isCount := f.value.Addr().Interface().(*int); isCount && *value > 0 && sizesFleet(path, f) {
			exact := float64(*value) * factor
			s.resize(path+"."+f.key, value, exact, max(int(math.Round(exact)), least))
		}
	}
}

func (s *Scenario) resize(path string, value *int, exact float64, run int) {
	if run != *value {
		s.noteScaled(path, float64(*value), exact, float64(run))
	}
	*value = run
}
