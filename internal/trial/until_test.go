package trial

import (
	"testing"
	"time"

	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

func TestATrialWaitsForAllThatIsToCome(t *testing.T) {
	const never, users = 0, "traffic: [{name: users, rate: 1000}]\n"
	const kill = users + "redis: {topology: cluster, failure_timeout: 10s}\nfaults: [{at: 1s, type: kill, target: master}]"
	for name, tc := range map[string]struct {
		text                         string
		idle, outage, promoted, want int // seconds
	}{
		"nothing":                 {text: users, want: 4},
		"an outage":               {text: users, outage: 7, want: 11},
		"a fault or an action":    {text: users, idle: 9, want: 13},
		"a ramp":                  {text: "traffic: [{name: users, rate: [{at: 0s, rate: 10}, {at: 20s, rate: 1000}]}]", want: 24},
		"a stream that stops":     {text: "traffic: [{name: a, rate: 10}, {name: b, rate: 10, start: 8s, stop: 12s}]", want: 16},
		"an expiry":               {text: users + "cache: {ttl: 4h, age: 3h59m40s}", want: 24},
		"the echo of a refill":    {text: users + "cache: {ttl: 10s, warm: cold}", outage: 3, want: 17},
		"a window":                {text: users + "windows: [{name: w, start: 1s, stop: 30s}]", want: 30},
		"a window with no stop":   {text: users + "windows: [{name: w, start: 1s}]", want: never},
		"a promotion":             {text: kill, idle: 1, promoted: 12, want: 17},
		"a promotion that is not": {text: kill, idle: 1, want: 26},
	} {
		s, err := scenarios.Parse("test", []byte("duration: 60s\nuntil: recovered\nstrategies: [{name: a}]\n"+tc.text))
		if err != nil {
			t.Fatal(name, err)
		}
		planned, err := plan.New(s, plan.Supplied{})
		if err != nil {
			t.Fatal(name, err)
		}
		var now time.Duration
		seconds := func(n int) time.Duration { return time.Duration(n) * time.Second }
		watch := newRecoveryWatch(planned.Plans[0].Ending(), func() (time.Duration, bool) {
			return seconds(tc.idle), now >= seconds(tc.idle)
		})
		ended := never
		for ; ended == never && now < s.Duration-time.Second; now += record.BucketWidth {
			var tally record.Tally
			tally.Outcomes[record.OK] = 100
			if now < seconds(tc.outage) {
				tally.Outcomes[record.Failed] = 50
			}
			tally.Latency = record.Histogram{{1000, 100}}
			node := &record.NodeSample{Role: record.Replica}
			if tc.promoted > 0 && now >= seconds(tc.promoted) {
				node.Role = record.Master
			}
			if watch.mayEnd(record.Bucket{Streams: []record.Tally{tally}, Nodes: []*record.NodeSample{node}}) {
				ended = int((now + record.BucketWidth).Seconds())
			}
		}
		if ended != tc.want {
			t.Errorf("with %s, it may end at %d s, want %d s", name, ended, tc.want)
		}
	}
}
