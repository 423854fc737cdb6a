package record

import (
	"fmt"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/message"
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
)

// flaw is a Flaw that has not been put into a language yet.
type flaw struct {
	check         string
	cause, remedy Message
}

// Flaws runs the lab's checks on itself. A trial with none is valid.
func (t *Trial) Flaws() []Flaw { return t.flaws(new(Glossary)) }

// FlawMessages gives each of the Flaws, with its remedy, in any language.
func (t *Trial) FlawMessages() []Message {
	var all []Message
	for _, f := range t.findFlaws() {
		all = append(all, message.New("flaw.with_remedy", "cause", f.cause, "remedy", f.remedy))
	}
	return all
}

// flaws adds each cause and remedy to the glossary.
func (t *Trial) flaws(g *Glossary) []Flaw {
	var all []Flaw
	for _, f := range t.findFlaws() {
		all = append(all, Flaw{Check: f.check, Cause: g.Add(f.cause), Remedy: g.Add(f.remedy)})
	}
	return all
}

func (t *Trial) findFlaws() []flaw {
	return slices.Concat(
		t.missedSchedule(), t.stalls(), t.busyCPU(), t.slowEchoes(), t.miscounts(), t.unprovenFaults(),
		t.relapse(),
	)
}

func (t *Trial) unprovenFaults() (flaws []flaw) {
	told := map[string]bool{} // a fault that repeats may fail a hundred times alike
	for _, f := range t.Faults {
		failure := f.Label() + f.Failure
		if f.Proof != "" || told[failure] {
			continue
		}
		told[failure] = f.Every > 0
		// The remedy is to edit the fault, so it goes by the words of the scenario's file.
		cause := message.New("flaw.unproven", "fault", f.Label(), "at", f.Planned, "failure", t.Messages.Find(f.Failure))
		flaws = append(flaws, flaw{"fault", cause, message.New("remedy.aim_fault")})
	}
	return flaws
}

func (t *Trial) cureForLag() Message {
	for _, f := range t.Faults {
		if f.Target == "database" && slices.Contains([]string{"kill", "restart", "reset", "blackhole", "partition"}, f.Type) {
			return message.New("remedy.fewer_sessions")
		}
	}
	return message.New("remedy.less_work")
}

func (t *Trial) missedSchedule() (flaws []flaw) {
	whole := Strategy{}.measure(t.Buckets, everything)
	if whole.Requests == 0 {
		flaws = append(flaws, flaw{"requests", message.New("flaw.no_requests"), message.New("remedy.more_traffic")})
	}
	if whole.Dropped > 0 {
		cause := message.New("flaw.dropped", "requests", whole.Dropped)
		flaws = append(flaws, flaw{"dropped", cause, message.New("remedy.fewer_waiting")})
	}
	if whole.LagP99Millis > maxLagP99 {
		cause := message.New("flaw.late", "millis", fmt.Sprintf("%.0f", whole.LagP99Millis), "limit", maxLagP99)
		flaws = append(flaws, flaw{"lag", cause, t.cureForLag()})
	} else if spell := t.longestSlowSpell(); spell >= slowSpellLimit {
		cause := message.New("flaw.late_spell", "seconds", fmt.Sprintf("%.1f", spell.Seconds()), "limit", maxLagP99)
		flaws = append(flaws, flaw{"lag", cause, t.cureForLag()})
	}
	return flaws
}

func (t *Trial) stalls() []flaw {
	var lag timing.Counter
	for _, b := range t.Buckets {
		lag.Merge(b.Lag)
	}
	if lag.AtLeast(maxStall) == 0 {
		return nil
	}
	cause := message.New("flaw.stall", "millis", fmt.Sprintf("%.0f", lag.Percentile(100)), "limit", maxStall)
	return []flaw{{"stall", cause, message.New("remedy.less_work")}}
}

func (t *Trial) busyCPU() []flaw {
	var alone, shared float64 // cores in the busiest second, without and with a user's service
	for second := range slices.Chunk(t.Buckets, bucketsPerSecond) {
		var lab, service time.Duration
		for _, b := range second {
			lab += b.CPU
			service += b.ServiceCPU
		}
		alone = max(alone, lab.Seconds())
		if service > 0 {
			shared = max(shared, (lab + service).Seconds())
		}
	}
	switch {
	case alone > maxCPUShare*float64(t.Cores):
		cause := message.New("flaw.cpu", "used", fmt.Sprintf("%.2f", alone), "cores", t.Cores, "limit", 100*maxCPUShare)
		return []flaw{{"cpu", cause, message.New("remedy.pipeline")}}
	case shared > maxSharedCPU*float64(t.Cores):
		cause := message.New("flaw.shared_cpu",
			"used", fmt.Sprintf("%.2f", shared), "cores", t.Cores, "limit", 100*maxSharedCPU)
		return []flaw{{"cpu", cause, message.New("remedy.scale")}}
	}
	return nil
}

func (t *Trial) slowEchoes() []flaw {
	var slowSeconds int
	for second := range slices.Chunk(t.Buckets, bucketsPerSecond) {
		var echo timing.Counter
		for _, b := range second {
			echo.Merge(b.Echo)
		}
		if echo.Percentile(50) > maxEchoMedian {
			slowSeconds++
		}
	}
	if slowSeconds < slowEchoLimit {
		return nil
	}
	cause := message.New("flaw.echo", "seconds", slowSeconds, "limit", maxEchoMedian)
	return []flaw{{"echo", cause, message.New("remedy.less_work")}}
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

// miscounts allows the database to have finished any query whose reply was lost.
func (t *Trial) miscounts() []flaw {
	var lab Loads
	for _, b := range t.Buckets {
		lab.Add(b.loads(everything))
	}
	server := t.ServerQueries
	if server == nil || (lab.Completed-t.Unseen <= *server && *server <= lab.Completed+lab.Lost) {
		return nil
	}
	cause := message.New("flaw.miscount", "lab", lab.Completed, "server", *server)
	return []flaw{{"count", cause, message.New("remedy.other_clients")}}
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
