package harness

import (
	"context"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// app is what a trial puts to the test: the lab's own fleet, or a user's service.
type app interface {
	engine.Target
	exposed
	// The rest are in the order of a trial.
	warm(ctx context.Context) (zero time.Time, err error)
	startBackground()
	sample() // several times a bucket
	disconnect()
	stopBackground()
	// drain ends the instances in good order, and waits for the queries in flight.
	drain(ctx context.Context, closing *record.Closing) error
	auditCaches(ctx context.Context, closing *record.Closing, stored map[int64]checker.Copy) error
	close()
}

// exposed is what faults need of it.
type exposed interface {
	instances() []faults.Server
	database() faults.Server
	keysOf(id int64) []string
}

func (t *trial) openApp(ctx context.Context) (_ app, err error) {
	if t.strategy.Name == scenarios.Service {
		return t.openService(ctx)
	}
	if t.database, err = t.openDatabase(ctx); err != nil {
		return nil, err
	}
	if t.fleet, err = t.newFleet(ctx); err != nil {
		t.database.close()
		return nil, err
	}
	return builtIn{t.fleet, t}, nil
}

// builtIn is the lab's own app: its fleet, and the pool that they share.
type builtIn struct {
	*fleet
	trial *trial
}

func (a builtIn) instances() []faults.Server { return servers(a.fleet.instances...) }

func (a builtIn) database() faults.Server { return a.trial.postgres }

func (a builtIn) sample() { a.trial.recorder.PoolWait(a.poolWait()) }

// warm asks a read path of the user's for each row, since only it knows how it keeps one.
func (a builtIn) warm(ctx context.Context) (time.Time, error) {
	t := a.trial
	if !t.options.Own[t.strategy.Name].Replaces() {
		return t.warm(ctx)
	}
	lives := a.lives()
	return t.warmByAsking(ctx, asker{
		ask: func(ctx context.Context, id int64, turn int) error {
			_, err := lives[turn%len(lives)].path.Read(ctx, strategies.Request{ID: id})
			return err
		},
		done:      func(ctx context.Context) error { t.database.queries.Wait(); return t.postgres.ResetReads(ctx) },
		keyRemedy: "keep each row under Path.Key",
	})
}

func (a builtIn) drain(ctx context.Context, closing *record.Closing) (err error) {
	db := a.trial.database
	db.pool.Reset() // a fault may have broken connections that nothing has used since
	if err = a.shutDown(ctx); err == nil {
		closing.ServerQueries, closing.Unseen, err = db.drain(ctx)
	}
	return err
}

func (a builtIn) close() {
	a.fleet.close()
	a.trial.database.close()
}
