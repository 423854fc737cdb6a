package trial

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/redisclient"
	"github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// cacheWriter writes numbered keys on a fixed schedule, through the links and
// with the app's client settings, and remembers which Redis acknowledged.
type cacheWriter struct {
	rate     float64
	value    string
	prefix   string
	buckets  int // in the run
	redis    *redis.Topology
	client   goredis.UniversalClient // nil if the scenario has no writer
	recorder *engine.Recorder

	writes sync.WaitGroup
	end    atomic.Int64 // if the trial ends early
	// acknowledgedIn holds 1 + the bucket of each write, or 0 if it failed.
	acknowledgedIn []int32
}

func openCacheWriter(
	ctx context.Context, s *scenarios.Scenario, cache *redis.Topology, recorder *engine.Recorder,
) (*cacheWriter, error) {
	if s.CacheWriter == nil {
		return &cacheWriter{}, nil
	}
	client := redisclient.Connect(cache.Endpoint(), s.App)
	if err := redisclient.FillPools(ctx, client, s.App); err != nil {
		return nil, errors.Join(err, client.Close())
	}
	return &cacheWriter{
		rate:    s.CacheWriter.Rate,
		value:   strings.Repeat("w", int(s.CacheWriter.ValueSize)),
		prefix:  cache.Prefix + "written:",
		buckets: int(s.Duration / record.BucketWidth),
		redis:   cache, client: client, recorder: recorder,

		acknowledgedIn: make([]int32, int(s.CacheWriter.Rate*s.Duration.Seconds())),
	}, nil
}

func (w *cacheWriter) start(ctx context.Context) {
	w.writes.Go(func() {
		for n := 0; n < len(w.acknowledgedIn) && ctx.Err() == nil; n++ {
			due := time.Duration(float64(n) / w.rate * float64(time.Second))
			time.Sleep(due - w.recorder.Now())
			if end := time.Duration(w.end.Load()); end > 0 && due >= end {
				return
			}
			w.write(ctx, n, due)
		}
	})
}

func (w *cacheWriter) write(ctx context.Context, n int, due time.Duration) {
	bucket, end := w.recorder.BeginCacheWrite(due)
	w.writes.Go(func() {
		set := goredis.NewCmd(ctx, "SET", w.prefix+strconv.Itoa(n), w.value)
		// A write that failed may have landed all the same, and proves nothing either way.
		acknowledged := w.client.Process(ctx, redisclient.Once{Cmd: set}) == nil
		end(acknowledged)
		if acknowledged {
			w.acknowledgedIn[n] = int32(1 + bucket)
		}
	})
}

func (w *cacheWriter) stopAt(end time.Duration) { w.end.Store(int64(end)) }

func (w *cacheWriter) wait() { w.writes.Wait() }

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
	err := w.redis.EachKey(ctx, w.prefix+"*", func(key string) {
		n, err := strconv.Atoi(strings.TrimPrefix(key, w.prefix))
		if err == nil && n < len(w.acknowledgedIn) {
			w.acknowledgedIn[n] = 0
		}
	})
	if errors.Is(err, redis.ErrNoMaster) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("looking for the cache writer's keys: %w", err)
	}
	lost := make([]int64, w.buckets)
	for _, bucket := range w.acknowledgedIn {
		if bucket > 0 {
			lost[min(int(bucket), len(lost))-1]++
		}
	}
	return lost, nil
}
