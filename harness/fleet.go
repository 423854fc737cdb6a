package harness

import (
	"context"
	"errors"
	"time"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// fleet is the app: instances behind a load balancer that knows at once which are up.
type fleet struct {
	instances []*instance
	retries   int
	rows      int64
}

func (t *trial) newFleet(ctx context.Context) (*fleet, error) {
	f := &fleet{retries: t.App.Retries, rows: t.Database.Rows}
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

// Serve implements engine.Target. A retry follows at once, within the same deadline.
func (f *fleet) Serve(ctx context.Context, arrival workloads.Arrival) engine.Result {
	l := f.route(arrival.Route)
	if l == nil {
		return engine.Result{Outcome: record.Failed}
	}
	l.inFlight.Add(1)
	defer l.inFlight.Add(-1)
	began := time.Now()
	for attempt := 0; ; attempt++ {
		answer, err := l.path.Read(ctx, strategies.Request{ID: arrival.ID})
		switch {
		case l.over.Err() != nil:
			return engine.Result{Outcome: record.Failed}
		case err == nil:
			cached := answer.Source == strategies.FromRedis || answer.Source == strategies.FromLocalCache
			return engine.Result{
				Outcome: f.judge(arrival.ID, answer.Row),
				Hit:     cached && attempt == 0,
				// Redis keeps a key through the millisecond of its expiry.
				Expired: cached && began.Sub(answer.Expires) > 2*time.Millisecond,
			}
		case errors.Is(err, strategies.ErrShed):
			return engine.Result{Outcome: record.Shed}
		case attempt == f.retries || ctx.Err() != nil:
			return engine.Result{Outcome: record.Failed}
		}
	}
}

// judge holds an answer to the table, in which ids 1..rows exist and never change.
func (f *fleet) judge(id int64, row strategies.Row) record.Outcome {
	if exists := id <= f.rows; row.ID != id || row.Absent == exists {
		return record.Wrong
	}
	return record.OK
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

func (f *fleet) disconnect() {
	for _, l := range f.lives() {
		l.disconnect()
	}
}

func (f *fleet) close() {
	f.disconnect()
	f.stopBackground()
}
