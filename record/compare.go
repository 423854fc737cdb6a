package record

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// What a change between two runs amounts to.
const (
	ChangeSame    = "same"    // too small to count
	ChangeNoise   = "noise"   // more than that, and the repeats overlap
	ChangeUntold  = "untold"  // more than that, with too few repeats to know the noise
	ChangeHigher  = "higher"  // beyond the noise
	ChangeLower   = "lower"   // beyond the noise
	ChangeUnknown = "unknown" // one of the runs has no such figure
)

// minTrials is the fewest, on each side, from which noise is judged. The ranges of
// two pairs of like trials lie apart one time in three; of two threes, one in ten.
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

// yardstick is a metric that is compared. A change within 5% of it, or within its floor, is none.
type yardstick struct {
	metric string
	floor  Number
	count  bool // it shrinks with the scale
}

const leastChange = 0.05

var yardsticks = []yardstick{
	{"success_ratio", 0.001, false}, {"wrong", 0, true}, {"lost_writes", 0, true}, {"stale", 3, true}, {"shed", 10, true}, {"failed", 10, true},
	{"lost_cache_writes", 10, false}, {"hit_ratio", 0.001, false}, {"db_demand", 3, true}, {"db_peak_qps", 30, true}, {"db_peak_load", 0.1, false},
	{"p50_ms", 1, false}, {"p99_ms", 2, false}, {"outage_s", 0.2, false}, {"recovery_s", 0.2, false},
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
		for _, y := range yardsticks {
			change := Change{Strategy: before.Name, Metric: y.metric, A: y.sample(before, a.Scale), B: y.sample(b.Strategies[i], b.Scale)}
			change.Finding = y.finding(change.A, change.B)
			c.Changes = append(c.Changes, change)
		}
	}
	if c.Sentence = c.sentence(); a.Scale != nil || b.Scale != nil {
		c.Sentence += " Counts and rates are at full size."
	}
	return c
}

func (y yardstick) sample(s Standing, scale *Scale) Sample {
	factor := Number(1)
	if y.count && scale != nil {
		factor = Number(scale.Factor)
	}
	low, high := s.Bounds(y.metric)
	return Sample{s.Metrics.number(y.metric) / factor, low / factor, high / factor, s.ValidTrials}
}

func (y yardstick) finding(a, b Sample) string {
	low, high := min(a.Median, b.Median), max(a.Median, b.Median)
	base := low
	if strings.HasSuffix(y.metric, "_ratio") {
		base = 1 - high // what matters is the share that fails, or misses
	}
	switch {
	case !low.Known():
		return ChangeUnknown
	case low == high || high-low <= max(y.floor, leastChange*base):
		return ChangeSame
	case min(a.Trials, b.Trials) < minTrials:
		return ChangeUntold
	case a.High < b.Low:
		return ChangeHigher
	case b.High < a.Low:
		return ChangeLower
	}
	return ChangeNoise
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
	if beyond := counts[ChangeHigher] + counts[ChangeLower]; beyond > 0 {
		parts = append(parts, fmt.Sprintf("Figures that changed by more than the noise: %d.", beyond))
		if fewest == minTrials {
			parts = append(parts, "With three trials a side, chance alone parts two ranges one time in ten.")
		}
	} else if fewest >= minTrials {
		parts = append(parts, "No figure changed by more than both the noise and 5%.")
	} else if counts[ChangeUntold] == 0 && fewest > 0 {
		parts = append(parts, "No figure changed by more than 5%.")
	}
	if counts[ChangeUntold] > 0 {
		parts = append(parts, fmt.Sprintf("Figures that changed by what may be noise: %d. To tell, run both with --repeats %d or more.", counts[ChangeUntold], minTrials))
	}
	return strings.Join(parts, " ")
}

func (e Environment) differences(other Environment) []Difference {
	return slices.DeleteFunc([]Difference{
		{"cachelab", e.Cachelab, other.Cachelab}, {"Redis", e.Redis, other.Redis}, {"PostgreSQL", e.PostgreSQL, other.PostgreSQL},
		{"runtime", e.Runtime, other.Runtime}, {"OS", e.OS, other.OS}, {"CPU", e.CPU, other.CPU}, {"cores", fmt.Sprint(e.Cores), fmt.Sprint(other.Cores)},
	}, func(d Difference) bool { return d.A == d.B })
}
