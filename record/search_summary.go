package record

import (
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/message"
)

// SearchSummary is the summary.json of a search: its points, judged.
type SearchSummary struct {
	Format   int    `json:"format"`
	Kind     string `json:"kind"`
	Scenario string `json:"scenario"`
	Axes     []Axis `json:"axes"`
	// Complete is false while points are left to play. Valid also needs the lab to have judged them all.
	Complete     bool          `json:"complete"`
	Valid        bool          `json:"valid"`
	Sentence     string        `json:"sentence"`
	Goal         string        `json:"goal,omitempty"`
	Edges        []Edge        `json:"edges,omitempty"`
	Points       []Reading     `json:"points"`
	Environments []Environment `json:"environments"` // more than one if the points come from different machines
	// Messages has the id and values of each English text above.
	Messages Glossary `json:"messages"`
}

// Reading is how one strategy did at one point.
type Reading struct {
	Values   []Value           `json:"values"`
	Strategy string            `json:"strategy"`
	Folder   string            `json:"folder"`
	Valid    bool              `json:"valid"`
	Flaws    []Flaw            `json:"flaws"`
	MeetsSLO *bool             `json:"meets_slo"`
	Metrics  Metrics           `json:"metrics"`
	Spread   map[string]Spread `json:"spread"`
	// Recoveries has the ending of each valid trial, since a median hides a toss-up.
	Recoveries []Recovery `json:"recoveries"`
	Length
	// HitRatios and Magnification are those of its [Standing].
	HitRatios     []HitRatioCheck `json:"hit_ratios,omitempty"`
	Magnification Magnification   `json:"magnification,omitempty"`
}

// survived says whether callers were being served again by the end of the run.
func (r Recovery) survived() bool { return r == Unharmed || r == Recovered }

// Survivors counts the trials that did.
func (r Reading) Survivors() (n int) {
	for _, recovery := range r.Recoveries {
		if recovery.survived() {
			n++
		}
	}
	return n
}

func (p *Probe) reading(s Standing) Reading {
	r := Reading{
		Values: p.Values, Strategy: s.Name, Folder: p.Folder, Valid: s.ValidTrials == len(s.Trials),
		Flaws: []Flaw{}, MeetsSLO: s.MeetsSLO, Metrics: s.Metrics, Spread: s.Spread, Recoveries: []Recovery{},
		Length: s.Length, HitRatios: s.HitRatios, Magnification: s.Magnification,
	}
	for _, trial := range s.Trials {
		if r.Flaws = append(r.Flaws, trial.Flaws...); trial.Valid {
			r.Recoveries = append(r.Recoveries, trial.Metrics.Recovery)
		}
	}
	return r
}

// Readings gives one for each strategy that it played.
func (p *Probe) Readings() (readings []Reading) {
	for _, standing := range p.Standings {
		readings = append(readings, p.reading(standing))
	}
	return readings
}

// At finds a strategy's reading at a point of a sweep. It is false if that has not been played.
func (s *SearchSummary) At(strategy string, values ...Value) (Reading, bool) {
	i := slices.IndexFunc(s.Points, func(r Reading) bool {
		return r.Strategy == strategy && slices.EqualFunc(r.Values, values, func(a, b Value) bool { return a.Text == b.Text })
	})
	if i < 0 {
		return Reading{}, false
	}
	return s.Points[i], true
}

// Grid lists the points of a sweep, with the first axis changing fastest.
func (s *Search) Grid() (points [][]Value) {
	for _, x := range s.Axes[0].Values {
		points = append(points, []Value{x})
	}
	if len(s.Axes) == 1 {
		return points
	}
	var both [][]Value
	for _, y := range s.Axes[1].Values {
		for _, x := range points {
			both = append(both, []Value{x[0], y})
		}
	}
	return both
}

// Summarize judges the search.
func (s *Search) Summarize() *SearchSummary {
	sum := &SearchSummary{
		Format: Format, Kind: s.Kind, Scenario: s.Scenario, Axes: s.Axes, Goal: s.Goal,
		Complete: true, Valid: true, Points: []Reading{}, Environments: []Environment{}, Messages: Glossary{},
	}
	for _, probe := range s.Probes {
		sum.addProbe(probe)
	}
	if s.Kind == KindLimit {
		sum.Sentence = sum.Messages.Add(s.judgeLimit(sum))
	} else {
		sum.Sentence = sum.Messages.Add(s.judgeSweep(sum))
	}
	return sum
}

func (s *SearchSummary) addProbe(probe *Probe) {
	for _, reading := range probe.Readings() {
		s.Points = append(s.Points, reading)
		for _, flaw := range reading.Flaws {
			s.Messages.Add(probe.Messages.Find(flaw.Cause))
			s.Messages.Add(probe.Messages.Find(flaw.Remedy))
		}
	}
	if !slices.ContainsFunc(s.Environments, probe.Environment.alike) {
		s.Environments = append(s.Environments, probe.Environment)
	}
}

// alike lets pass the few pages by which the memory of identical machines differs.
func (e Environment) alike(other Environment) bool {
	e.Memory = other.Memory
	return e == other
}

func (s *Search) judgeLimit(sum *SearchSummary) Message {
	var said []Message
	for _, strategy := range s.Strategies {
		edge := s.Edge(strategy)
		sum.Edges, said = append(sum.Edges, edge), append(said, edge.said)
		sum.Messages.Add(edge.said)
		sum.Complete = sum.Complete && edge.Finding != EdgeUnfinished
		sum.Valid = sum.Valid && sum.Complete && edge.Finding != EdgeOfLab && edge.Finding != EdgeUnclear
	}
	findings := message.New("search.varying", "path", s.Axes[0].Path, "findings", message.Sentences(said...))
	return message.Sentences(findings, s.limitsAlike(sum.Edges), s.method(), s.secondTries(), s.tooSmall())
}

func (s *Search) judgeSweep(sum *SearchSummary) Message {
	points, played := len(s.Grid()), len(s.Probes)
	sum.Complete = played >= points
	sum.Valid = sum.Complete && !slices.ContainsFunc(sum.Points, func(r Reading) bool { return !r.Valid })
	if played == 0 {
		return message.New("search.sweep.empty", "points", points)
	}
	var said []Message
	if !sum.Complete {
		said = append(said, message.New("search.sweep.incomplete", "played", played, "points", points))
	}
	for _, strategy := range s.Strategies {
		said = append(said, message.New("search.sweep.tally",
			"count", played, "strategy", strategy, "endings", sum.tally(strategy)))
	}
	return message.Sentences(append(said, s.method(), s.tooSmall())...)
}

// pointEndings are the ids of the ways in which a point can end, best first.
var pointEndings = []string{
	"search.ending.unharmed", "search.ending.recovers", "search.ending.undecided", "search.ending.sheds",
	"search.ending.wrong", "search.ending.collapses", "search.ending.unjudged",
}

func (r Reading) ending() string {
	switch m := r.Metrics; {
	case !r.Valid:
		return "search.ending.unjudged"
	case m.Recovery == Unharmed:
		return "search.ending.unharmed"
	case m.Recovery == Recovered:
		return "search.ending.recovers"
	case m.Recovery != Collapsed:
		return "search.ending.undecided"
	case m.Shedding():
		return "search.ending.sheds"
	case m.Wrong > m.Failed+m.Shed:
		return "search.ending.wrong"
	}
	return "search.ending.collapses"
}

// tally counts a strategy's endings over a sweep.
func (s *SearchSummary) tally(strategy string) Message {
	counts := map[string]int{}
	for _, r := range s.Points {
		if r.Strategy == strategy {
			counts[r.ending()]++
		}
	}
	var parts []Message
	for _, ending := range pointEndings {
		if counts[ending] > 0 {
			parts = append(parts, message.New(ending, "n", counts[ending]))
		}
	}
	return message.And(parts...)
}

func (s *Search) method() Message {
	if scales := s.scales(); len(scales) > 0 {
		return message.New("search.method.scaled", "count", s.Repeats, "scale", strings.Join(scales, ", "))
	}
	return message.New("search.method", "count", s.Repeats)
}

// secondTries explains why a limit's table can have one value twice.
func (s *Search) secondTries() Message {
	type point struct{ strategy, value string }
	seen := map[point]bool{}
	for _, probe := range s.Probes {
		for _, standing := range probe.Standings {
			p := point{standing.Name, probe.Values[0].Text}
			if seen[p] {
				return message.New("search.method.second_tries")
			}
			seen[p] = true
		}
	}
	return Message{}
}

// scales lists those at which the points were played. Under scale: auto, each point has chosen its own.
func (s *Search) scales() (texts []string) {
	for _, probe := range s.Probes {
		if probe.Scale != nil && probe.Scale.Auto && !slices.Contains(texts, probe.Scale.Text) {
			texts = append(texts, probe.Scale.Text)
		}
	}
	if len(texts) == 0 && s.Scale != "" {
		return []string{s.Scale}
	}
	return texts
}
