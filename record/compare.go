package record

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// What a change between two runs amounts to.
const (
	Same    = "same"    // within the tolerance for a tie
	Noise   = "noise"   // more than that, and the repeats overlap
	Untold  = "untold"  // more than that, with too few repeats to know the noise
	Higher  = "higher"  // beyond the noise
	Lower   = "lower"   // beyond the noise
	Unknown = "unknown" // one of the runs has no such figure
)

// MinTrials is the fewest, on each side, from which noise is judged. The ranges of
// two pairs of like trials lie apart one time in three; of two threes, one in ten.
const MinTrials = 3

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

func byMetric(name string, relative, absolute Number) criterion {
	return criterion{name, func(m Metrics) Number { return m.number(name) }, relative, absolute}
}

// compared has the verdict's tolerances, so that a tie there is no change here.
var compared = []criterion{
	bySuccess, byWrong, byLostWrites, byStale, byMetric("shed", 0.2, 10), byMetric("failed", 0.2, 10), byLoss,
	byMetric("hit_ratio", 0, 0.01), byMetric("db_demand", 0.2, 3), byDemand, byMetric("db_peak_load", 0.2, 0.1),
	byMetric("p50_ms", 0.2, 1), byLatency, byMetric("outage_s", 0.2, 0.2), byMetric("recovery_s", 0.2, 0.2),
}

// Compare matches strategies by name. The differences are those of the runs' scenarios.
func Compare(a, b *Summary, nameA, nameB string, differences []Difference) *Comparison {
	c := &Comparison{
		Format: Format, A: nameA, B: nameB, Valid: a.Valid && b.Valid, Changes: []Change{}, OnlyA: []string{}, OnlyB: []string{},
		Differences: append(a.Environment.differences(b.Environment), differences...),
	}
	for _, after := range b.Strategies {
		if !slices.ContainsFunc(a.Strategies, func(s Standing) bool { return s.Name == after.Name }) {
			c.OnlyB = append(c.OnlyB, after.Name)
		}
	}
	for _, before := range a.Strategies {
		i := slices.IndexFunc(b.Strategies, func(s Standing) bool { return s.Name == before.Name })
		if i < 0 {
			c.OnlyA = append(c.OnlyA, before.Name)
			continue
		}
		for _, by := range compared {
			c.Changes = append(c.Changes, by.change(before, b.Strategies[i]))
		}
	}
	c.Sentence = c.sentence()
	return c
}

func sampleOf(s Standing, metric string) Sample {
	low, high := s.Bounds(metric)
	return Sample{s.Metrics.number(metric), low, high, s.ValidTrials}
}

func (c criterion) change(a, b Standing) Change {
	change := Change{Strategy: a.Name, Metric: c.metric, A: sampleOf(a, c.metric), B: sampleOf(b, c.metric)}
	switch x, y := change.A, change.B; {
	case !x.Median.Known() || !y.Median.Known():
		change.Finding = Unknown
	case !c.ahead(a, b) && !c.ahead(b, a):
		change.Finding = Same
	case min(x.Trials, y.Trials) < MinTrials:
		change.Finding = Untold
	case x.High < y.Low:
		change.Finding = Higher
	case y.High < x.Low:
		change.Finding = Lower
	default:
		change.Finding = Noise
	}
	return change
}

func (c *Comparison) sentence() string {
	counts, fewest := map[string]int{}, math.MaxInt
	for _, change := range c.Changes {
		counts[change.Finding]++
		fewest = min(fewest, change.A.Trials, change.B.Trials)
	}
	var parts []string
	if !c.Valid {
		parts = append(parts, "Inconclusive: a run is incomplete or has an invalid trial, which is left out.")
	}
	if beyond := counts[Higher] + counts[Lower]; beyond > 0 {
		parts = append(parts, fmt.Sprintf("Figures that changed by more than the noise: %d.", beyond))
		if fewest == MinTrials {
			parts = append(parts, "With three trials a side, chance alone parts two ranges one time in ten.")
		}
	} else if fewest >= MinTrials {
		parts = append(parts, "No figure changed by more than the noise.")
	} else if counts[Untold] == 0 && fewest > 0 {
		parts = append(parts, "No figure changed by more than the tolerance for a tie.")
	}
	if counts[Untold] > 0 {
		parts = append(parts, fmt.Sprintf("Figures that changed by what may be noise: %d. To tell, run both with --repeats %d or more.", counts[Untold], MinTrials))
	}
	return strings.Join(parts, " ")
}

func (e Environment) differences(other Environment) []Difference {
	return slices.DeleteFunc([]Difference{
		{"cachelab", e.Cachelab, other.Cachelab}, {"Redis", e.Redis, other.Redis}, {"PostgreSQL", e.PostgreSQL, other.PostgreSQL},
		{"runtime", e.Runtime, other.Runtime}, {"OS", e.OS, other.OS}, {"CPU", e.CPU, other.CPU}, {"cores", fmt.Sprint(e.Cores), fmt.Sprint(other.Cores)},
	}, func(d Difference) bool { return d.A == d.B })
}
