package harness

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// fleet is the app: instances behind a load balancer that knows at once which are up.
type fleet struct {
	instances []*instance
	first     *strategies.Path // as instance 0 began, for how rows are kept
	draining  sync.WaitGroup   // instances that a deploy has replaced
	replaced  sync.Map         // of those lives, until they have drained
}

func (t *trial) newFleet(ctx context.Context) (*fleet, error) {
	f := &fleet{}
	for number := range t.App.Instances {
		i := &instance{trial: t, number: number}
		l, err := i.boot(ctx, true)
		if err != nil {
			f.close()
			return nil, err
		}
		i.life.Store(l)
		f.instances = append(f.instances, i)
	}
	f.first = f.instances[0].life.Load().path
	return f, nil
}

func (f *fleet) lives() (up []*life) {
	for _, i := range f.instances {
		if l := i.life.Load(); l != nil {
			up = append(up, l)
		}
	}
	return up
}

// route returns nil if every instance is down.
func (f *fleet) route(draw uint32) *life {
	size := uint32(len(f.instances))
	if l := f.instances[draw%size].life.Load(); l != nil {
		return l
	}
	if up := f.lives(); len(up) > 0 {
		return up[draw/size%uint32(len(up))]
	}
	return nil
}

// Serve implements engine.Target.
func (f *fleet) Serve(ctx context.Context, arrival workloads.Arrival) engine.Result {
	l := f.route(arrival.Route)
	if l == nil {
		return engine.Result{Outcome: record.Failed}
	}
	l.inFlight.Add(1)
	defer l.inFlight.Add(-1)
	if len(arrival.More) > 0 {
		return l.readMany(ctx, append([]int64{arrival.ID}, arrival.More...))
	} else if arrival.Op == workloads.Read {
		return l.read(ctx, arrival.ID)
	}
	return engine.Result{Outcome: l.write(ctx, arrival)}
}

func (f *fleet) startBackground() {
	for _, l := range f.lives() {
		l.path.Start()
	}
}

func (f *fleet) stopBackground() {
	for _, l := range f.lives() {
		l.path.Close()
	}
}

// shutDown ends the instances in good order, so that only a crash loses a buffered write.
func (f *fleet) shutDown(ctx context.Context) (err error) {
	f.draining.Wait()
	for _, l := range f.lives() {
		err = errors.Join(err, l.path.Shutdown(ctx))
	}
	return err
}

func (f *fleet) disconnect() {
	for _, l := range f.lives() {
		l.disconnect()
	}
	for l := range f.replaced.Range {
		l.(*life).disconnect()
	}
}

func (f *fleet) close() {
	f.disconnect()
	f.stopBackground()
}

// poolWait is how long the calls of the instances that are up have waited for a connection, since it was last asked.
func (f *fleet) poolWait() (waited time.Duration) {
	for _, l := range f.lives() {
		for _, client := range l.counted {
			waited += client.poolWait()
		}
	}
	return waited
}

// keysOf names a row's copies in Redis. After a deploy, the new release may have others.
func (f *fleet) keysOf(id int64) []string {
	keys, _ := f.first.Keys(id)
	for _, i := range f.instances {
		if l := i.life.Load(); l != nil && l.path.Deployed {
			newer, _ := l.path.Keys(id)
			return slices.Compact(append(keys, newer...))
		}
	}
	return keys
}
