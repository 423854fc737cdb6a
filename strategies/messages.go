package strategies

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Instances tell each other of ids in two ways. Pub/Sub reaches only those who
// are connected at that moment. A Stream keeps its messages for those who were not.

const (
	reconnectPause = 50 * time.Millisecond
	streamLength   = 100_000 // a reader that falls further behind misses some
	streamBatch    = 100
	streamBlock    = 100 * time.Millisecond
)

// persist runs a job from the instance's start, and again whenever it fails.
func (p *Path) persist(job func(context.Context) error) {
	p.OnStart(func(ctx context.Context) {
		for _ = job(ctx); sleep(ctx, reconnectPause); {
			_ = job(ctx)
		}
	})
}

func (p *Path) publishID(ctx context.Context, channel string, id int64) error {
	return p.Redis.Do(ctx, "PUBLISH", p.Prefix+channel, id).Err()
}

func (p *Path) hearIDs(channel string, hear func(id int64)) {
	p.subscribe(subscription{client: p.Connect(nil), channel: p.Prefix + channel, hear: func(message *redis.Message) {
		if id, err := strconv.ParseInt(message.Payload, 10, 64); err == nil {
			hear(id)
		}
	}})
}

type subscription struct {
	client    redis.UniversalClient
	channel   string
	hear      func(*redis.Message)
	connected func(bool) // may be nil
}

// subscribe listens from before the instance takes traffic, and reconnects for as long as it lives.
func (p *Path) subscribe(s subscription) {
	p.OnSetup(func(ctx context.Context) error {
		first := make(chan error, 1)
		var once sync.Once
		settle := func(err error) { once.Do(func() { first <- err }) }
		p.Go(func(ctx context.Context) {
			for again := true; again; again = sleep(ctx, reconnectPause) {
				settle(s.listen(ctx, p.RedisTimeout, func() { settle(nil) }))
			}
		})
		select {
		case err := <-first:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

// listen pings a quiet connection, since a dead one is quiet too.
func (s subscription) listen(ctx context.Context, timeout time.Duration, subscribed func()) error {
	conn := s.client.Subscribe(ctx, s.channel)
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	defer func() {
		if s.connected != nil && ctx.Err() == nil {
			s.connected(false)
		}
	}()
	for pinged := false; ; {
		received, err := conn.ReceiveTimeout(ctx, timeout)
		if pinged = errors.Is(err, os.ErrDeadlineExceeded) && !pinged; pinged {
			err = conn.Ping(ctx)
		}
		if err != nil {
			return fmt.Errorf("listening to %s: %w", s.channel, err)
		}
		switch received := received.(type) {
		case *redis.Message:
			s.hear(received)
		case *redis.Subscription:
			if s.connected != nil {
				s.connected(true)
			}
			subscribed()
		}
	}
}

func (p *Path) appendID(ctx context.Context, stream string, id int64) error {
	return p.Redis.Do(ctx, "XADD", p.Prefix+stream, "MAXLEN", "~", streamLength, "*", "id", id).Err()
}

func idOf(message redis.XMessage) int64 {
	text, _ := message.Values["id"].(string)
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}

// blocking bounds a blocking read, to which go-redis would give ten seconds more
// than its block. An idle Redis ends a block up to 100 ms late.
func (p *Path) blocking(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, streamBlock+100*time.Millisecond+p.RedisTimeout)
}

// followIDs reads a whole Stream, and after a break goes on from where it was.
func (p *Path) followIDs(stream string, hear func(id int64)) {
	client, last := p.Connect(nil), "0"
	p.persist(func(ctx context.Context) error {
		for {
			waiting, cancel := p.blocking(ctx)
			streams, err := client.XRead(waiting, &redis.XReadArgs{Streams: []string{p.Prefix + stream, last}, Count: streamBatch, Block: streamBlock}).Result()
			cancel()
			if errors.Is(err, redis.Nil) {
				continue
			} else if err != nil {
				return err
			}
			for _, message := range streams[0].Messages {
				hear(idOf(message))
				last = message.ID
			}
		}
	})
}
