// Package search plays a scenario many times with a setting varied: over a
// grid for a sweep, or closing in on an edge for a limit. The record says what
// the points mean; this package decides only which to play next.
package search

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

const (
	maxValues = 32
	maxPoints = 256
)

// Source gives the scenario with some further overrides.
type Source func(extra ...scenarios.Override) (*scenarios.Scenario, error)

// Plan is a search that has been checked, and not yet played.
type Plan struct {
	Folder
	source Source
	base   *scenarios.Scenario
	unit   string // in which a limit writes its values
	shard  Shard
	pinned []scenarios.Override // the scale of every point, in place of auto
}

func newPlan(kind string, source Source) (*Plan, error) {
	base, err := source(scenarios.Override{Path: "expect", Value: "[]"})
	if err != nil {
		return nil, err
	}
	p := &Plan{source: source, base: base, shard: Shard{1, 1}, Folder: Folder{&record.Search{
		Format: record.Format, Kind: kind, Scenario: base.Name, Title: base.Title, Overrides: base.Changes(),
		Scale: base.ScaleText(), Seed: base.Seed, Repeats: base.Repeats, Resolved: string(base.YAML()),
	}}}
	for _, strategy := range base.Strategies {
		p.Strategies = append(p.Strategies, strategy.Name)
	}
	return p, nil
}

// Sweep plans a grid from one or two lists such as path=v1,v2.
func Sweep(source Source, vary []string, shard Shard) (*Plan, error) {
	if len(vary) < 1 || len(vary) > 2 {
		return nil, errors.New("sweep needs --vary once or twice, as in --vary traffic.users.rate=500,1000,2000")
	}
	p, err := newPlan(record.KindSweep, source)
	if err != nil {
		return nil, err
	}
	p.shard = shard
	for _, text := range vary {
		axis, err := sweepAxis(text)
		if err == nil && len(p.Axes) > 0 && p.Axes[0].Path == axis.Path {
			err = errors.New("this setting is varied twice")
		}
		if err != nil {
			return nil, fmt.Errorf("--vary %.200s: %w", text, err)
		}
		p.Axes = append(p.Axes, axis)
	}
	if points := len(p.Grid()); points > maxPoints {
		return nil, fmt.Errorf("this sweep has %d points, and the limit is %d", points, maxPoints)
	}
	return p, p.check()
}

func sweepAxis(text string) (axis record.Axis, err error) {
	path, list, _ := strings.Cut(text, "=")
	if axis = axisOf(path); axis.Path == "" || strings.TrimSpace(list) == "" {
		return axis, errors.New("write path=v1,v2, as in traffic.users.rate=500,1000,2000")
	} else if strings.Contains(list, "..") {
		return axis, errors.New("a sweep takes a list of values; a range is for cachelab limit")
	}
	texts, err := splitValues(list)
	if err != nil {
		return axis, err
	} else if len(texts) < 2 || len(texts) > maxValues {
		return axis, fmt.Errorf("give from 2 to %d values", maxValues)
	}
	axis.Values, _ = measure(texts)
	for i, v := range axis.Values {
		if slices.ContainsFunc(axis.Values[:i], func(w record.Value) bool { return w.Text == v.Text || w.Number == v.Number }) {
			return axis, fmt.Errorf("%s is there twice", v.Text)
		}
	}
	slices.SortStableFunc(axis.Values, func(a, b record.Value) int { return cmp.Compare(a.Number, b.Number) })
	return axis, nil
}

var streamRate = regexp.MustCompile(`^traffic\.\w+\.rate$`)

func axisOf(path string) record.Axis {
	axis := record.Axis{Path: strings.TrimSpace(path)}
	if streamRate.MatchString(axis.Path) {
		axis.Unit = "requests/s"
	}
	return axis
}

// Limit plans a bisection from a range such as path=low..high. An empty goal
// is the SLO if the scenario has one, and otherwise recovery.
func Limit(source Source, vary, goal string, precision float64) (*Plan, error) {
	p, err := newPlan(record.KindLimit, source)
	if err != nil {
		return nil, err
	}
	hasSLO := p.base.SLO != scenarios.SLO{}
	switch p.Goal, p.Precision = goal, precision; {
	case goal == "" && hasSLO:
		p.Goal = record.GoalSLO
	case goal == "":
		p.Goal = record.GoalRecovery
	case goal == record.GoalSLO && !hasSLO:
		return nil, errors.New("--goal slo needs the scenario to have one; add it, as in --set slo.success=99%")
	case goal != record.GoalSLO && goal != record.GoalRecovery:
		return nil, fmt.Errorf("--goal is slo or recovery, not %.40q", goal)
	}

	path, span, _ := strings.Cut(vary, "=")
	low, high, _ := strings.Cut(span, "..")
	axis := axisOf(path)
	axis.Values, p.unit = measure([]string{strings.TrimSpace(low), strings.TrimSpace(high)})
	if ends := axis.Values; axis.Path == "" || !ends[0].Number.Known() {
		return nil, fmt.Errorf("--vary %.200s: write path=low..high with two numbers, times, shares or sizes, as in traffic.users.rate=500..4000", vary)
	} else if ends[0].Number >= ends[1].Number {
		return nil, fmt.Errorf("--vary %.200s: the low end must be below the high one", vary)
	} else if axis.Path == "seed" {
		return nil, errors.New("a seed has no edge; sweep it, or use --repeats")
	}
	p.Axes = []record.Axis{axis}
	if err := p.check(); err != nil {
		return nil, err
	}
	p.Axes[0].Step = p.finestStep()
	return p, nil
}

// finestStep asks the scenario, since some settings take only whole numbers, or multiples
// of 100 ms, and at a scale of 1/10 only every tenth connection makes a difference.
func (p *Plan) finestStep() record.Number {
	low, high := float64(p.Axes[0].Values[0].Number), float64(p.Axes[0].Values[1].Number)
	var steps []float64
	for power := -6; low+math.Pow10(power) < high; power++ {
		steps = append(steps, math.Pow10(power), math.Pow10(power)/cmp.Or(p.base.Scale, 1))
	}
	slices.Sort(steps)
	first, _ := p.met(p.Axes[0].Values[:1]) // it has been checked
	for _, step := range steps {
		if next, err := p.met([]record.Value{valueOf(low+step, p.unit)}); err == nil && low+step < high && !slices.Equal(next, first) {
			return tidy(step)
		}
	}
	return tidy(high - low)
}

// met gives what each strategy meets at a point, as text.
func (p *Plan) met(values []record.Value) (texts []string, _ error) {
	s, err := p.asWrittenAt(values)
	if err != nil {
		return nil, err
	} else if !slices.EqualFunc(s.Strategies, p.Strategies, func(s scenarios.Strategy, name string) bool { return s.Name == name }) {
		return nil, errors.New("--vary may change a strategy, but not which strategies there are")
	}
	for i := range s.Strategies {
		met, err := s.For(i)
		if err != nil {
			return nil, err
		}
		met.Strategies = met.Strategies[i : i+1]
		texts = append(texts, string(met.YAML()))
	}
	return texts, nil
}

// asWrittenAt gives the scenario with a point's values. Its expect lines are for other values, so they are dropped.
func (p *Plan) asWrittenAt(values []record.Value, extra ...scenarios.Override) (*scenarios.Scenario, error) {
	overrides := append([]scenarios.Override{{Path: "expect", Value: "[]"}}, p.pinned...)
	for i, value := range values {
		overrides = append(overrides, scenarios.Override{Path: p.Axes[i].Path, Value: value.Text})
	}
	s, err := p.source(append(overrides, extra...)...)
	if refusal, ok := errors.AsType[*scenarios.Error](err); ok {
		for _, axis := range p.Axes {
			refusal.Source = strings.Replace(refusal.Source, "--set "+axis.Path+"=", "--vary "+axis.Path+"=", 1)
		}
	}
	return s, err
}

// check loads every point, so that a mistake in the last costs no time. It also finds the
// strategies that a setting does not reach, whose flat lines would otherwise pass for a finding.
func (p *Plan) check() error {
	if err := p.pinScale(); err != nil {
		return err
	}
	type line struct {
		axis     int
		strategy string
		other    string // the value on the other axis
	}
	first, reached := map[line]string{}, map[line]bool{}
	for _, values := range p.Grid() {
		met, err := p.met(values)
		if err != nil {
			return err
		}
		for i, strategy := range p.Strategies {
			for axis := range p.Axes {
				at := line{axis: axis, strategy: strategy}
				if len(values) == 2 {
					at.other = values[1-axis].Text
				}
				if first[at] == "" {
					first[at] = met[i]
				} else if first[at] != met[i] {
					reached[line{axis: axis, strategy: strategy}] = true
				}
			}
		}
	}
	for i := range p.Axes {
		axis := &p.Axes[i]
		axis.Unreached = slices.DeleteFunc(slices.Clone(p.Strategies), func(name string) bool { return reached[line{axis: i, strategy: name}] })
		if len(axis.Unreached) == len(p.Strategies) {
			return fmt.Errorf("varying %s changes nothing for these strategies; --strategy may leave out the one that it is for, and a strategy's own set wins over --vary", axis.Path)
		}
	}
	return nil
}
