package record

import (
	"fmt"
	"math"
	"slices"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

// What a change between two runs amounts to.
const (
	ChangeSame    = "same"    // too small to count
	ChangeNoise   = "noise"   // more than that, and within the noise of three trials or more
	ChangeUntold  = "untold"  // more than that, and within what fewer trials can tell
	ChangeHigher  = "higher"  // beyond the noise
	ChangeLower   = "lower"   // beyond the noise
	ChangeUnknown = "unknown" // one of the runs has no such figure
)

// minTrials is the fewest, on each side, from which a change is put down to noise.
const minTrials = 3

// Comparison sets two runs side by side.
type Comparison struct {
	Format      int          `json:"format"`
	A           string       `json:"a"`
	B           string       `json:"b"`
	Valid       bool         `json:"valid"`
	Sentence    string       `json:"sentence"`
	Differences []Difference `json:"differences"`
	Changes     []Change     `json:"changes"`
	// OnlyA and OnlyB name the strategies that the other run lacks.
	OnlyA []string `json:"only_a"`
	OnlyB []string `json:"only_b"`
	// Messages has the id and values of the sentence.
	Messages Glossary `json:"messages"`
}

// Difference is a setting, or a fact of the machine, in which two runs differ. An unset one is empty.
type Difference struct {
	Path string `json:"path"`
	A    string `json:"a"`
	B    string `json:"b"`
}

// Change is one metric of one strategy, in both runs.
type Change struct {
	Strategy string `json:"strategy"`
	Metric   string `json:"metric"`
	A        Sample `json:"a"`
	B        Sample `json:"b"`
	Finding  string `json:"finding"`
}

// Sample is a median, with its range or, from six trials, its interval.
type Sample struct {
	Median Number `json:"median"`
	Low    Number `json:"low"`
	High   Number `json:"high"`
	Trials int    `json:"trials"`
}

// compared lists the metrics that are set side by side.
var compared = []metric.Path{
	"success_ratio", "wrong", "lost_writes", "stale", "shed", "failed", "lost_cache_writes", "cache_write_errors", "hit_ratio",
	"db_demand", "db_peak_qps", "db_peak_load", "db_sustained_qps", "p50_ms", "p99_ms", "failed_p50_ms", "outage_s", "recovery_s",
}

// Compare matches strategies by name. The differences are those of the runs' scenarios.
func Compare(a, b *Summary, nameA, nameB string, differences []Difference) *Comparison {
	c := &Comparison{
		Format: Format, A: nameA, B: nameB, Valid: a.Valid && b.Valid, Changes: []Change{},
		OnlyA: a.lackedBy(b), OnlyB: b.lackedBy(a),
		Differences: append(a.Environment.differences(b.Environment), differences...),
	}
	var uneven bool
	questions := len(compared) * (len(a.Strategies) - len(c.OnlyA))
	for _, before := range a.Strategies {
		i := slices.IndexFunc(b.Strategies, func(s Standing) bool { return s.Name == before.Name })
		if i < 0 {
			continue
		}
		after := b.Strategies[i]
		d := newDuel(entriesOf(before, nil, a.Scale.factor()), entriesOf(after, nil, b.Scale.factor()))
		common, length := d.overCommonTime()
		uneven = uneven || length > 0
		if !slices.ContainsFunc(differences, Difference.ofFailover) {
			d.evenOutFailovers(nil)
		}
		for _, path := range compared {
			change := Change{Strategy: before.Name, Metric: string(path), A: sample(before, path, a.Scale), B: sample(after, path, b.Scale)}
			if length > 0 && isRunning(path) {
				change.A, change.B = common.sample(0, path), common.sample(1, path)
			}
			change.Finding = change.judge(d.on(path), questions)
			c.Changes = append(c.Changes, change)
		}
	}
	sentence := c.sentence()
	if a.Scale != nil || b.Scale != nil {
		sentence = message.Sentences(sentence, message.New("compare.full_size"))
	}
	if uneven {
		sentence = message.Sentences(sentence, message.New("until.compare"))
	}
	c.Sentence = c.Messages.Add(sentence)
	return c
}

// lackedBy names the strategies that another run does not have.
func (s *Summary) lackedBy(other *Summary) []string {
	names := []string{}
	for _, mine := range s.Strategies {
		if !slices.ContainsFunc(other.Strategies, func(theirs Standing) bool { return theirs.Name == mine.Name }) {
			names = append(names, mine.Name)
		}
	}
	return names
}

func (s *Scale) factor() float64 {
	if s == nil {
		return 1
	}
	return s.Factor
}

func sample(s Standing, path metric.Path, scale *Scale) Sample {
	factor := Number(1)
	if scalesWithSize(path) {
		factor = Number(scale.factor())
	}
	low, high := s.Bounds(string(path))
	return Sample{s.Figure(string(path)) / factor, low / factor, high / factor, s.ValidTrials}
}

// sample is that of one side's trials.
func (d duel) sample(side int, path metric.Path) Sample {
	figures := d.figures(side, path)
	if len(figures) == 0 {
		return Sample{unknown, unknown, unknown, len(d.rounds)}
	}
	factor := Number(1)
	if scalesWithSize(path) {
		factor = Number(d.rounds[0][side].scale)
	}
	low, high := spreadOf(figures).Bounds()
	return Sample{median(figures) / factor, low / factor, high / factor, len(d.rounds)}
}

func (c Change) judge(gap contrast, questions int) string {
	better, worse := ChangeLower, ChangeHigher
	if metric.Path(c.Metric).Kind().Better == metric.Higher {
		better, worse = worse, better
	}
	switch {
	case !c.A.Median.Known() || !c.B.Median.Known():
		return ChangeUnknown
	case gap.ahead(questions):
		return worse
	case gap.reversed().ahead(questions):
		return better
	case !c.matters(gap.gauge):
		return ChangeSame
	case min(c.A.Trials, c.B.Trials) < minTrials:
		return ChangeUntold
	}
	return ChangeNoise
}

// matters goes by the medians that are shown, since the pairs leave out any trials that only one run has.
func (c Change) matters(g gauge) bool {
	a, b := float64(c.A.Median), float64(c.B.Median)
	if metric.Path(c.Metric).Kind().Better == metric.Higher {
		a, b = 1-a, 1-b
	}
	return g.matters(min(a, b), max(a, b))
}

func (c *Comparison) sentence() Message {
	counts, fewest := map[string]int{}, math.MaxInt
	for _, change := range c.Changes {
		counts[change.Finding]++
		fewest = min(fewest, change.A.Trials, change.B.Trials)
	}
	var parts []Message
	if !c.Valid {
		parts = append(parts, message.New("compare.inconclusive"))
	}
	sure, unsure := counts[ChangeHigher]+counts[ChangeLower], counts[ChangeUntold]+counts[ChangeNoise]
	switch {
	case sure > 0:
		parts = append(parts, message.New("compare.changed", "count", sure))
	case unsure > 0:
		parts = append(parts, message.New("compare.unsure"))
	case fewest > 0:
		parts = append(parts, message.New("compare.unchanged"))
	}
	if unsure > 0 {
		parts = append(parts, message.New("compare.untold", "count", unsure))
	}
	return message.Sentences(parts...)
}

func (e Environment) differences(other Environment) []Difference {
	return slices.DeleteFunc([]Difference{
		{"cachelab", e.Cachelab, other.Cachelab}, {"Redis", e.Redis, other.Redis}, {"PostgreSQL", e.PostgreSQL, other.PostgreSQL},
		{"MySQL", e.MySQL, other.MySQL}, {"MariaDB", e.MariaDB, other.MariaDB},
		{"runtime", e.Runtime, other.Runtime}, {"OS", e.OS, other.OS}, {"CPU", e.CPU, other.CPU}, {"cores", fmt.Sprint(e.Cores), fmt.Sprint(other.Cores)},
	}, func(d Difference) bool { return d.A == d.B })
}
