package harness

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	labredis "github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
)

// cacheWriter writes numbered keys on a fixed schedule, through the links and
// with the app's client settings, and remembers which Redis acknowledged.
type cacheWriter struct {
	trial  *trial
	client redis.UniversalClient // nil if the scenario has no writer
	prefix string
	writes sync.WaitGroup
	// acknowledgedIn holds 1 + the bucket of each write, or 0 if it failed.
	acknowledgedIn []int32
}

func (t *trial) newCacheWriter(ctx context.Context) (*cacheWriter, error) {
	w := &cacheWriter{trial: t, prefix: t.redis.Prefix + "written:"}
	if t.CacheWriter == nil {
		return w, nil
	}
	w.client, w.acknowledgedIn = connect(t.redis.Endpoint(), t.App), make([]int32, int(t.CacheWriter.Rate*t.Duration.Seconds()))
	if err := fillPools(ctx, w.client, t.App); err != nil {
		return nil, errors.Join(err, w.client.Close())
	}
	return w, nil
}

func (w *cacheWriter) start(ctx context.Context) {
	t := w.trial
	if w.client == nil {
		return
	}
	value := strings.Repeat("w", int(t.CacheWriter.ValueSize))
	w.writes.Go(func() {
		for n := 0; n < len(w.acknowledgedIn) && ctx.Err() == nil; n++ {
			due := time.Duration(float64(n) / t.CacheWriter.Rate * float64(time.Second))
			time.Sleep(due - t.recorder.Now())
			bucket, end := t.recorder.BeginCacheWrite(due)
			w.writes.Go(func() {
				// A write that failed may have landed all the same, and proves nothing either way.
				err := w.client.Process(ctx, once{redis.NewCmd(ctx, "SET", w.prefix+strconv.Itoa(n), value)})
				if end(err == nil); err == nil {
					w.acknowledgedIn[n] = int32(1 + bucket)
				}
			})
		}
	})
}

func (w *cacheWriter) disconnect() {
	if w.client != nil {
		_ = w.client.Close()
	}
}

// lost counts, by bucket, the acknowledged writes that the masters now lack. It
// returns nil if one of them cannot be asked.
func (w *cacheWriter) lost(ctx context.Context) ([]int64, error) {
	if w.client == nil {
		return nil, nil
	}
	err := w.trial.redis.EachKey(ctx, w.prefix+"*", func(key string) {
		if n, err := strconv.Atoi(strings.TrimPrefix(key, w.prefix)); err == nil && n < len(w.acknowledgedIn) {
			w.acknowledgedIn[n] = 0
		}
	})
	if errors.Is(err, labredis.ErrNoMaster) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("looking for the cache writer's keys: %w", err)
	}
	lost := make([]int64, w.trial.Duration/record.BucketWidth)
	for _, bucket := range w.acknowledgedIn {
		if bucket > 0 {
			lost[min(int(bucket), len(lost))-1]++
		}
	}
	return lost, nil
}
