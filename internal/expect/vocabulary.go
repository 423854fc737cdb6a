package expect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/suggest"
)

// Vocabulary is the names that a scenario's lines may use.
type Vocabulary struct {
	Strategies, Streams, Windows, Metrics []string
	// WordMetric is the one metric whose value is a word, and Words are its values.
	WordMetric string
	Words      []string
}

// Reference is a parsed strategy[.reads | .writes | .traffic.NAME | .windows.NAME].metric.
type Reference struct {
	Strategy, Scope, Name, Metric string
}

// Resolve parses a path, and refuses one that names nothing.
func (v Vocabulary) Resolve(path string) (Reference, error) {
	steps := strings.Split(path, ".")
	ref := Reference{Strategy: steps[0], Metric: steps[len(steps)-1]}
	if len(steps) > 2 {
		ref.Scope = steps[1]
	}
	names, takesName := map[string][]string{"traffic": v.Streams, "windows": v.Windows}[ref.Scope]
	switch {
	case !slices.Contains(v.Strategies, ref.Strategy):
		return ref, suggest.Unknown("strategy", ref.Strategy, v.Strategies)
	case len(steps) == 2, len(steps) == 3 && (ref.Scope == "reads" || ref.Scope == "writes"):
	case len(steps) == 4 && takesName:
		if ref.Name = steps[2]; !slices.Contains(names, ref.Name) {
			return ref, fmt.Errorf("in %s: %w", ref.Scope, suggest.Unknown("name", ref.Name, names))
		}
	default:
		return ref, fmt.Errorf("%s must be strategy.metric, with reads, writes, traffic.NAME or windows.NAME between them if you like", path)
	}
	if !slices.Contains(v.Metrics, ref.Metric) {
		return ref, suggest.Unknown("metric", ref.Metric, v.Metrics)
	}
	return ref, nil
}

// Check says what is wrong with a line, before there is anything to judge.
func (v Vocabulary) Check(text string) error {
	line, err := Parse(text)
	if err != nil {
		return err
	}
	samples := Values{}
	for _, path := range line.Paths {
		ref, err := v.Resolve(path)
		if err != nil {
			return err
		}
		if samples[path] = 1.0; ref.Metric == v.WordMetric {
			samples[path] = ""
		}
	}
	for _, word := range line.Words {
		if !slices.Contains(v.Words, word) {
			return suggest.Unknown(v.WordMetric, word, v.Words)
		}
	}
	_, err = line.Holds(samples)
	return err
}
