package search

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// The points of a search can be compared only if nothing differs but the setting that is varied.
// Left to itself, each would choose its own scale, and take the capacity to be at its own mix of queries.

// pinScale gives every point the scale that auto takes for the heaviest.
func (p *Plan) pinScale() error {
	if !p.base.ScaleIsAuto() || p.varies("scale") {
		return nil
	}
	var heaviest *scenarios.Scenario
	for _, values := range p.Grid() {
		s, err := p.asWrittenAt(values)
		if err != nil {
			return err
		}
		if heaviest == nil || cmp.Or(s.Scale, 1) < cmp.Or(heaviest.Scale, 1) {
			heaviest = s
		}
	}
	p.pinned = []scenarios.Override{{Path: "scale", Value: cmp.Or(heaviest.ScaleText(), "1")}}
	if heaviest.ShrinkFleet {
		p.pinned = append(p.pinned, scenarios.Override{Path: "shrink_fleet", Value: "true"})
	}
	base, err := p.asWrittenAt(nil)
	if err != nil {
		return err
	}
	p.base, p.Scale, p.Resolved = base, base.ScaleText(), string(base.YAML())
	return nil
}

// at gives the scenario to play at a point. A capacity is in queries of the scenario's own mix, so
// where the point has another, it is restated in those: the database can do as much work as before.
func (p *Plan) at(values []record.Value, extra ...scenarios.Override) (*scenarios.Scenario, error) {
	s, err := p.asWrittenAt(values, extra...)
	if err != nil {
		return nil, err
	}
	restated, err := p.restateCapacity(s)
	if err != nil || len(restated) == 0 {
		return s, err
	}
	return p.asWrittenAt(values, slices.Concat(extra, restated)...)
}

func (p *Plan) restateCapacity(point *scenarios.Scenario) (overrides []scenarios.Override, _ error) {
	if !p.base.InProductionNumbers() {
		return nil, nil
	}
	usual, err := p.base.AtFullSize(0)
	if err != nil {
		return nil, err
	}
	for i, strategy := range point.Strategies {
		full, err := point.AtFullSize(i)
		if err != nil {
			return nil, err
		}
		const slight = 0.005
		factor := float64(usual.Database.MeanQueryTime()) / float64(full.Database.MeanQueryTime())
		if full.Database.MaxQPS == 0 || factor == 0 || math.Abs(factor-1) < slight {
			continue
		}
		override := scenarios.Override{Path: "database.capacity", Value: strconv.FormatFloat(factor*full.Database.MaxQPS, 'f', 1, 64)}
		if full.Database.MaxQPS != point.Database.MaxQPS {
			override.Path = "strategies." + strategy.Name + ".set." + override.Path
		}
		if !slices.Contains(overrides, override) {
			overrides = append(overrides, override)
		}
	}
	return overrides, nil
}

func (p *Plan) varies(path string) bool {
	return slices.ContainsFunc(p.Axes, func(axis record.Axis) bool { return axis.Path == path })
}
