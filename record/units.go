package record

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

// A scenario in production's numbers is run at a smaller size. Its metrics stay as measured, for programs
// and for the rule that ranks them. What people read is multiplied back up, and says so.

// Magnification is what counts and rates are multiplied by for people. Zero leaves them as measured.
type Magnification float64

// Magnification is zero unless the run was shrunk, and is in production's numbers or chose its own scale.
func (r *Run) Magnification() Magnification {
	if !r.inProductionsNumbers() || r.Scale.factor() >= 1 {
		return 0
	}
	return Magnification(1 / r.Scale.factor())
}

func (r *Run) inProductionsNumbers() bool { return len(r.Reads) > 0 || r.Scale != nil && r.Scale.Auto }

// ScaleNote marks figures as scaled. It is nothing if they are as measured.
func (r *Run) ScaleNote() Message {
	if r.Magnification() == 0 {
		return Message{}
	}
	return message.New("units.scaled", "scale", r.Scale.Text)
}

// Times gives a count or a rate in production's units.
func (by Magnification) Times(n Number) Number {
	if by == 0 {
		return n
	}
	return n * Number(by)
}

func (by Magnification) of(path metric.Path, n Number) Number {
	if !path.GrowsWithTraffic() {
		return n
	}
	return by.Times(n)
}

// Metrics multiplies those that grow with the traffic.
func (by Magnification) Metrics(m Metrics) Metrics {
	if by == 0 {
		return m
	}
	for name, value := range m.numbers {
		*value = by.of(metric.Path(name), *value)
	}
	return m
}

// Points is Metrics for a series.
func (by Magnification) Points(points []Point) []Point {
	points = slices.Clone(points)
	for i, p := range points {
		points[i] = Point{p.Start, p.Width, by.Metrics(p.Metrics), by.Metrics(p.Writes), by.Times(p.Work)}
	}
	return points
}

func (by Magnification) scopes(s Scopes) Scopes {
	each := func(parts map[string]Metrics) map[string]Metrics {
		parts = maps.Clone(parts)
		for name, m := range parts {
			parts[name] = by.Metrics(m)
		}
		return parts
	}
	return Scopes{by.Metrics(s.Metrics), by.Metrics(s.Reads), by.Metrics(s.Writes), each(s.Traffic), each(s.Windows), each(s.Keyspaces)}
}

func (by Magnification) spreads(spreads map[string]Spread) map[string]Spread {
	spreads = maps.Clone(spreads)
	for name, s := range spreads {
		path := metric.Path(name)
		spreads[name] = Spread{by.of(path, s.Min), by.of(path, s.Max), by.of(path, s.Low), by.of(path, s.High)}
	}
	return spreads
}

// Magnified is a copy with the figures that people are shown.
func (s *Summary) Magnified() *Summary {
	shown := *s
	shown.Strategies = slices.Clone(s.Strategies)
	for i := range shown.Strategies {
		standing := &shown.Strategies[i]
		by := standing.Magnification
		standing.Scopes, standing.Spread, standing.Magnification = by.scopes(standing.Scopes), by.spreads(standing.Spread), 0
		standing.Trials = slices.Clone(standing.Trials)
		for n, trial := range standing.Trials {
			standing.Trials[n].Scopes = by.scopes(trial.Scopes)
		}
	}
	return &shown
}

// Magnified is a copy with the figures that people are shown. Each point may have had its own scale.
func (s *SearchSummary) Magnified() *SearchSummary {
	shown := *s
	shown.Points = slices.Clone(s.Points)
	for i := range shown.Points {
		r := &shown.Points[i]
		by := r.Magnification
		r.Metrics, r.Spread, r.Magnification = by.Metrics(r.Metrics), by.spreads(r.Spread), 0
	}
	return &shown
}

// ScaleNote marks the figures of Magnified as scaled. It is nothing if they are as measured.
func (s *SearchSummary) ScaleNote() Message {
	if !slices.ContainsFunc(s.Points, func(r Reading) bool { return r.Magnification > 0 }) {
		return Message{}
	}
	return message.New("units.search")
}

// written gives a figure of the strategy with its unit.
func (c *contender) written(path metric.Path, n Number) Message {
	return path.Format(float64(c.Magnification.of(path, n)))
}

// count writes a number of requests or keys.
func (c *contender) count(n Number) string { return human.Number(c.Magnification.Times(n)) }

// asWritten gives a strategy the capacity and the fleet of production, for the words that describe it.
func (r *Run) asWritten(s Strategy) Strategy {
	if r.Magnification() == 0 {
		return s
	}
	s.Capacity = float64(r.Magnification().Times(Number(s.Capacity)))
	if s.System != nil {
		system := *s.System
		system.Instances = r.Scale.unscaled("app.instances", system.Instances)
		system.Workers = r.Scale.unscaled("app.workers", system.Workers)
		system.Backlog = r.Scale.unscaled("app.backlog", system.Backlog)
		system.Connections = r.Scale.unscaled("app.connections", system.Connections)
		s.System = &system
	}
	return s
}

// unscaled is the value that a setting had before it was shrunk to the one that ran.
func (s *Scale) unscaled(path string, ran int) int {
	for _, setting := range s.Settings {
		written, err := strconv.Atoi(strings.ReplaceAll(setting.Written, ",", ""))
		if err == nil && setting.Path == path && setting.Run == human.Number(float64(ran)) {
			return written
		}
	}
	return ran
}

// assumedOfScale says what a smaller size could not test.
func (r *Run) assumedOfScale(all []*contender) (assumed []Message) {
	switch {
	case r.Scale == nil:
		return nil
	case r.Magnification() > 0:
		assumed = append(assumed, message.New("units.untested.redis", "scale", r.Scale.Text))
	case r.Scale.factor() < 1:
		assumed = append(assumed, message.New("verdict.assume.scale", "scale", r.Scale.Text))
	}
	for _, untested := range r.Scale.Untested {
		assumed = append(assumed, r.Messages.Find(untested))
	}
	if r.Scale.factor() < 1 {
		assumed = append(assumed, assumedOfSmallPools(all)...)
	}
	return assumed
}
