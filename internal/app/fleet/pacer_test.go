package fleet

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cachelab/cachelab/scenarios"
)

type slowed struct{ extra atomic.Int64 }

func (s *slowed) Slowdown() time.Duration { return time.Duration(s.extra.Load()) }

// admitted has ten connections send statements back to back for ten seconds, and counts them.
func admitted(t *testing.T, p *pacer, each time.Duration) int64 {
	var count atomic.Int64
	var connections sync.WaitGroup
	end := time.Now().Add(10 * time.Second)
	for range 10 {
		connections.Go(func() {
			for p.admit(t.Context(), each, true); time.Now().Before(end); p.admit(t.Context(), each, true) {
				count.Add(1)
				time.Sleep(each)
			}
		})
	}
	connections.Wait()
	return count.Load()
}

func TestThePacerSharesOutConnectionTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &slowed{}
		p := newPacer(server)
		p.holdTo(scenarios.Database{Connections: 10, MaxQPS: 100, QueryTime: 2 * time.Millisecond})
		want := func(what string, got, want int64) {
			if got < want || got > want+6 { // the burst
				t.Errorf("%s: %d were admitted, want %d", what, got, want)
			}
			time.Sleep(time.Minute)
		}
		want("usual queries", admitted(t, p, 2*time.Millisecond), 1000)
		want("queries that cost twice as much", admitted(t, p, 4*time.Millisecond), 500)
		server.extra.Store(int64(6 * time.Millisecond))
		want("slowed queries", admitted(t, p, 2*time.Millisecond), 250)

		server.extra.Store(int64(time.Minute))
		p.admit(t.Context(), 2*time.Millisecond, true)
		server.extra.Store(0)
		want("queries after a slowdown has ended", admitted(t, p, 2*time.Millisecond), 999)

		p.holdTo(scenarios.Database{Connections: 10, QueryTime: 2 * time.Millisecond})
		want("queries with no capacity but the pool's", admitted(t, p, 2*time.Millisecond), 50_000)
	})
}
