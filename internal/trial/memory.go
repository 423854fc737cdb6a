package trial

import (
	"runtime"
	"runtime/debug"
	"sync"
)

const (
	highRate     = 10_000
	ballastBytes = 64 << 20
	readiedBytes = 128 << 20 // the garbage of one collection, and the stacks of a burst
)

// ballast is never touched, so it takes no memory. It spaces out the garbage collections of a
// small heap, each of which makes requests late, and leaves those of a large one as they were.
var ballast = sync.OnceValue(func() []byte { return make([]byte, ballastBytes) })

// readyMemory collects the last trial's garbage. For a high rate it also touches what the trial
// will use: in a virtual machine, first touches are slow enough to make requests late.
func readyMemory(peakRate float64) {
	if peakRate < highRate {
		debug.FreeOSMemory()
		return
	}
	ballast()
	runtime.GC()
	pages := make([]byte, readiedBytes)
	for i := 0; i < len(pages); i += 4096 {
		pages[i] = 1
	}
	runtime.KeepAlive(pages)
	runtime.GC()
}
