package strategies

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

func TestEachLayoutGivesBackWhatWasPut(t *testing.T) {
	t.Parallel()
	on, value := servers(t), strings.Repeat("a \"row\" of text, ", 300)
	for _, tc := range []struct {
		layer Layer
		keys  int64
		kind  string
	}{
		{defaults("key_replicas"), 8, "string"}, {defaults("split"), 9, "string"}, {Compress{}, 1, "string"},
		{Fields{"json", 7}, 1, "string"}, {Fields{"hash", 7}, 1, "hash"}, {defaults("new_format"), 1, "string"},
	} {
		r, row := newRig(t, on, tc.layer), Row{ID: 1, Version: 5, Value: value}
		err := r.a.Put(t.Context(), row)
		for range 20 {
			if answer, readErr := r.b.Read(t.Context(), Request{ID: 1}); errors.Join(err, readErr) != nil || answer.Row != row || answer.Source != FromRedis {
				t.Fatalf("%T: %v, %v, %.80v", tc.layer, err, readErr, answer)
			}
		}
		keys, kind, left := r.redis.DBSize(t.Context()).Val(), r.redis.Type(t.Context(), "item:1").Val(), r.redis.TTL(t.Context(), "item:1").Val()
		if keys != tc.keys || kind != tc.kind || left < 59*time.Minute {
			t.Errorf("%T: %d keys, a %s with %v left", tc.layer, keys, kind, left)
		}
		if _, compressed := tc.layer.(Compress); compressed && r.redis.StrLen(t.Context(), "item:1").Val() > int64(len(value)/10) {
			t.Error("it was not compressed")
		}
	}
}

func TestASplitValueThatLostAPartIsAMiss(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), defaults("split"))
	r.a.read(1)
	r.redis.Del(t.Context(), "item:1/1/3")
	r.b.read(1)
	r.want("loads", r.db.loads.Load(), 2)
}

type countedRedis struct {
	Redis
	mu   sync.Mutex
	gets map[string]int
}

func (c *countedRedis) Do(ctx context.Context, args ...any) *redis.Cmd {
	if c.mu.Lock(); args[0] == "GET" {
		c.gets[args[1].(string)]++
	}
	c.mu.Unlock()
	return c.Redis.Do(ctx, args...)
}

func TestKeyReplicasShareOutTheReadsOfHotKeysOnly(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), KeyReplicas{Hottest: 1, Copies: 4})
	counted := &countedRedis{Redis: r.a.Redis, gets: map[string]int{}}
	r.a.Redis = counted
	for range 200 {
		r.a.read(1)
		r.a.read(2)
	}
	if gets := counted.gets; len(gets) != 5 || gets["item:2"] != 200 || gets["item:1"] > 80 || r.db.loads.Load() != 2 {
		t.Errorf("%v, after %d loads", gets, r.db.loads.Load())
	}
}

func TestAReplicaThatLagsAnswersWithADeletedRow(t *testing.T) {
	t.Parallel()
	simulate(t, func(w *world) outcomes {
		w.warm(1)
		w.env.Replicas.(*world).keys["item:1"] = w.keys["item:1"]
		delete(w.keys, "item:1")
		if got := w.read(10, time.Second, hotKey); got.ok != 10 || got.loads != 0 || w.redisCalls != 1 {
			t.Errorf("%+v, after %d calls to the master", got, w.redisCalls)
		}
		return outcomes{}
	}, ReplicaReads{Share: 1})
}

func TestWhatEachReleaseMakesOfTheOthersEntries(t *testing.T) {
	t.Parallel()
	const hit, miss, fails = "hit", "miss", "fails"
	on := servers(t)
	for format, want := range map[NewFormat][2]string{
		{"none", "fail"}: {fails, fails}, {"none", "miss"}: {miss, miss}, {"new_prefix", "fail"}: {miss, miss},
		{"read_both", "fail"}: {hit, fails}, {"write_old", "fail"}: {hit, hit},
	} {
		r := newRig(t, on, format)
		r.b.Deployed = true
		format.Install(r.b.Path)
		for i, pair := range [][2]*member{{r.a, r.b}, {r.b, r.a}} {
			id, got := int64(1+i), miss
			pair[0].read(id)
			if answer, err := pair[1].Read(t.Context(), Request{ID: id}); errors.Is(err, ErrUndecodable) {
				got = fails
			} else if answer.Source == FromRedis {
				got = hit
			}
			if got != want[i] {
				t.Errorf("%+v, read by the %s release: %s", format, []string{"new", "old"}[i], got)
			}
		}
	}
}

// distantRedis takes a millisecond for a round trip.
type distantRedis struct{ *world }

func (d distantRedis) Do(ctx context.Context, args ...any) *redis.Cmd {
	return d.DoAll(ctx, [][]any{args})[0]
}

func (d distantRedis) DoAll(ctx context.Context, commands [][]any) (replies []*redis.Cmd) {
	time.Sleep(time.Millisecond)
	d.with(func() { d.trips++ })
	for _, args := range commands {
		replies = append(replies, d.world.Do(ctx, args...))
	}
	return replies
}

func TestRoundTripsOfARequestForManyKeys(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		layers []Layer
		trips  int
		took   time.Duration
	}{
		// The last key misses: a load, and one more trip to fill it.
		{nil, 6, 106 * time.Millisecond}, {[]Layer{FanOut{}}, 6, 102 * time.Millisecond}, {[]Layer{Pipeline{}}, 2, 102 * time.Millisecond},
	} {
		simulate(t, func(w *world) outcomes {
			w.warm(4)
			p, began := w.paths[0], time.Now()
			p.Redis, p.Pipeliner = distantRedis{w}, distantRedis{w}
			answers, err := p.ReadMany(w.t.Context(), []Request{{ID: 1}, {ID: 2}, {ID: 3}, {ID: 4}, {ID: 5}})
			if err != nil || w.trips != tc.trips || time.Since(began) != tc.took || answers[3].ID != 4 || answers[3].Source != FromRedis || answers[4].Source != FromDatabase {
				t.Errorf("%T: %v, %d trips in %v: %+v", tc.layers, err, w.trips, time.Since(began), answers)
			}
			return outcomes{}
		}, tc.layers...)
	}
}
