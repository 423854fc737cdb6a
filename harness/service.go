package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/checker"
	labdb "github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// service is a user's app, seen from outside: its answers, and PostgreSQL's statistics.
type service struct {
	*Service
	trial         *trial
	table         labdb.Table
	copies        []*serviceInstance
	meter         *serviceMeter
	errors        errorReplies
	versionless   atomic.Bool
	found, missed atomic.Bool // it has answered a read of an existing id with a row; with 404
}

func (t *trial) openService(ctx context.Context) (_ app, err error) {
	table, use := t.table()
	s := &service{Service: t.options.Service, trial: t, table: table, meter: t.newServiceMeter()}
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := cmp.Or(t.postgres.Reset(ctx, table, use), t.postgres.ResetReads(ctx)); err != nil {
		return nil, err
	}
	databaseEnv, err := t.postgres.ServiceEnv(ctx, s.Schema)
	if errors.Is(err, labdb.ErrSchema) {
		return nil, &scenarios.Error{Source: "--schema", Cause: err.Error()}
	} else if err != nil {
		return nil, err
	}
	redisEnv, err := t.redis.ServiceEnv()
	if err != nil {
		return nil, err
	}
	for number := range t.App.Instances {
		s.copies = append(s.copies, &serviceInstance{service: s, number: number, env: slices.Concat(databaseEnv, redisEnv, t.serviceSettings(number))})
	}
	return s, cmp.Or(s.eachCopy(func(i *serviceInstance) error { return i.start(ctx) })...)
}

func (t *trial) serviceSettings(instance int) []string {
	pool := max(1, (t.Database.Connections+t.App.Instances-1-instance)/t.App.Instances)
	return []string{
		fmt.Sprint("INSTANCE=", instance), fmt.Sprint("DATABASE_POOL_SIZE=", pool),
		fmt.Sprint("CACHE_TTL_MS=", t.Cache.TTL.Milliseconds()), fmt.Sprint("CACHE_TTL_SECONDS=", int64((t.Cache.TTL+time.Second-1)/time.Second)),
		fmt.Sprint("REQUEST_TIMEOUT_MS=", t.App.Timeout.Milliseconds()), fmt.Sprint("REDIS_TIMEOUT_MS=", t.App.RedisTimeout.Milliseconds()),
	}
}

func (s *service) eachCopy(do func(*serviceInstance) error) []error {
	failures := make([]error, len(s.copies))
	var all sync.WaitGroup
	for n, i := range s.copies {
		all.Go(func() { failures[n] = do(i) })
	}
	all.Wait()
	return failures
}

func (s *service) instances() []faults.Server { return servers(s.copies...) }
func (s *service) database() faults.Server    { return s.trial.postgres }
func (s *service) keysOf(id int64) []string   { return []string{withID(s.key(), id)} }

func (s *service) warm(ctx context.Context) (time.Time, error) {
	return s.trial.warmByAsking(ctx, asker{
		ask: s.warmRow,
		done: func(ctx context.Context) error {
			s.sample() // so that the start and the warming are not counted
			return s.meter.begin(ctx)
		},
		keyRemedy: "give its own pattern with --key",
	})
}

func (s *service) startBackground() { s.meter.follow() }

func (s *service) sample() {
	for _, i := range s.copies {
		if p := i.process.Load(); p != nil {
			s.trial.recorder.ServiceCPU(p.newCPU())
		}
	}
}

// Its requests end at their deadlines, and its background work is its own affair.
func (*service) disconnect()     {}
func (*service) stopBackground() {}

// shutdownGrace is how long a copy has after SIGTERM, to flush what it has buffered.
const shutdownGrace = 3 * time.Second

func (s *service) drain(ctx context.Context, closing *record.Closing) error {
	unstarted := cmp.Or(s.eachCopy(func(i *serviceInstance) error { i.stop(shutdownGrace); return i.refusal })...)
	if err := cmp.Or(unstarted, s.meter.finish(ctx, closing)); err != nil {
		return err
	}
	if closing.Cautions = append(closing.Cautions, s.errors.cautions()...); s.versionless.Load() {
		closing.Cautions = append(closing.Cautions, "To have its answers checked, the service must send the row's version, as a top-level JSON field version or the header X-Row-Version.")
	}
	// Either would pass for a perfect cache.
	switch {
	case !s.meter.everRead && s.trial.Workload().Reach() > 0:
		return errors.New("the service never completed a read in the lab's database, so there is nothing to measure; see that it connects to $DATABASE_URL")
	case s.Schema != "" && s.missed.Load() && !s.found.Load():
		return errors.New("the service answered every read with 404; check --url, and that its schema has rows for the ids from 1")
	}
	return nil
}

// auditCaches cannot read the service's entries.
func (s *service) auditCaches(_ context.Context, closing *record.Closing, _ map[int64]checker.Copy) error {
	closing.Unaudited = true
	return nil
}

func (s *service) close() {
	s.eachCopy(func(i *serviceInstance) error { i.stop(0); return nil })
	s.meter.close()
}
