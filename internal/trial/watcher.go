package trial

import (
	"context"
	"sync"
	"syscall"
	"time"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/servers/link"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
)

// watcher samples what no request can tell: the state of Redis, and the health of the lab itself.
type watcher struct {
	watching context.Context
	cancel   context.CancelFunc
	samplers sync.WaitGroup
	events   []record.Event
}

func watch(recorder *engine.Recorder, servers *redis.Topology, echo *link.Echo, sampleApp func()) *watcher {
	w := &watcher{}
	w.watching, w.cancel = context.WithCancel(context.Background())

	w.every(10*time.Millisecond, func() {
		if took, err := echo.RoundTrip(); err == nil {
			recorder.Echo(took)
		}
	})

	used := cpuTime()
	w.every(record.BucketWidth/4, func() {
		total := cpuTime()
		recorder.CPU(total - used)
		used = total
		sampleApp()
		recorder.Flush()
	})

	accused := false
	servers.Survey(w.watching) // so that the counts leave out the warming
	w.every(record.BucketWidth/2, func() {
		survey := servers.Survey(w.watching)
		recorder.Nodes(samplesOf(survey, servers.NodeNames(), recorder.Now()))
		if survey.Counted {
			recorder.Usage(record.Usage{Bytes: survey.Bytes, Keys: survey.Keys})
		}
		if survey.Accuser != "" && !accused {
			w.events = append(w.events, record.Event{Kind: record.Detected, At: recorder.Now(), Server: survey.Accuser})
		}
		accused = survey.Accuser != "" || accused && !survey.Counted
		for _, name := range survey.Promoted {
			w.events = append(w.events, record.Event{Kind: record.Promoted, At: recorder.Now(), Server: name})
		}
	})
	return w
}

func samplesOf(survey redis.Survey, names []string, now time.Duration) (samples []*record.NodeSample, slow []record.SlowCommand) {
	samples = make([]*record.NodeSample, len(names))
	for i, view := range survey.Nodes {
		if view == nil {
			continue
		}
		samples[i] = &record.NodeSample{
			Role: roleOf(view), Bytes: view.Bytes, Keys: view.Keys, Clients: view.Clients, Behind: view.Behind,
			Fork: view.Fork, Slow: int64(len(view.Slow)), NodeCounts: record.NodeCounts(view.Counts),
		}
		for _, entry := range view.Slow {
			slow = append(slow, record.SlowCommand{Node: names[i], At: now, Took: entry.Took, Command: entry.Command})
		}
	}
	return samples, slow
}

func roleOf(view *redis.NodeView) string {
	switch {
	case view.Unlinked: // also while it loads a full resync
		return record.Unlinked
	case view.Loading:
		return record.Loading
	case view.Master:
		return record.Master
	}
	return record.Replica
}

func (w *watcher) every(period time.Duration, sample func()) {
	w.samplers.Go(func() {
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				sample()
			case <-w.watching.Done():
				return
			}
		}
	})
}

// stop returns the steps of any failover that it saw.
func (w *watcher) stop() []record.Event {
	w.cancel()
	w.samplers.Wait()
	return w.events
}

// cpuTime is what this process has used, without the servers.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
