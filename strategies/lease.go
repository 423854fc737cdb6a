package strategies

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/redis/go-redis/v9"
)

// Lease lets a write cancel a cache fill that is in flight (Nishtala et al., NSDI 2013). It works
// with any write path.
//
// The problem: a slow reader can cache an old row after the delete that should have removed it.
// Also, while the key is empty, every reader queries the database.
// The mechanism: a miss leaves a token in the row's own key, and may fill the cache only while that
// token is still there. A write's DEL or SET removes the token. Other readers that find the token
// poll until the row appears.
// The price: those readers wait, and each miss takes two more round trips. A key that is written
// more often than it can be queried is never filled, and its readers starve.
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
				defer own.release(ctx) // if the query fills nothing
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
