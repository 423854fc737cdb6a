package scenarios

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cachelab/cachelab/internal/expect"
	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/record"
)

// What a chart has room for.
const (
	maxFocus    = 3
	maxLabel    = 60 // characters
	maxQuestion = 200
)

// checkWords checks what a scenario says for people.
func (s *Scenario) checkWords(root *node) error {
	err := cmp.Or(checkLine(root.at("question"), "question", s.Question, maxQuestion), s.checkFocus(root))
	for i, strategy := range s.Strategies {
		at := root.at("strategies", i, "label")
		err = cmp.Or(err, checkLine(at, "label", strategy.Label, maxLabel))
		calledAlike := func(other Strategy) bool {
			return cmp.Or(other.Label, other.Name) == cmp.Or(strategy.Label, strategy.Name)
		}
		if slices.ContainsFunc(s.Strategies[:i], calledAlike) {
			err = cmp.Or(err, at.errorf("two strategies would both be shown as %.70q; change a label", cmp.Or(strategy.Label, strategy.Name)))
		}
	}
	for i, window := range s.Windows {
		err = cmp.Or(err, checkLine(root.at("windows", i, "label"), "label", window.Label, maxLabel))
	}
	return err
}

func checkLine(at place, key, text string, most int) error {
	switch {
	case utf8.RuneCountInString(text) > most:
		return at.errorf("%s may have %d characters at most, so that it fits on a chart", key, most)
	case strings.ContainsFunc(strings.TrimSpace(text), unicode.IsControl):
		return at.errorf("%s must be one line of text", key)
	case text != "" && strings.TrimSpace(text) == "":
		return at.errorf("%s is blank; write one, or leave it out", key)
	}
	return nil
}

func (s *Scenario) checkFocus(root *node) error {
	if len(s.Focus) > maxFocus {
		return root.at("focus", maxFocus).errorf("focus may have %d metrics at most", maxFocus)
	}
	known := expect.Vocabulary{
		Streams: s.streamNames(), Windows: s.windowNames(), Metrics: record.MetricNames(),
		Keyspaces: s.measuredKeyspaces(), KeyspaceMetrics: metric.OfKeyspaces(),
	}
	for i, path := range s.Focus {
		at := root.at("focus", i)
		if _, err := known.ResolveMetric(path); err != nil {
			return at.errorf("in focus: %v", err)
		}
		switch {
		case slices.Contains(s.Focus[:i], path):
			return at.errorf("focus has %s twice", path)
		case !metric.Path(path).Measured():
			return at.errorf("in focus: %s is not measured for that part of a run; write %s alone", path, metric.Path(path).Metric())
		}
	}
	return nil
}
