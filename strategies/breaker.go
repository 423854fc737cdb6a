package strategies

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/sony/gobreaker/v2"
)

// Breaker is a circuit breaker. It stops calling a server that keeps failing.
//
// The problem: each call to a failing server costs the caller a timeout, and gives the server more
// work.
// The mechanism: after Failures errors in a row the breaker opens, and callers get a fallback at
// once. When the time Open has passed, it lets one call through to test the server.
// The price: a fallback answer is not the real row, so the request counts as rejected (shed). A
// server that has recovered goes unused until the next test. Falling back from Redis to the
// database moves all the traffic there.
type Breaker struct {
	Around   string        `yaml:"around" oneof:"database redis both"`
	Failures int           `yaml:"failures" range:"1..100000"`
	Open     time.Duration `yaml:"open" range:"1ms..1h"`
	// Fallback is what an open breaker around Redis does: give a fallback
	// answer, or report a cache error, which the read path takes to the database.
	Fallback string `yaml:"fallback" oneof:"answer database"`
}

var errFallback = fmt.Errorf("%w: breaker open, fallback answer given", ErrShed)

// Check implements Checker.
func (b Breaker) Check(env Env) error {
	switch {
	case b.Fallback != "database":
		return nil
	case b.Around == "database":
		return errors.New("a breaker around the database cannot fall back to it; set around: redis")
	case env.FailOnCacheError:
		return errors.New("fallback: database contradicts app.on_cache_error: fail")
	}
	return nil
}

// Install implements Layer.
func (b Breaker) Install(p *Path) {
	if b.Around != "database" {
		guarded := guardedRedis{p.Redis, p.lookUpAll, b.circuit(), b.Fallback}
		p.wrapRedis(guarded, guarded.lookUpAll)
	}
	if b.Around == "redis" {
		return
	}
	circuit, next := b.circuit(), p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		report, err := circuit.Allow()
		if err != nil {
			return Answer{}, errFallback
		}
		answer, err := next(ctx, req)
		report(err)
		return answer, err
	}
}

type circuit = gobreaker.TwoStepCircuitBreaker[struct{}]

func (b Breaker) circuit() *circuit {
	return gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:      b.Open,
		ReadyToTrip:  func(c gobreaker.Counts) bool { return int(c.ConsecutiveFailures) >= b.Failures },
		IsSuccessful: func(err error) bool { return err == nil || errors.Is(err, redis.Nil) },
		// A limiter's rejection says nothing about the server's health.
		IsExcluded: func(err error) bool { return errors.Is(err, ErrShed) },
	})
}

type guardedRedis struct {
	next     Redis
	lookups  lookUpAll
	circuit  *circuit
	fallback string
}

func (g guardedRedis) Do(ctx context.Context, args ...any) *redis.Cmd {
	report, err := g.circuit.Allow()
	if err != nil {
		return g.refusal(err)
	}
	reply := g.next.Do(ctx, args...)
	report(reply.Err())
	return reply
}

// lookUpAll is one call, which fails if any of its keys does.
func (g guardedRedis) lookUpAll(ctx context.Context, keys []string, mget bool) []*redis.Cmd {
	report, err := g.circuit.Allow()
	if err != nil {
		return slices.Repeat([]*redis.Cmd{g.refusal(err)}, len(keys))
	}
	replies := g.lookups(ctx, keys, mget)
	if i := slices.IndexFunc(replies, failed); i >= 0 {
		err = replies[i].Err()
	}
	report(err)
	return replies
}

func (g guardedRedis) refusal(open error) *redis.Cmd {
	if g.fallback == "answer" {
		return redis.NewCmdResult(nil, errFallback)
	}
	return redis.NewCmdResult(nil, open)
}
