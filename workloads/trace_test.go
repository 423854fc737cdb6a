package workloads

import (
	"testing"
	"time"
)

func FuzzParseTrace(f *testing.F) {
	file := AppendTraceHeader(nil, time.Second)
	f.Add(AppendTraceRequest(AppendTraceRequest(file, 0, 1, Read), time.Millisecond, 2, Write))
	f.Fuzz(func(t *testing.T, file []byte) {
		trace, err := ParseTrace(file)
		if err != nil {
			return
		}
		playing := replay{trace: trace, cursor: cursor{rest: trace.requests}}
		var before float64
		for range 2 * (trace.Reads + trace.Writes) {
			at := playing.advance()
			if at < before || playing.id < 1 || playing.id > trace.Keys {
				t.Fatalf("id %d of %d at %v s, after %v s", playing.id, trace.Keys, at, before)
			}
			before = at
		}
	})
}
