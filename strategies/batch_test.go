package strategies

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
)

func (m *member) readBatch(ctx context.Context, ids ...int64) ([]Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var requests []Request
	for _, id := range ids {
		requests = append(requests, Request{ID: id, Batch: 1})
	}
	return m.ReadMany(ctx, requests)
}

func TestABatchIsOneMGETAndOneQueryForItsMisses(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), &Bulkhead{Limit: 2}) // one place in each instance
	r.a.read(2)
	noted := &trips{}
	answers, err := r.a.readBatch(context.WithValue(t.Context(), tripsKey{}, noted), 1, 2, 3, 4)
	if err != nil {
		t.Fatal(err)
	}
	for i, answer := range answers {
		if answer.Row != rowAt(int64(i+1), 1) {
			t.Errorf("answer %d is %+v", i, answer.Row)
		}
	}
	r.want("queries", r.db.batches.Load(), 1)
	r.want("rows loaded", r.db.loads.Load(), 1+3)
	if got := fmt.Sprint(noted.made); got != "[MGET SET SET SET]" {
		t.Error("Redis was sent", got)
	}
}

func TestAShedBatchKeepsItsHits(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), &Bulkhead{Limit: 2})
	r.a.read(2)
	defer r.hold(&r.db.loaded, func() { r.a.read(9) })()
	answers, err := r.a.readBatch(t.Context(), 1, 2, 3)
	if !errors.Is(err, ErrShed) || answers[1].Source != FromRedis {
		t.Errorf("got %+v, %v", answers, err)
	}
}

func TestBatchesThatShareRowsDoNotWaitForEachOther(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for _, kind := range Kinds() {
		if kind.slot != coordination {
			continue
		}
		t.Run(kind.Name, func(t *testing.T) {
			r := newRig(t, on, kind.New())
			began := time.Now()
			var pages sync.WaitGroup
			for i := range 8 {
				pages.Go(func() {
					m, first := []*member{r.a, r.b}[i%2], int64(i)
					if _, err := m.readBatch(t.Context(), 1+first, 1+(first+3)%rigRows, 1+(first+7)%rigRows, 1+first); err != nil {
						t.Errorf("after %v: %v", time.Since(began), err)
					}
				})
			}
			pages.Wait()
		})
	}
}

func TestHashSlotIsTheClusters(t *testing.T) {
	// The check value of CRC-16/XMODEM, which the Cluster specification quotes.
	if got := hashSlot("123456789"); got != 0x31c3 {
		t.Errorf("got %#x", got)
	}
}

func TestAnEntryThatLivesOnlyInRedisIsLostOnceAndNeverLoaded(t *testing.T) {
	t.Parallel()
	keyspaces := []Keyspace{twoKeyspaces[0], {Name: "session", Rows: 5, TTL: time.Hour, OnlyInRedis: true}}
	r := newRigOf(t, servers(t), keyspaces, &LocalCache{Size: 10, TTL: time.Hour, Invalidation: "none"}, &Singleflight{})
	id := rowid.Of(1, 3)
	r.want("a lost entry", r.a.read(id), absent)
	r.want("the entry that took its place", r.b.read(id), 1)
	r.b.down.Store(true)
	if _, err := r.b.try(t.Context(), id); err == nil {
		t.Error("it was read with Redis out of reach")
	}
	r.want("loads", r.db.loads.Load(), 0)
}
