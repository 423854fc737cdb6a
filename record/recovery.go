package record

import (
	"encoding/json"
	"slices"
	"time"
)

// Recovery says how a trial ended. It is empty, and null in JSON, when that cannot be known.
type Recovery string

// From best to worst.
const (
	Unharmed   Recovery = "unharmed"
	Recovered  Recovery = "recovered"
	Recovering Recovery = "recovering"
	Collapsed  Recovery = "collapsed"
)

// Recoveries lists them, best first.
func Recoveries() []Recovery { return []Recovery{Unharmed, Recovered, Recovering, Collapsed} }

// MarshalJSON implements json.Marshaler.
func (r Recovery) MarshalJSON() ([]byte, error) {
	if r == "" {
		return []byte("null"), nil
	}
	return json.Marshal(string(r))
}

const (
	healthySuccess = 0.99
	// improvement is how far the last second must beat the two before it to
	// count as more than chance.
	improvement = 0.05
)

func unhealthy(stretch []Bucket, p part) bool { return success(stretch, p) < healthySuccess }

// dips lists the unhealthy buckets of the unhealthy seconds: whole seconds
// decide whether there was harm, and their buckets say when.
func dips(buckets []Bucket, p part) (found []int) {
	for i := range buckets {
		start := i - i%bucketsPerSecond
		if unhealthy(buckets[i:i+1], p) && unhealthy(buckets[start:min(start+bucketsPerSecond, len(buckets))], p) {
			found = append(found, i)
		}
	}
	return found
}

func recovery(buckets []Bucket, p part, faults []Fault, timeout time.Duration) (Recovery, Number) {
	if !success(buckets, p).Known() {
		return "", unknown
	}
	found := dips(buckets, p)
	if len(found) == 0 {
		return Unharmed, 0
	}
	firstDip, lastDip, goodSeconds := found[0], found[len(found)-1], 0
	for start := (lastDip/bucketsPerSecond + 1) * bucketsPerSecond; start+bucketsPerSecond <= len(buckets); start += bucketsPerSecond {
		if success(buckets[start:start+bucketsPerSecond], p).Known() {
			goodSeconds++
		}
	}

	origin := time.Duration(firstDip) * BucketWidth
	if len(faults) > 0 {
		origin = 0
		for _, f := range faults {
			origin = max(origin, f.At, f.Undone)
		}
	}
	if goodSeconds >= 2 {
		return Recovered, Number(max(0, time.Duration(lastDip+1)*BucketWidth-origin).Seconds())
	}

	// A stream that stops early is judged by its own last seconds.
	for !success(buckets[len(buckets)-1:], p).Known() {
		buckets = buckets[:len(buckets)-1]
	}
	last := len(buckets) - bucketsPerSecond
	if !unhealthy(buckets[max(0, len(buckets)-bucketsPerSecond/2):], p) {
		return Recovering, never
	}
	if time.Duration(last)*BucketWidth < origin {
		return "", never // not one whole second in which to recover
	}
	improves := func(from int) bool {
		before := buckets[min(from, max(firstDip, from-2*bucketsPerSecond)):from]
		return success(buckets[from:from+bucketsPerSecond], p) > success(before, p)+improvement
	}
	// The last requests meet a queue that nobody joins after them, which their retries can mistake for a recovery.
	if unflattered := last - int(timeout/BucketWidth); improves(last) && (unflattered <= firstDip || improves(unflattered)) {
		return Recovering, never
	}
	return Collapsed, never
}

// addLastSecond looks at the last second that had requests.
func (m *Metrics) addLastSecond(buckets []Bucket, p part) {
	for len(buckets) > 0 && !success(buckets[len(buckets)-1:], p).Known() {
		buckets = buckets[:len(buckets)-1]
	}
	buckets = buckets[max(0, len(buckets)-bucketsPerSecond):]
	var shed, all int64
	for _, b := range buckets {
		for _, t := range b.tallies(p) {
			shed, all = shed+t.Outcomes[Shed], all+t.requests()
		}
	}
	m.LastSecondSuccess, m.LastSecondShed = success(buckets, p), ratio(shed, all)
}

// Shedding tells a limiter that goes on rejecting from a collapse. Its Recovery is Collapsed, since
// callers are still turned away, but few of them fail and the others are answered.
func (m Metrics) Shedding() bool {
	const mostly = 0.8
	return m.Recovery == Collapsed && m.LastSecondSuccess > 0 && m.LastSecondShed >= mostly*(1-m.LastSecondSuccess)
}

// StillStale says that out-of-date entries were left when the trial ended, so that its staleness is a lower bound.
func (m Metrics) StillStale() bool { return m.Stale > 0 && m.StaleEntries != 0 }

// timeline gives the steps of a trial's failovers, with the client's recovery last.
func (r *Run) timeline(t *Trial) []Event {
	events := slices.Clone(t.Events)
	buckets := r.played(t)
	lastError := -1
	for i, b := range buckets {
		if b.RedisErrors > 0 {
			lastError = i
		}
	}
	if len(t.Faults) == 0 || lastError < 0 {
		return events
	}
	// Quiet is no recovery, since an open breaker makes no calls; nor is a moment's luck at the end.
	for i := lastError + 1; i <= len(buckets)-bucketsPerSecond/2; i++ {
		if buckets[i].RedisCalls > 0 {
			return append(events, Event{Kind: ClientRecovered, At: time.Duration(i) * BucketWidth})
		}
	}
	return events
}

// unseating lists the faults that a master's peers can notice.
var unseating = []string{"kill", "restart", "pause", "cpu", "partition", "failover"}

// timeTo is the seconds to the first event of a kind, from the first fault that could cause a failover.
func (t *Trial) timeTo(kind string, events []Event) Number {
	if len(t.Faults) == 0 {
		return unknown
	}
	onMaster := func(f Fault) bool { return f.Target == "master" || f.Target == "redis" }
	i := slices.IndexFunc(t.Faults, func(f Fault) bool { return onMaster(f) && slices.Contains(unseating, f.Type) })
	if i < 0 {
		i = slices.IndexFunc(t.Faults, func(f Fault) bool { return onMaster(f) && f.Lasting })
	}
	first := t.Faults[max(0, i)]
	for _, e := range events {
		if e.Kind == kind && e.At >= first.At {
			return Number((e.At - first.At).Seconds())
		}
	}
	if kind == ClientRecovered && !slices.ContainsFunc(t.Buckets, func(b Bucket) bool { return b.RedisErrors > 0 }) {
		return 0
	}
	return never
}
