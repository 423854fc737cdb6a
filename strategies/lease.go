package strategies

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// Lease lets a delete void a fill that is in flight (Nishtala et al., NSDI 2013).
// It joins any write path.
//
// The problem: a slow reader fills the cache after the delete that should have
// removed its row, and while the key is empty every reader loads it.
// The mechanism: a miss leaves a token in the row's own key, and may fill only
// while that token is still there. A write's DEL or SET removes it. Other
// readers find the token, and poll.
// The price: the waiting, and two more round trips for each miss. A key that is
// written more often than it can be loaded is never filled, and its readers starve.
type Lease struct {
	TTL  time.Duration `yaml:"ttl" range:"1ms..1h"` // frees the key from a holder that has died
	Poll time.Duration `yaml:"poll" range:"1ms..1m"`
}

const leasedFillScript = `if redis.call("GET", KEYS[1]) == ARGV[1] then redis.call(unpack(ARGV, 2)) end return 0`

// Install implements Layer.
func (l Lease) Install(p *Path) {
	fill := p.Fill
	p.Fill = func(ctx context.Context, req Request, entry Entry) {
		if req.lease == "" {
			fill(ctx, req, entry)
			return
		}
		p.Redis.Do(ctx, append([]any{"EVAL", leasedFillScript, 1, p.Key(entry.ID), req.lease}, p.SetCommand(entry)...)...)
	}

	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		if req.CacheDown {
			return next(ctx, req)
		}
		for {
			own := &lock{path: p, key: p.Key(req.ID), token: rand.Text()}
			held, err := p.Redis.Do(ctx, "SET", own.key, own.token, "PX", l.TTL.Milliseconds(), "NX", "GET").Text()
			entry, satisfied := req.satisfiedBy(held)
			switch {
			case errors.Is(err, redis.Nil):
				defer own.release(ctx) // if the load fills nothing
				req.lease = own.token
				return next(ctx, req)
			case err != nil:
				return p.withoutCache(ctx, req, err, next)
			case satisfied:
				return Answer{Entry: entry, Source: FromOtherLoad}, nil
			case !entry.Filled.IsZero():
				req.lease = held // a refresh: the entry that it replaces serves as its token
				return next(ctx, req)
			}
			req.seat.giveUp()
			if !sleep(ctx, l.Poll) {
				return Answer{}, ctx.Err()
			}
		}
	}
}
