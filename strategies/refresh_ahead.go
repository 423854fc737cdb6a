package strategies

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"
)

// RefreshAhead finds the hot keys and refreshes them before they expire.
//
// The problem: the more often a key is read, the larger the stampede when it expires.
// The mechanism: count hits for a short round. Then rebuild, in the background, those of the
// Hottest keys that have less than Ahead left to live.
// The price: queries that no request asked for, and a background job that can fall behind
// unnoticed. Colder keys and missing keys can still cause a stampede.
type RefreshAhead struct {
	Hottest int  `yaml:"hottest" range:"1..1000000" scale:"yes"`
	Ahead   Span `yaml:"ahead"`
}

// Install implements Layer.
func (r RefreshAhead) Install(p *Path) {
	hits := &hitCounter{}
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		answer, err := next(ctx, req)
		if err == nil && answer.Source == FromRedis {
			hits.add(answer.Entry)
		}
		return answer, err
	}

	round := 250 * time.Millisecond
	for _, keyspace := range p.covered() {
		// Several rounds fit in the margin, so that one quiet round loses nothing.
		round = min(round, max(r.Ahead.Of(keyspace.TTL)/4, 10*time.Millisecond))
	}
	refresh := newRefresher(p)
	p.Go(func(ctx context.Context) {
		rounds := time.NewTicker(round)
		defer rounds.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-rounds.C:
			}
			for _, hot := range hits.takeHottest(r.Hottest) {
				if !hot.Absent && time.Until(hot.Expires) < r.Ahead.Of(p.keyspaceOf(hot.ID).TTL) {
					refresh.await(ctx, hot.Entry)
				}
			}
		}
	})
}

type hitCounter struct {
	mu   sync.Mutex
	byID map[int64]countedEntry
}

type countedEntry struct {
	Entry
	hits int
}

func (c *hitCounter) add(e Entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byID == nil {
		c.byID = map[int64]countedEntry{}
	}
	e.Value = "" // a refresh has no use for it
	c.byID[e.ID] = countedEntry{e, c.byID[e.ID].hits + 1}
}

// takeHottest ends a round.
func (c *hitCounter) takeHottest(n int) []countedEntry {
	c.mu.Lock()
	round := c.byID
	c.byID = nil
	c.mu.Unlock()

	hottest := slices.SortedFunc(maps.Values(round), func(a, b countedEntry) int { return cmp.Compare(b.hits, a.hits) })
	return hottest[:min(n, len(hottest))]
}
