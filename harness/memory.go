package harness

import (
	"runtime"
	"sync"
)

const (
	ballastBytes    = 48 << 20
	mostReadied     = 128 << 20
	bytesPerRequest = 2 << 10 // of garbage and stack, with room for a burst
)

// ballast is never touched, so it takes no memory. It spaces out the garbage collections of a
// small heap, each of which makes requests late, and leaves those of a large one as they were.
var ballast = sync.OnceValue(func() []byte { return make([]byte, ballastBytes) })

// readyMemory collects the last trial's garbage, and touches what this one's first second will
// use. In a virtual machine, first touches are slow enough to leave a high rate behind from 0s.
func readyMemory(peakRate float64) {
	ballast()
	pages := make([]byte, min(int(peakRate*bytesPerRequest), mostReadied))
	for i := 0; i < len(pages); i += 4096 {
		pages[i] = 1
	}
	runtime.KeepAlive(pages)
	runtime.GC()
}
