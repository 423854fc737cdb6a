package record

import (
	"fmt"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/timing"
)

// Flaw is a reason not to trust a trial.
type Flaw struct {
	Check  string `json:"check"`
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

func (f Flaw) String() string { return f.Cause + "; " + f.Remedy }

// Lateness alone misses a lab that is saturated behind its dispatcher, hence
// the limits on CPU and on the echo.
const (
	maxLagP99      = 25                     // ms
	maxStall       = 150 * time.Millisecond // its backlog would arrive as a peak of the lab's own
	slowSpellLimit = 4 * BucketWidth        // longer than a stall under maxStall can reach
	maxCPUShare    = 0.75
	maxSharedCPU   = 0.8 // with a service; the servers need the rest
	maxEchoMedian  = 3   // ms
	slowEchoLimit  = 2   // seconds with a slow echo
	lightenTheLoad = "lower traffic.<stream>.rate, or stop other work on this machine"
)

// Flaws runs the lab's checks on itself. A trial with none is valid.
func (t *Trial) Flaws() []Flaw {
	flaws := append(t.bottlenecks(), t.miscounts()...)
	told := map[string]bool{} // a fault that repeats may fail a hundred times alike
	for _, f := range t.Faults {
		if failure := f.Label() + f.Failure; f.Proof == "" && !told[failure] {
			told[failure] = f.Every > 0
			flaws = append(flaws, Flaw{
				"fault", fmt.Sprintf("%s at %v cannot be shown to have taken effect: %s", f.Label(), f.Planned, f.Failure),
				"change the fault's at or target, so that it finds something to break",
			})
		}
	}
	return flaws
}

func (t *Trial) cureForLag() string {
	for _, f := range t.Faults {
		if f.Target == "database" && slices.Contains([]string{"kill", "restart", "reset", "blackhole", "partition"}, f.Type) {
			return "lower database.connections, since PostgreSQL starts all its sessions again at once after the fault"
		}
	}
	return lightenTheLoad
}

func (t *Trial) bottlenecks() (flaws []Flaw) {
	whole := Strategy{}.measure(t.Buckets, everything)
	if whole.Requests == 0 {
		flaws = append(flaws, Flaw{"requests", "no request was scheduled", "raise traffic.<stream>.rate or duration"})
	}
	if whole.Dropped > 0 {
		flaws = append(flaws, Flaw{
			"dropped", fmt.Sprintf("the lab could not start %v requests", whole.Dropped), "lower traffic.<stream>.rate or app.timeout",
		})
	}
	if whole.LagP99Millis > maxLagP99 {
		flaws = append(flaws, Flaw{
			"lag", fmt.Sprintf("the lab started requests late (p99 %.0f ms, limit %d)", whole.LagP99Millis, maxLagP99), t.cureForLag(),
		})
	} else if spell := t.longestSlowSpell(); spell >= slowSpellLimit {
		flaws = append(flaws, Flaw{
			"lag", fmt.Sprintf("the lab started requests late for %.1f s on end (p99 over %d ms)", spell.Seconds(), maxLagP99), t.cureForLag(),
		})
	}

	var busiest, busiestShared time.Duration
	var lag timing.Counter
	var slowEchoes int
	for second := range slices.Chunk(t.Buckets, bucketsPerSecond) {
		var cpu, service time.Duration
		var echo timing.Counter
		for _, b := range second {
			cpu, service = cpu+b.CPU, service+b.ServiceCPU
			lag.Merge(b.Lag)
			echo.Merge(b.Echo)
		}
		if busiest = max(busiest, cpu); service > 0 {
			busiestShared = max(busiestShared, cpu+service)
		}
		if echo.Percentile(50) > maxEchoMedian {
			slowEchoes++
		}
	}
	if lag.AtLeast(maxStall) > 0 {
		flaws = append(flaws, Flaw{"stall", fmt.Sprintf("the lab stalled for %.0f ms (limit %v)", lag.Percentile(100), maxStall), lightenTheLoad})
	}
	if busiest.Seconds() > maxCPUShare*float64(t.Cores) {
		flaws = append(flaws, Flaw{
			"cpu", fmt.Sprintf("the lab used %.2f of its %d cores in one second (limit %.0f%%)", busiest.Seconds(), t.Cores, 100*maxCPUShare),
			"lower traffic.<stream>.rate, or set app.client to pipelined",
		})
	} else if busiestShared.Seconds() > maxSharedCPU*float64(t.Cores) {
		flaws = append(flaws, Flaw{
			"cpu", fmt.Sprintf("the service and the lab used %.2f of the %d cores that they share in one second (limit %.0f%%)", busiestShared.Seconds(), t.Cores, 100*maxSharedCPU),
			"lower traffic.<stream>.rate, or use --scale",
		})
	}
	if slowEchoes >= slowEchoLimit {
		flaws = append(flaws, Flaw{
			"echo", fmt.Sprintf("a link with no fault was slow for %d seconds (median over %d ms)", slowEchoes, maxEchoMedian), lightenTheLoad,
		})
	}
	return flaws
}

// longestSlowSpell is how long the lab was late in every bucket. A long trial's p99
// hides such a spell, though calls time out in it and their loads make a false peak.
func (t *Trial) longestSlowSpell() (longest time.Duration) {
	var spell time.Duration
	for _, b := range t.Buckets {
		var lag timing.Counter
		lag.Merge(b.Lag)
		if lag.Percentile(99) > maxLagP99 {
			spell += BucketWidth
		} else {
			spell = 0
		}
		longest = max(longest, spell)
	}
	return longest
}

// miscounts allows PostgreSQL to have finished any query whose reply was lost.
func (t *Trial) miscounts() []Flaw {
	var lab Loads
	for _, b := range t.Buckets {
		lab.Add(b.loads(everything))
	}
	server := t.ServerQueries
	if server == nil || (lab.Completed-t.Unseen <= *server && *server <= lab.Completed+lab.Lost) {
		return nil
	}
	return []Flaw{{
		"count", fmt.Sprintf("the lab counted %d queries and PostgreSQL %d", lab.Completed, *server),
		"see that nothing else queries the lab's database; if nothing does, report this as a bug",
	}}
}

// PeakFollowsStall is true if a stall too brief to be a flaw may have pushed loads into the
// busiest bucket: that one stands a fifth above all others, and requests were late just before it.
func (t *Trial) PeakFollowsStall() bool {
	var peak int
	var most, next int64
	for i, b := range t.Buckets {
		if demand := b.loads(everything).Demand; demand > most {
			peak, most, next = i, demand, most
		} else {
			next = max(next, demand)
		}
	}
	if peak == 0 || float64(most) < 1.2*float64(next)+10 {
		return false
	}
	var lag timing.Counter
	lag.Merge(t.Buckets[peak-1].Lag)
	return lag.AtLeast(BucketWidth/5) > 0
}
