package web

import (
	"fmt"
	"math"
	"time"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/plots"
	"github.com/cachelab/cachelab/record"
)

// lane is one strategy's row of charts.
type lane struct {
	Name     string   `json:"name"`
	Label    string   `json:"label"` // its name, if the scenario gives none
	Color    string   `json:"color"`
	Control  bool     `json:"control"`
	Capacity float64  `json:"capacity"`
	Timeout  float64  `json:"timeout_ms"`
	Marks    []mark   `json:"marks"`
	Flaw     string   `json:"flaw"` // why its trial is not to be trusted
	Sample   *sampled `json:"sample"`

	strategy record.Strategy
	by       record.Magnification
	flaw     message.Message
}

func newLane(position int, s record.Strategy) lane {
	c := plots.Color(position)
	l := lane{
		Name: s.Name, Color: fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B), Control: s.Control,
		Capacity: s.Capacity, Timeout: float64(s.Timeout) / float64(time.Millisecond), Marks: []mark{}, strategy: s,
	}
	if s.Expiry > 0 {
		l.Marks = append(l.Marks, mark{At: s.Expiry.Seconds(), label: message.New("web.mark.expiry")})
	}
	return l
}

// describe gives the lane its strategy as the run recorded it, and the units in which to draw it.
func (l *lane) describe(s record.Strategy, by record.Magnification) {
	l.strategy, l.by, l.Capacity = s, by, float64(by.Times(record.Number(s.Capacity)))
}

// mark is a fault or an action.
type mark struct {
	At    float64 `json:"at"`
	Until float64 `json:"until"` // zero for a moment
	Label string  `json:"label"`

	label message.Message
}

// point is a step of a lane. It replaces any that the lane has from its time on, as after a second attempt.
type point struct {
	Lane      int           `json:"lane"`
	At        float64       `json:"at"`
	Width     float64       `json:"width"`
	Demand    record.Number `json:"demand"` // per second
	Completed record.Number `json:"completed"`
	Capacity  record.Number `json:"capacity"`
	Success   record.Number `json:"success"`
	Stale     record.Number `json:"stale"` // a share, and part of the success
	Shed      record.Number `json:"shed"`  // a share of the requests, as is the next
	Wrong     record.Number `json:"wrong"`
	Hits      record.Number `json:"hits"`
	P99       record.Number `json:"p99_ms"`
}

// point takes the metrics as measured.
func (l lane) point(position int, at, width time.Duration, m record.Metrics) point {
	m = l.by.Metrics(m)
	p := point{
		Lane: position, At: at.Seconds(), Width: width.Seconds(), Demand: m.DBPeakQPS, Completed: m.DBQueries / record.Number(width.Seconds()),
		Capacity: m.DBCapacityQPS, Success: m.SuccessRatio, Stale: m.Stale / m.Requests, Hits: m.HitRatio, P99: m.P99Millis,
		Shed: m.Shed / m.Requests, Wrong: m.Wrong / m.Requests,
	}
	if l.strategy.WeighsQueries() { // and counted queries have no place on that axis
		p.Demand, p.Completed = m.DBPeakLoad*m.DBCapacityQPS, record.Number(math.NaN())
	}
	return p
}

// noteFlaw keeps the first reason not to trust a trial, if there is one.
func (l *lane) noteFlaw(trial *record.Trial) {
	l.flaw = message.Message{}
	if flaws := trial.FlawMessages(); len(flaws) > 0 {
		l.flaw = flaws[0]
	}
}

func (l *lane) markEarlyEnd(trial *record.Trial) {
	if trial.Stopped > 0 {
		l.Marks = append(l.Marks, mark{At: trial.Stopped.Seconds(), label: message.New("until.mark")})
	}
}

// lanesIn returns copies, with their texts in a reader's language.
func lanesIn(lang language.Language, lanes []lane) []lane {
	said := make([]lane, len(lanes))
	for i, l := range lanes {
		said[i] = l
		said[i].Label, said[i].Flaw = l.strategy.Called().In(lang), l.flaw.In(lang)
		said[i].Marks = make([]mark, len(l.Marks))
		for j, m := range l.Marks {
			said[i].Marks[j] = mark{At: m.At, Until: m.Until, Label: m.label.In(lang)}
		}
	}
	return said
}
