package search

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// Shard is one part of a sweep.
type Shard struct{ Index, Count int }

// ParseShard reads "i/n". Shard 0 is shard n, so jobs may count from 0 or from 1.
func ParseShard(text string) (Shard, error) {
	index, count, _ := strings.Cut(text, "/")
	i, indexErr := strconv.Atoi(strings.TrimSpace(index))
	n, countErr := strconv.Atoi(strings.TrimSpace(count))
	if indexErr != nil || countErr != nil || n < 1 || i < 0 || i > n {
		return Shard{}, fmt.Errorf("--shard %.40s: write i/n, with i from 1 to n or from 0 to n-1, as in 2/4", text)
	}
	return Shard{i, n}, nil
}

func (s Shard) has(point int) bool { return (point+1)%s.Count == s.Index%s.Count }

// Step is the next point to play.
type Step struct {
	Scenario *scenarios.Scenario
	Label    string
	// Trials and PlayTime are what is left, with this step. For a limit they are a guess.
	Trials   int
	PlayTime time.Duration

	name   string
	values []record.Value
}

// next returns nil when there is nothing left for this process to play.
func (p *Plan) next() (*Step, error) {
	if p.Kind == record.KindLimit {
		return p.nextProbe()
	}
	var step *Step
	grid := p.Grid()
	for i, values := range grid {
		name := fmt.Sprintf("%03d", i+1)
		if !p.shard.has(i) || p.has(name) {
			continue
		}
		s, err := p.at(values)
		if err != nil {
			return nil, err
		}
		if step == nil {
			step = &Step{Scenario: s, Label: fmt.Sprintf("point %d/%d (%s)", i+1, len(grid), texts(values)), name: name, values: values}
		}
		step.expect(s, s.Repeats*len(s.Strategies))
	}
	return step, nil
}

func (s *Step) expect(scenario *scenarios.Scenario, trials int) {
	s.Trials, s.PlayTime = s.Trials+trials, s.PlayTime+time.Duration(trials)*scenario.Duration
}

func texts(values []record.Value) string {
	var all []string
	for _, v := range values {
		all = append(all, v.Text)
	}
	return strings.Join(all, ", ")
}

func (p *Plan) nextProbe() (step *Step, err error) {
	for _, strategy := range p.Strategies {
		edge := p.Edge(strategy)
		if len(edge.Next) == 0 {
			continue
		}
		played := slices.DeleteFunc(slices.Clone(p.Probes), func(probe *record.Probe) bool { _, has := probe.Standing(strategy); return !has })
		if step == nil {
			if step, err = p.probe(strategy, edge.Next[0], played); err != nil {
				return nil, err
			}
		}
		step.expect(step.Scenario, p.Repeats*p.probesLeft(edge, len(played)))
	}
	return step, nil
}

func (p *Plan) probe(strategy string, gap record.Gap, played []*record.Probe) (*Step, error) {
	value := gap.From
	if gap.From.Number != gap.To.Number {
		value = valueOf(between(gap, float64(p.Axes[0].Step)), p.unit)
	}
	before := slices.DeleteFunc(slices.Clone(played), func(probe *record.Probe) bool { return probe.Values[0].Number != value.Number })
	step := &Step{Label: "at " + value.Text, values: []record.Value{value}}
	if len(before) > 0 {
		step.Label += " again"
	}
	// A user may have removed a damaged point.
	for n := len(played) + 1; step.name == "" || p.has(step.name); n++ {
		step.name = fmt.Sprintf("%s.%02d", strategy, n)
	}
	seed := scenarios.Override{Path: "seed", Value: fmt.Sprint(p.Seed + int64(len(before)*p.Repeats))}
	s, err := p.at(step.values, seed)
	if err == nil {
		step.Scenario, err = s.Select([]string{strategy})
	}
	return step, err
}

// probesLeft assumes an edge that is sharp, and inside the range.
func (p *Plan) probesLeft(edge record.Edge, played int) int {
	const checks = 2
	gap, ends := edge.Next[0], max(0, 2-played)
	if ends > 0 {
		gap = record.Gap{From: p.Axes[0].Values[0], To: p.Axes[0].Values[1]}
	} else if gap.From.Number == gap.To.Number {
		return len(edge.Next)
	}
	width, middle := math.Abs(float64(gap.To.Number-gap.From.Number)), between(gap, float64(p.Axes[0].Step))
	return ends + max(1, int(math.Ceil(math.Log2(width/(max(middle, width/4)*p.Precision))))) + checks
}
