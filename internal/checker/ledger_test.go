package checker

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/cachelab/cachelab/record"
)

// play runs a history of one id, a step each millisecond, and returns the outcome
// of each read with its staleness. The table has rows 1 to 10.
//
//	w, d      issue the next version, as a row or as a delete
//	s2, a2    version 2 is saved; is acknowledged
//	r         a read begins
//	=2, =none the oldest open read answers
func play(t *testing.T, l *Ledger, id int64, history string) string {
	var reads []Read
	var outcomes []string
	for i, step := range strings.Fields(history) {
		now, version := time.Duration(i)*time.Millisecond, int64(0)
		_, _ = fmt.Sscan(step[1:], &version)
		switch step[0] {
		case 'w', 'd':
			l.Issue(id, step == "d")
		case 's':
			l.Saved(id, version)
		case 'a':
			l.Acknowledge(id, version, now, nil)
		case 'r':
			reads = append(reads, l.Begin(id, 0, now))
		case '=':
			outcome, staleness := l.Judge(reads[0], Answer{Copy: Copy{id, version, step == "=none"}, At: now})
			reads, outcomes = reads[1:], append(outcomes, strings.TrimSuffix(fmt.Sprint(outcome, " ", staleness), " 0s"))
		default:
			t.Fatal("no such step:", step)
		}
	}
	return strings.Join(outcomes, ", ")
}

func TestHistories(t *testing.T) {
	const row, noRow = 1, 11
	for _, tc := range []struct {
		name          string
		id            int64
		history, want string
	}{
		{"no write", row, "r =1 r =none", "ok, wrong"},
		{"no row", noRow, "r =none r =1", "ok, wrong"},
		{"a read after an acknowledgement", row, "w s2 a2 r =2 r =1", "ok, stale 3ms"},
		{"a read that began before it", row, "w r s2 a2 =1", "ok"},
		{"a commit that is not yet acknowledged", row, "w s2 r =1 r =2", "ok, ok"},
		{"a write that timed out convicts nobody", row, "w r =2 r =1 r =2", "ok, ok, ok"},
		{"nor does it excuse an older copy", row, "w a2 w r =1 r =2", "stale 2ms, ok"},
		{"staleness runs from the first later write", row, "w a2 w a3 r =1 r =2", "stale 3ms, stale 3ms"},
		{"acknowledgements out of order", row, "w w a3 a2 r =2 r =1", "stale 2ms, stale 4ms"},
		{"a version that nobody wrote", row, "w a2 r =3", "wrong"},
		{"a deleted row is a version", row, "d a2 r =none r =1 r =2", "ok, stale 3ms, wrong"},
		{"a delete in flight", row, "r d =none", "ok"},
		{"a delete that timed out", row, "d r =none r =1", "ok, ok"},
		{"a row that came back", row, "d a2 w a3 r =none", "wrong"},
		{"a row that is coming back", row, "d a2 w r a3 =none", "ok"},
		{"an insert", noRow, "w r =none a1 r =none r =1", "ok, wrong, ok"},
	} {
		if got := play(t, NewLedger(Keyspace{Rows: 10}), tc.id, tc.history); got != tc.want {
			t.Errorf("%s: %q gives %q, want %q", tc.name, tc.history, got, tc.want)
		}
	}
}

func TestAnotherRowIsWrong(t *testing.T) {
	l := NewLedger(Keyspace{Rows: 10})
	if got, _ := l.Judge(l.Begin(1, 0, 0), Answer{Copy: Copy{ID: 2, Version: 1}}); got != record.Wrong {
		t.Error(got)
	}
}

func TestLostWrites(t *testing.T) {
	for _, tc := range []struct {
		history      string
		stored, want int64
	}{
		{"w s2 a2", 2, 0},
		{"w w", 1, 0},               // never acknowledged
		{"w a2 w a3 w a4", 1, 3},    // all in a buffer
		{"w a2 w a3 s3 w a4", 3, 1}, // flushed once
		{"w a2 w a3 w a4", 3, 1},    // and its reply was lost
		{"w a2 w w a4", 1, 2},       // one between them failed
		{"w a2 w a3 w s4", 4, 0},    // replaced by a later write
		{"w w w a4 a2 a3 s2", 2, 2}, // acknowledged out of order
		{"w s2 a2", 1, 1},           // the database itself lost it
	} {
		l := NewLedger(Keyspace{Rows: 10})
		if play(t, l, 1, tc.history); l.Lost(1, tc.stored) != tc.want {
			t.Errorf("%q with version %d stored: %d lost, want %d", tc.history, tc.stored, l.Lost(1, tc.stored), tc.want)
		}
	}
}

func TestOutOfDate(t *testing.T) {
	l := NewLedger(Keyspace{Rows: 10})
	play(t, l, 1, "w a2 w")
	for held, want := range map[Copy]bool{{1, 1, false}: true, {1, 2, false}: false, {1, 3, false}: false, {1, 0, true}: true} {
		if l.OutOfDate(1, held) != want {
			t.Errorf("%+v: want %v", held, want)
		}
	}
}

func TestMemoryFollowsKeysAndStalenessSurvives(t *testing.T) {
	const writes, firstAck = 200_000, time.Millisecond
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	l, before := NewLedger(Keyspace{Rows: 10}), heap()
	staleness := func(id, version int64, now time.Duration) time.Duration {
		_, staleness := l.Judge(l.Begin(id, 0, now), Answer{Copy: Copy{ID: id, Version: version}})
		return staleness
	}
	for i := range int64(writes) {
		now := firstAck + time.Duration(i)*time.Millisecond
		for id := int64(1); id <= 2; id++ {
			version, _ := l.Issue(id, false)
			l.Acknowledge(id, version, now, &Trace{})
		}
		l.Begin(1000+i, 0, now)
		if i%10 == 0 && staleness(1, 1, now) != now-firstAck {
			t.Fatalf("a copy that is still read has a staleness of %v at %v", staleness(1, 1, now), now)
		}
	}
	if grown := heap() - before; grown > 200_000 {
		t.Errorf("two ids take %d bytes", grown)
	}
	for _, version := range []int64{1, 1000, 100_000, 199_000} {
		now := writes * time.Millisecond
		if got, exact := staleness(2, version, now), now-time.Duration(version)*time.Millisecond; got > exact || got < exact*3/4 {
			t.Errorf("version %d, read for the first time: %v, and in truth %v", version, got, exact)
		}
	}
}

func TestATimelineHasTheFillTheWriteAndTheRead(t *testing.T) {
	l, trace := NewLedger(Keyspace{Rows: 10}), &Trace{Instance: 3}
	version, _ := l.Issue(1, false)
	trace.Add(record.Step{At: 2, Kind: record.WriteCommitted})
	l.Acknowledge(1, version, 3, trace)
	for range 2 { // the second read of a copy adds nothing
		l.Judge(l.Begin(1, 0, 5), Answer{Copy: Copy{ID: 1, Version: 1}, At: 6, Origin: []record.Step{{At: 1, Kind: record.LoadBegan}, {At: 4, Kind: record.LoadEnded}}})
	}
	trace.Add(record.Step{At: 7, Kind: record.WriteCalledRedis})
	for id := range int64(10) {
		l.Judge(l.Begin(id+1, 0, 8), Answer{Copy: Copy{ID: id + 1, Absent: true}})
	}

	anomalies := l.Anomalies()
	var kinds []string
	for _, step := range anomalies[0].Steps {
		kinds = append(kinds, step.Kind)
	}
	const want = "load_began write_committed load_ended read_began read_answered write_called_redis"
	if got := strings.Join(kinds, " "); got != want || len(anomalies) != 1+firstFew || anomalies[0].Floor != 2 {
		t.Errorf("steps %q, of %d anomalies", got, len(anomalies))
	}
}
