package strategies

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

// CDC invalidates the cache from the database's own log (change data capture).
//
// The problem: a writer can commit and then fail to delete the cached row, or crash before it does.
// The mechanism: writers only commit. A relay copies the database's change log into a Redis Stream,
// and a consumer group deletes the cached rows. Each step is acknowledged only once it is done, so
// a step that fails is repeated.
// The price: the delete comes after the write is acknowledged, so a hot key has a few stale reads
// after every write. A slow reader can still fill the cache with the old row after the delete.
type CDC struct{}

const (
	changesStream = "changes"
	changesGroup  = "invalidators"
	// claimAfter is how long a message may go unacknowledged before any consumer takes it.
	claimAfter = 500 * time.Millisecond
)

// FollowsChanges implements ChangeLogUser.
func (CDC) FollowsChanges() {}

// Install implements Layer.
func (CDC) Install(p *Path) {
	p.Write = p.Database.Store
	// A slot has one reader. While its instance is down, the changes wait in the database.
	if p.Instance == 0 {
		p.OnSetup(p.Changes.Retain)
		covered := p.covered()
		p.persist(func(ctx context.Context) error {
			return p.Changes.Follow(ctx, func(id int64) error {
				if !covered.has(id) {
					return nil
				}
				return p.appendID(ctx, changesStream, id)
			})
		})
	}
	p.persist(consumer{p, p.Connect(nil), p.Prefix + changesStream, fmt.Sprint("app-", p.Instance)}.run)
}

type consumer struct {
	path   *Path
	client redis.UniversalClient
	stream string
	name   string
}

func (c consumer) run(ctx context.Context) error {
	// The group is gone whenever Redis has lost its data.
	if err := c.client.XGroupCreateMkStream(ctx, c.stream, changesGroup, "0").Err(); err != nil && !redis.HasErrorPrefix(err, "BUSYGROUP") {
		return err
	}
	for ctx.Err() == nil {
		abandoned, _, err := c.client.XAutoClaim(ctx, &redis.XAutoClaimArgs{
			Stream: c.stream, Group: changesGroup, Consumer: c.name, MinIdle: claimAfter, Start: "0", Count: streamBatch,
		}).Result()
		if err == nil {
			err = c.invalidate(ctx, abandoned)
		}
		for began := time.Now(); err == nil && time.Since(began) < claimAfter/2; {
			err = c.readNew(ctx)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c consumer) readNew(ctx context.Context) error {
	waiting, cancel := c.path.blocking(ctx)
	defer cancel()
	streams, err := c.client.XReadGroup(waiting, &redis.XReadGroupArgs{
		Group: changesGroup, Consumer: c.name, Streams: []string{c.stream, ">"}, Count: streamBatch, Block: streamBlock,
	}).Result()
	if errors.Is(err, redis.Nil) {
		return nil
	} else if err != nil {
		return err
	}
	return c.invalidate(ctx, streams[0].Messages)
}

func (c consumer) invalidate(ctx context.Context, messages []redis.XMessage) error {
	var done []string
	for _, message := range messages {
		if err := c.path.Invalidate(ctx, idOf(message)); err != nil {
			return err
		}
		done = append(done, message.ID)
	}
	if len(done) == 0 {
		return nil
	}
	return c.client.XAck(ctx, c.stream, changesGroup, done...).Err()
}
