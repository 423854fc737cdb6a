// Package metric knows what each metric is called, what its unit is, and which way is better.
package metric

import (
	"math"
	"strings"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
)

// Unit is what a metric is measured in.
type Unit int

// The units.
const (
	Count Unit = iota
	Share      // from 0 to 1
	Rate       // a second
	Times
	Millis
	Seconds
	Bytes
)

// Direction says which way is better.
type Direction int

// The directions.
const (
	Neither Direction = iota
	Lower
	Higher
)

// Kind is what is known of a metric.
type Kind struct {
	Unit   Unit
	Better Direction
}

// Path is a metric of a whole trial, or of a part of it, as in "p99_ms",
// "writes.p50_ms", "traffic.users.hit_ratio", "keyspaces.price.db_demand" or "windows.end.stale".
type Path string

// Split gives the scope and the name of its stream, keyspace or window, which may both be empty, and the metric.
func (p Path) Split() (scope, name, metric string) {
	steps := strings.Split(string(p), ".")
	if len(steps) > 1 {
		scope = steps[0]
	}
	if len(steps) > 2 {
		name = steps[1]
	}
	return scope, name, steps[len(steps)-1]
}

// Metric is the path without its scope.
func (p Path) Metric() string {
	_, _, metric := p.Split()
	return metric
}

// Kind describes the path's metric.
func (p Path) Kind() Kind { return kinds[p.Metric()] }

// AddsUp says whether a trial's figure is the sum of those of its steps.
func (p Path) AddsUp() bool {
	unit := p.Kind().Unit
	amount := unit == Count || unit == Bytes || unit == Seconds
	return amount && !strings.Contains(p.Metric(), "peak") && !strings.HasPrefix(p.Metric(), "workers_")
}

// Name is what people call the path's metric, without its scope.
func (p Path) Name() message.Message { return message.New("metric." + p.Metric()) }

// Format writes a figure of the path's metric, with its unit.
func (p Path) Format(figure float64) message.Message {
	n := human.Number(figure)
	switch unit := p.Kind().Unit; {
	case math.IsNaN(figure):
		return message.Literal(n)
	case math.IsInf(figure, 1):
		return message.New("unit.never")
	case unit == Share:
		return message.Literal(human.Percent(figure))
	case unit == Bytes:
		return message.Literal(human.Bytes(figure))
	case unit == Rate:
		return message.New("unit.rate", "n", n)
	case unit == Times:
		return message.New("unit.times", "n", n)
	case unit == Millis:
		return message.New("unit.millis", "n", n)
	case unit == Seconds:
		return message.New("unit.seconds", "n", n)
	}
	return message.Literal(n)
}
