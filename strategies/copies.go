package strategies

import (
	"context"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
)

// copies is the memory of a local cache. A drop also voids the fetches of that
// id that are in flight, which may carry the row from before it.
type copies struct {
	cache *otter.Cache[int64, Entry]

	mu        sync.Mutex
	fetches   map[int64]*fetch
	untrusted bool
	dropped   [1024]time.Time // when last, for the ids that share each remainder
	emptied   time.Time
}

// fetch is shared by the requests that have missed an id since its last drop.
type fetch struct{ requests int }

func newCopies(p *Path, size int, ttl time.Duration) *copies {
	c := &copies{
		cache:   otter.Must(&otter.Options[int64, Entry]{MaximumSize: size, ExpiryCalculator: otter.ExpiryWriting[int64, Entry](ttl)}),
		fetches: map[int64]*fetch{},
	}
	p.Go(func(ctx context.Context) {
		<-ctx.Done()
		c.cache.StopAllGoroutines()
	})
	return c
}

// get is not otter's loading Get, which would merge concurrent misses and so hide a singleflight in here.
func (c *copies) get(id int64) (Entry, bool) { return c.cache.GetIfPresent(id) }

func (c *copies) peek(id int64) (Entry, bool) {
	held, ok := c.cache.GetEntryQuietly(id)
	return held.Value, ok
}

// expect begins a fetch. Call keep when it ends.
func (c *copies) expect(id int64) (keep func(entry Entry, cacheable bool)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.fetches[id] == nil {
		c.fetches[id] = &fetch{}
	}
	own := c.fetches[id]
	own.requests++
	return func(entry Entry, cacheable bool) {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.fetches[id] != own {
			return
		}
		if own.requests--; own.requests == 0 {
			delete(c.fetches, id)
		}
		if cacheable && !c.untrusted {
			c.cache.Set(id, entry)
		}
	}
}

func (c *copies) drop(id int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.fetches, id)
	c.cache.Invalidate(id)
	c.dropped[uint64(id)%uint64(len(c.dropped))] = time.Now()
}

// mayHaveDropped is for a lookup that was sent ahead of its read, and so before expect.
func (c *copies) mayHaveDropped(id int64, since time.Time) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.emptied.Before(since) || !c.dropped[uint64(id)%uint64(len(c.dropped))].Before(since)
}

// trust drops everything, and says whether to keep copies from now on.
func (c *copies) trust(trusted bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.untrusted, c.emptied = !trusted, time.Now()
	clear(c.fetches)
	c.cache.InvalidateAll()
}
