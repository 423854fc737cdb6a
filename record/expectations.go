package record

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/expect"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

// What can become of an expect line.
const (
	Held         = "held"
	Missed       = "missed"
	Skipped      = "skipped"      // it names a strategy that was deselected
	Inconclusive = "inconclusive" // it names a strategy with no valid trial
)

// Expectation is an expect line, judged, or the SLO of the user's own service or code.
type Expectation struct {
	Line   string `json:"line"`
	Status string `json:"status"`
	Detail string `json:"detail"` // the figures that it compared
}

// requirements holds the user's own to the SLO, which for a built-in strategy is only a finding.
func (r *Run) requirements(standings []Standing, g *Glossary) []Expectation {
	judged := []Expectation{}
	for _, s := range standings {
		if !s.Own || r.SLO == (SLO{}) {
			continue
		}
		status, detail := Missed, r.SLO.beside(s.Metrics)
		if s.MeetsSLO == nil {
			status, detail = Inconclusive, message.New("expect.no_trial", "who", s.Name)
		} else if *s.MeetsSLO {
			status = Held
		}
		judged = append(judged, Expectation{g.Add(message.New("expect.own_slo", "who", s.Name)), status, g.Add(detail)})
	}
	return judged
}

// beside gives the figures that miss the SLO or, if none does, all that it judges.
func (s SLO) beside(m Metrics) Message {
	terms := s.missedBy(m)
	if len(terms) == 0 {
		terms = s.terms()
	}
	var figures []Message
	for _, t := range terms {
		figure, bound := cmp.Or(m.number(string(t.path)).exact(), "unknown"), t.bound.exact()
		switch {
		case t.path == "success_ratio":
			figures = append(figures, message.New("expect.at_least", "metric", t.path, "figure", figure, "bound", bound))
		case t.path == "max_staleness_ms" && m.Unchecked > 0 && m.MaxStalenessMillis <= t.bound:
			figures = append(figures, message.Literal("unchecked = "+m.Unchecked.exact()))
		default:
			figures = append(figures, message.New("expect.at_most", "metric", t.path, "figure", figure, "bound", bound))
		}
	}
	return message.Clauses(figures...)
}

func (r *Run) expectations(standings []Standing, g *Glossary) []Expectation {
	names := expect.Vocabulary{
		Streams: r.Streams, Metrics: MetricNames(), Keyspaces: r.keyspaceNames(), KeyspaceMetrics: metric.OfKeyspaces(),
	}
	for _, s := range standings {
		names.Strategies = append(names.Strategies, s.Name)
	}
	for _, w := range r.Windows {
		names.Windows = append(names.Windows, w.Name)
	}
	judged := []Expectation{}
	for _, text := range r.Expect {
		status, detail := judge(names, text, standings, g)
		judged = append(judged, Expectation{text, status, detail})
	}
	for _, text := range r.Skipped {
		judged = append(judged, Expectation{text, Skipped, g.Add(message.New("expect.not_run"))})
	}
	return judged
}

func judge(n expect.Vocabulary, text string, standings []Standing, g *Glossary) (status, detail string) {
	line, err := expect.Parse(text)
	if err != nil {
		return Missed, err.Error()
	}
	values, known := expect.Values{}, true
	var shown []string
	for _, path := range line.Paths {
		ref, err := n.Resolve(path)
		if err != nil {
			return Missed, err.Error()
		}
		standing := standings[slices.Index(n.Strategies, ref.Strategy)]
		if standing.ValidTrials == 0 {
			return Inconclusive, g.Add(message.New("expect.no_trial", "who", ref.Strategy))
		}
		m := standing.Within(ref.Scope, ref.Name)
		text := string(m.Recovery)
		if values[path] = text; ref.Metric != recoveryMetric {
			values[path], text = float64(m.number(ref.Metric)), m.number(ref.Metric).exact()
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

// exact gives enough digits to see why a comparison failed, and nothing for an unknown figure.
func (n Number) exact() string {
	if n == never {
		return "never"
	}
	return Number(math.Round(float64(n)*1e5) / 1e5).String()
}
