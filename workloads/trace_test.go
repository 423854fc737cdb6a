package workloads

import (
	"slices"
	"testing"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
)

func pagedTrace(keyspaces []string, keys ...TraceKey) []byte {
	return AppendPagedRequest(AppendPagedHeader(nil, time.Second, keyspaces), 0, keys, Read)
}

func firstArrival(t *testing.T, file []byte, keyspace string) Arrival {
	t.Helper()
	trace, err := ParseTrace(file)
	if err != nil {
		t.Fatal(err)
	}
	return NewSchedule(Traffic{
		Streams:   []Stream{{Keyspace: keyspace, Keys: Keys{Pattern: Traced, Trace: trace}}},
		Keyspaces: []Keyspace{{"b", 9}, {"a", 9}},
	}, 1).Next()
}

func TestATraceFindsItsKeyspacesByName(t *testing.T) {
	a := firstArrival(t, pagedTrace([]string{"a", "b"}, TraceKey{0, 3}, TraceKey{0, 4}, TraceKey{1, 5}), "")
	if a.ID != rowid.Of(1, 3) || !slices.Equal(a.More, []int64{rowid.Of(1, 4), 5}) || !slices.Equal(a.Batches, []int{1, 1, 2}) {
		t.Errorf("%+v", a)
	}
}

func TestAPlainTracePlaysInItsStreamsKeyspace(t *testing.T) {
	const file = "cachelab trace 1\n\xc0\x84\x3d\xe8\x07\x07" // in 1 s, a write of id 3 at 1 ms
	for keyspace, id := range map[string]int64{"": 3, "a": rowid.Of(1, 3)} {
		if a := firstArrival(t, []byte(file), keyspace); a.ID != id || a.Op != Write || a.At != time.Millisecond || a.More != nil {
			t.Errorf("in %q: %+v", keyspace, a)
		}
	}
}

func TestADamagedPagedTraceIsRefused(t *testing.T) {
	two := []string{"a", "b"}
	sound := pagedTrace(two, TraceKey{0, 1}, TraceKey{1, 1})
	for name, file := range map[string][]byte{
		"cut short":           sound[:len(sound)-1],
		"out of order":        pagedTrace(two, TraceKey{1, 1}, TraceKey{0, 1}),
		"an unused keyspace":  pagedTrace(two, TraceKey{0, 1}),
		"an unknown keyspace": pagedTrace([]string{"a"}, TraceKey{0, 1}, TraceKey{1, 1}),
		"one name twice":      pagedTrace([]string{"a", "a"}, TraceKey{0, 1}, TraceKey{1, 1}),
		"too long a page":     pagedTrace([]string{""}, slices.Repeat([]TraceKey{{0, 1}}, MaxPageKeys+1)...),
	} {
		if _, err := ParseTrace(file); err == nil {
			t.Errorf("%s is taken", name)
		}
	}
}

func FuzzParseTrace(f *testing.F) {
	file := AppendTraceHeader(nil, time.Second)
	f.Add(AppendTraceRequest(AppendTraceRequest(file, 0, 1, Read), time.Millisecond, 2, Write))
	f.Add(pagedTrace([]string{"a", "b"}, TraceKey{0, 1}, TraceKey{1, 2}))
	f.Fuzz(func(t *testing.T, file []byte) {
		trace, err := ParseTrace(file)
		if err != nil {
			return
		}
		playing := replay{cursor: trace.start()}
		var before float64
		for range 2 * (trace.Reads + trace.Writes) {
			at := playing.advance()
			if row := playing.keys[0].Row; at < before || row < 1 || row > trace.Keys {
				t.Fatalf("row %d of %d at %v s, after %v s", row, trace.Keys, at, before)
			}
			before = at
		}
	})
}
