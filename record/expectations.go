package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/expect"
	"github.com/cachelab/cachelab/internal/suggest"
)

// What can become of an expect line.
const (
	Held         = "held"
	Missed       = "missed"
	Skipped      = "skipped"      // it names a strategy that was deselected
	Inconclusive = "inconclusive" // it names a strategy with no valid trial
)

// Expectation is an expect line, judged.
type Expectation struct {
	Line   string `json:"line"`
	Status string `json:"status"`
	Detail string `json:"detail"` // the figures that it compared
}

// Names are those that a scenario's expect lines may use.
type Names struct {
	Strategies, Streams, Windows []string
}

// reference is a parsed strategy[.reads | .traffic.NAME | .windows.NAME].metric.
type reference struct {
	strategy, scope, name, metric string
}

func (n Names) resolve(path string) (reference, error) {
	steps := strings.Split(path, ".")
	ref := reference{strategy: steps[0], metric: steps[len(steps)-1]}
	named := map[string][]string{"traffic": n.Streams, "windows": n.Windows}
	_, takesName := named[steps[min(1, len(steps)-1)]]
	switch {
	case !slices.Contains(n.Strategies, ref.strategy):
		return ref, suggest.Unknown("strategy", ref.strategy, n.Strategies)
	case len(steps) == 2, len(steps) == 3 && steps[1] == "reads":
	case len(steps) == 4 && takesName:
		if !slices.Contains(named[steps[1]], steps[2]) {
			return ref, fmt.Errorf("in %s: %w", steps[1], suggest.Unknown("name", steps[2], named[steps[1]]))
		}
		ref.name = steps[2]
	default:
		return ref, fmt.Errorf("%s must be strategy.metric, with reads, traffic.NAME or windows.NAME between them if you like", path)
	}
	if len(steps) > 2 {
		ref.scope = steps[1]
	}
	if !slices.Contains(MetricNames(), ref.metric) {
		return ref, suggest.Unknown("metric", ref.metric, MetricNames())
	}
	return ref, nil
}

// CheckExpectation says what is wrong with a line, before there is anything to judge.
func (n Names) CheckExpectation(text string) error {
	line, err := expect.Parse(text)
	if err != nil {
		return err
	}
	samples := expect.Values{}
	for _, path := range line.Paths {
		ref, err := n.resolve(path)
		if err != nil {
			return err
		}
		if samples[path] = 1.0; ref.metric == recoveryMetric {
			samples[path] = string(Unharmed)
		}
	}
	for _, word := range line.Words {
		if !slices.Contains(recoveries, Recovery(word)) {
			return suggest.Unknown("recovery", word, []string{string(Unharmed), string(Recovered), string(Recovering), string(Collapsed)})
		}
	}
	_, err = line.Holds(samples)
	return err
}

func (r *Run) expectations(standings []Standing) []Expectation {
	names := Names{Streams: r.Streams}
	for _, s := range standings {
		names.Strategies = append(names.Strategies, s.Name)
	}
	for _, w := range r.Windows {
		names.Windows = append(names.Windows, w.Name)
	}
	judged := []Expectation{}
	for _, text := range r.Expect {
		status, detail := names.judge(text, standings)
		judged = append(judged, Expectation{text, status, detail})
	}
	for _, text := range r.Skipped {
		judged = append(judged, Expectation{text, Skipped, "it names a strategy that was not run"})
	}
	return judged
}

func (n Names) judge(text string, standings []Standing) (status, detail string) {
	line, err := expect.Parse(text)
	if err != nil {
		return Missed, err.Error()
	}
	values, known := expect.Values{}, true
	var shown []string
	for _, path := range line.Paths {
		ref, err := n.resolve(path)
		if err != nil {
			return Missed, err.Error()
		}
		standing := standings[slices.Index(n.Strategies, ref.strategy)]
		if standing.ValidTrials == 0 {
			return Inconclusive, ref.strategy + " has no valid trial"
		}
		m := standing.within(ref)
		text := string(m.Recovery)
		if values[path] = text; ref.metric != recoveryMetric {
			values[path], text = float64(m.number(ref.metric)), m.number(ref.metric).exact()
		}
		if text == "" {
			text, known = "unknown", false
		}
		shown = append(shown, path+" = "+text)
	}
	// An unknown figure proves nothing, even where the line would hold without it.
	if holds, err := line.Holds(values); err != nil {
		return Missed, err.Error()
	} else if holds && known {
		return Held, strings.Join(shown, ", ")
	}
	return Missed, strings.Join(shown, ", ")
}

func (s Scopes) within(ref reference) Metrics {
	switch ref.scope {
	case "reads":
		return s.Reads
	case "traffic":
		return s.Traffic[ref.name]
	case "windows":
		return s.Windows[ref.name]
	}
	return s.Metrics
}
