// Package library_test puts go-redis/cache, and a layer of its own, on trial. It is a
// module of its own, as yours would be. Run it with: go test -v
package library_test

import (
	"context"
	"testing"

	"github.com/go-redis/cache/v9"

	"github.com/cachelab/cachelab/cachetest"
	"github.com/cachelab/cachelab/strategies"
)

// getThenSet uses the library as plain cache-aside.
func getThenSet(p *strategies.Path) strategies.Reader {
	library := cache.New(&cache.Options{Redis: p.Connect(nil)})
	return func(ctx context.Context, id int64) (row strategies.Row, err error) {
		if library.Get(ctx, p.Key(id), &row) == nil {
			return row, nil
		}
		if row, err = p.Database.Load(ctx, id); err == nil {
			_ = library.Set(&cache.Item{Ctx: ctx, Key: p.Key(id), Value: row, TTL: p.TTL})
		}
		return row, err
	}
}

// once uses its Once, which promises one execution at a time for a key.
func once(p *strategies.Path) strategies.Reader {
	library := cache.New(&cache.Options{Redis: p.Connect(nil)})
	return func(ctx context.Context, id int64) (row strategies.Row, err error) {
		err = library.Once(&cache.Item{Ctx: ctx, Key: p.Key(id), Value: &row, TTL: p.TTL, Do: func(*cache.Item) (any, error) {
			return p.Database.Load(ctx, id)
		}})
		return row, err
	}
}

func TestOnceStopsAStampedeOnlyWithinAnInstance(t *testing.T) {
	cachetest.Run(t, cachetest.Config{
		Scenario: "breakdown",
		Own:      map[string]strategies.Custom{"get_then_set": strategies.Replace(getThenSet), "once": strategies.Replace(once)},
		Beside:   []string{"mutex"},
		Set:      []string{"traffic.fans.rate=1000", "slo=null"}, // with its SLO, the stampede would fail this test
		Expect: []string{
			"get_then_set.db_demand > 150 and get_then_set.failed > 50",
			"once.db_demand == 4 and once.failed == 0 and once.wrong == 0", // the lesson has four instances
		},
	})
}

// oneAtATime is a layer of your own: each instance runs one load at a time, and refuses the other misses.
func oneAtATime(p *strategies.Path) {
	load, turn := p.Read, make(chan struct{}, 1)
	p.Read = func(ctx context.Context, req strategies.Request) (strategies.Answer, error) {
		select {
		case turn <- struct{}{}:
			defer func() { <-turn }()
			return load(ctx, req)
		default:
			return strategies.Answer{}, strategies.ErrShed
		}
	}
}

func TestALayerOfYourOwn(t *testing.T) {
	cachetest.Run(t, cachetest.Config{
		Scenario: "breakdown",
		Own:      map[string]strategies.Custom{"mine": strategies.Wrap(strategies.Guard, oneAtATime)},
		Set:      []string{"slo=null", "slo.success=90%"},
		Expect:   []string{"mine.db_demand <= 8 and mine.shed > 300 and mine.failed == 0"},
	})
}
