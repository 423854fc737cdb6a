package strategies

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Path is the read and write path of one app instance. It is built from the database
// outwards: each layer replaces Read, or another part, with a wrapper of it.
type Path struct {
	Env

	// Read is the path as built so far, and the whole of it in the end.
	Read Read
	// ReadMany takes a request for several rows through Read.
	ReadMany ReadMany
	// Rebuild is the path below the lookup: it queries the row and fills the cache, whatever that holds.
	Rebuild Read
	// MayRetry is asked before each retry, counted from 1, and may wait.
	MayRetry func(ctx context.Context, retry int) bool
	// Lifetime is how long a row counts as fresh. Zero means that it is not cached.
	Lifetime func(Row) time.Duration
	// KeepExpired leaves rows in Redis after their lifetime.
	KeepExpired bool
	// Grace leaves them there for so much longer.
	Grace time.Duration
	// Uncached keeps rows out of Redis altogether.
	Uncached bool
	// Fill stores the result of a query. A fill that fails costs a later miss.
	Fill func(ctx context.Context, req Request, entry Entry)

	// Write is the write path. Invalidate and Put are its steps in the cache.
	Write      Write
	Invalidate func(ctx context.Context, id int64) error
	Put        func(ctx context.Context, row Row) error
	// Local finds the instance's own copy of a row, and counts as no use of it.
	Local func(id int64) (Entry, bool)

	layout   layout
	gapsOnly bool
	// fillAside, if set, takes the fill of a request that Redis has failed.
	fillAside func(context.Context, Entry)
	storage   [rowid.MaxKeyspaces]storage

	guarded    Read // the query, behind its guards
	lookUpAll  lookUpAll
	redisWraps int // how many layers stand between the path and Redis
	// answersInFront says that a layer will answer for an id without a lookup.
	answersInFront func(ctx context.Context, id int64) bool
	rebuildsHits   bool // a layer may query a row that the lookup has found
	// applies says which reads the layer that is being installed works on.
	applies func(ctx context.Context, id int64) bool

	setups, shutdowns []func(context.Context) error
	starts            []func(context.Context)

	randomMu sync.Mutex
	random   *rand.Rand

	background context.Context
	stop       context.CancelFunc
	jobsMu     sync.Mutex
	jobs       sync.WaitGroup
}

// Build nests the layers around cache-aside and runs their set-up. Start the
// path when its traffic does, and close it when it is no longer needed.
func Build(ctx context.Context, env Env, layers []Layer) (*Path, error) {
	for i, layer := range layers {
		if err := Fits(layer, layers[:i]); err != nil {
			return nil, err
		}
	}
	p := newPath(env)

	p.install(layers, writing, keeping, routing, guard, fill)
	p.guarded = p.Read
	p.Read = p.filling(p.loadTogether)
	p.install(layers, coordination)
	p.Rebuild = p.Read
	p.Read = p.lookUp
	p.install(layers, lookup, front)
	if p.OnDatabaseError == CacheError {
		p.Read = failingOnCachedErrors(p.Read)
	}
	if slices.ContainsFunc(p.Keyspaces, func(k Keyspace) bool { return k.OnlyInRedis }) {
		p.Read, p.Write = p.readingKept(p.Read), p.writingKept(p.Write)
	}
	p.Read = p.retrying(p.batching(p.Read))
	p.install(layers, retries, manyKeys)

	for _, setup := range p.setups {
		if err := setup(ctx); err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

// newPath has the parts that the layers will wrap. Its Read is the database query alone.
func newPath(env Env) *Path {
	p := &Path{Env: env, random: rand.New(rand.NewPCG(uint64(env.Seed), uint64(env.Instance)))}
	p.background, p.stop = context.WithCancel(context.Background())
	p.Lifetime, p.Read, p.Fill = p.rowLifetime, p.load, p.set
	p.Invalidate, p.Put = p.invalidate, p.put
	p.Local = func(int64) (Entry, bool) { return Entry{}, false }
	p.MayRetry = func(context.Context, int) bool { return true }
	p.applies = func(context.Context, int64) bool { return true }
	p.answersInFront = func(context.Context, int64) bool { return false }
	p.lookUpAll = func(ctx context.Context, keys []string, mget bool) []*redis.Cmd {
		return sendLookups(ctx, p.Pipeliner, p.Cluster, keys, mget)
	}
	p.layout, p.ReadMany = p.plainLayout(), p.readMany
	for i, keyspace := range p.Keyspaces {
		if keyspace.OnlyInRedis {
			p.storage[i].layout = new(p.plainLayout())
		}
	}
	CacheAside{}.Install(p)
	return p
}

// install takes the slots innermost first. A user's own layers wrap the built-in ones of their slot.
func (p *Path) install(layers []Layer, slots ...slot) {
	for _, slot := range slots {
		for _, kind := range slices.Backward(catalog) {
			for _, layer := range layers {
				if kind.slot == slot && kind.describes(layer) {
					layer.Install(p)
				}
			}
		}
		for _, layer := range layers {
			if kind, builtIn := KindOf(layer); !builtIn && kind.slot == slot {
				layer.Install(p)
			}
		}
	}
}

// OnSetup adds work that must succeed before the instance takes traffic.
func (p *Path) OnSetup(setup func(context.Context) error) { p.setups = append(p.setups, setup) }

// OnStart adds a background job that begins when the instance starts to take traffic.
func (p *Path) OnStart(job func(context.Context)) { p.starts = append(p.starts, job) }

// Start begins those jobs.
func (p *Path) Start() {
	for _, job := range p.starts {
		p.Go(job)
	}
}

// Go runs a job in the background. Its context ends when the path is closed.
func (p *Path) Go(job func(ctx context.Context)) {
	p.jobsMu.Lock()
	defer p.jobsMu.Unlock()
	if p.background.Err() == nil {
		p.jobs.Go(func() { job(p.background) })
	}
}

// every runs a job in the background at an interval, from the instance's start.
func (p *Path) every(interval time.Duration, job func(context.Context)) {
	p.OnStart(func(ctx context.Context) {
		for ticks := time.Tick(interval); ; job(ctx) {
			select {
			case <-ticks:
			case <-ctx.Done():
				return
			}
		}
	})
}

// detach gives work that a request began a life of its own, which ends with the path's.
func (p *Path) detach(request context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request), timeout)
	p.jobsMu.Lock()
	defer p.jobsMu.Unlock()
	if p.background.Err() != nil {
		cancel()
		return ctx, cancel
	}
	p.jobs.Add(1)
	forget := context.AfterFunc(p.background, cancel)
	return ctx, func() { forget(); cancel(); p.jobs.Done() }
}

// sleep returns false if the context ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// OnShutdown adds work for an orderly end, which an instance that crashes never does.
func (p *Path) OnShutdown(work func(context.Context) error) { p.shutdowns = append(p.shutdowns, work) }

// Shutdown closes the path, and then does that work.
func (p *Path) Shutdown(ctx context.Context) (err error) {
	p.Close()
	for _, work := range p.shutdowns {
		err = errors.Join(err, work(ctx))
	}
	return err
}

// Close stops the background work and waits for it.
func (p *Path) Close() {
	p.jobsMu.Lock()
	p.stop()
	p.jobsMu.Unlock()
	p.jobs.Wait()
}

// Random draws from (0, 1], seeded for this instance.
func (p *Path) Random() float64 {
	p.randomMu.Lock()
	defer p.randomMu.Unlock()
	return 1 - p.random.Float64()
}
