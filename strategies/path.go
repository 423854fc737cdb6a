package strategies

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// Path is the read path of one app instance. It is built from the database
// outwards: each layer replaces Read, or another part, with a wrapper of it.
type Path struct {
	Env

	// Read is the path as built so far, and the whole of it in the end.
	Read Read
	// Rebuild is the path below the lookup: it loads and fills whatever the cache holds.
	Rebuild Read
	// Lifetime is how long a row counts as fresh. Zero means that it is not cached.
	Lifetime func(Row) time.Duration
	// KeepExpired leaves rows in Redis after their lifetime.
	KeepExpired bool

	setups []func(context.Context) error
	starts []func(context.Context)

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
	for _, layer := range layers {
		if _, ok := KindOf(layer); !ok {
			return nil, fmt.Errorf("layer %T is not in the catalog", layer)
		}
	}
	p := &Path{Env: env, random: rand.New(rand.NewPCG(uint64(env.Seed), uint64(env.Instance)))}
	p.background, p.stop = context.WithCancel(context.Background())
	p.Lifetime = p.rowLifetime
	p.Read = p.load

	p.install(layers, guard, fill)
	p.Read = p.filling(p.Read)
	p.install(layers, coordination)
	p.Rebuild = p.Read
	p.Read = p.lookUp
	p.install(layers, lookup, front)

	for _, setup := range p.setups {
		if err := setup(ctx); err != nil {
			p.Close()
			return nil, err
		}
	}
	return p, nil
}

func (p *Path) install(layers []Layer, slots ...slot) {
	for _, kind := range slices.Backward(catalog) {
		if i := slices.IndexFunc(layers, kind.describes); i >= 0 && slices.Contains(slots, kind.slot) {
			layers[i].Install(p)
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
