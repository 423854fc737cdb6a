package strategies

import (
	"fmt"
	"testing"
	"time"
)

// Each test here forces one interleaving, and reads what it left in the cache.

// drained waits until CDC has done all that the database has committed.
func (r *rig) drained(changes int64) {
	r.eventually("the consumers", func() bool {
		groups := r.redis.XInfoGroups(r.Context(), changesStream).Val()
		return len(groups) == 1 && groups[0].EntriesRead == changes && groups[0].Pending == 0
	})
}

func TestASlowReaderFillsAfterAWholeWrite(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for name, tc := range map[string]struct {
		layer Layer
		left  int64
	}{
		"cache_aside":                   {CacheAside{}, 1},
		"delete_first":                  {DeleteFirst{}, 1},
		"update_cache":                  {UpdateCache{}, 1},
		"cdc":                           {CDC{}, 1},
		"a double delete that is brief": {DoubleDelete{Delay: time.Millisecond, Wait: true}, 1},
		"write_through":                 {WriteThrough{}, 2},
		"write_behind":                  {WriteBehind{time.Hour}, 2},
		"lease":                         {defaults("lease"), 2},
		"no_cache":                      {NoCache{}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, on, tc.layer)
			fill := r.hold(&r.db.loaded, func() { r.want("the slow reader", r.a.read(1), 1) })
			if r.b.write(1, Update); name == "cdc" {
				r.drained(1)
			}
			fill()
			r.want("the next reader", r.b.read(1), tc.left)
		})
	}
}

func TestNoOtherLayerFillsOverAWriteThrough(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), WriteThrough{}, mutex(func(m *Mutex) { m.Fence = true }))
	refresh := func() {
		old, _ := r.a.Read(t.Context(), Request{ID: 1})
		_, _ = r.a.Rebuild(t.Context(), Request{ID: 1, Replacing: old.Filled})
	}
	for i, load := range []func(){func() { r.a.read(1) }, refresh} {
		fill := r.hold(&r.db.loaded, load)
		r.b.write(1, Update)
		fill()
		r.want("the next reader", r.b.read(1), int64(i+2))
	}
	refresh()
	if answer, _ := r.b.Read(t.Context(), Request{ID: 1}); answer.Written {
		t.Error("a refresh that met no write replaced nothing")
	}
}

func TestAGutterIsFilledBehindALockThatFails(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for _, name := range []string{"mutex", "lease"} {
		r := newRig(t, on, defaults("gutter"), defaults(name))
		r.a.down.Store(true)
		r.a.read(1)
		r.a.read(1)
		r.want("loads with "+name, r.db.loads.Load(), 1)
	}
}

func TestAReaderFillsBetweenADeleteAndItsUpdate(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for layer, left := range map[Layer]int64{
		DeleteFirst{}: 1, CacheAside{}: 2,
		DoubleDelete{Delay: time.Hour, First: "before"}:                    1,
		DoubleDelete{Delay: time.Hour, First: "after"}:                     2,
		DoubleDelete{Delay: time.Millisecond, First: "before", Wait: true}: 2,
	} {
		t.Run(fmt.Sprintf("%T%+v", layer, layer), func(t *testing.T) {
			r := newRig(t, on, layer)
			commit := r.hold(&r.db.storing, func() { r.a.write(1, Update) })
			r.b.read(1)
			commit()
			r.want("the next reader", r.b.read(1), left)
		})
	}
}

func TestASecondDeleteInTheBackgroundRemovesALateFill(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), DoubleDelete{Delay: 50 * time.Millisecond})
	commit := r.hold(&r.db.storing, func() { r.a.write(1, Update) })
	r.want("a reader before the commit", r.b.read(1), 1)
	commit()
	r.eventually("the second delete", func() bool { return r.b.read(1) == 2 })
}

func TestTwoWritersSetOutOfOrder(t *testing.T) {
	t.Parallel()
	on := servers(t)
	t.Run("update_cache", func(t *testing.T) {
		r := newRig(t, on, UpdateCache{})
		set := r.hold(&r.a.sets, func() { r.a.write(1, Update) })
		r.b.write(1, Update)
		set()
		r.want("the next reader", r.b.read(1), 2)
	})
	t.Run("write_through", func(t *testing.T) {
		r := newRig(t, on, WriteThrough{})
		set := r.hold(&r.a.sets, func() { r.a.write(1, Update) })
		second := make(chan struct{})
		go func() { defer close(second); r.b.write(1, Update) }()
		time.Sleep(10 * writerPoll)
		r.want("the database, while the first writer has the lock", r.db.row(1).Version, 2)
		set()
		<-second
		r.want("the next reader", r.b.read(1), 3)
	})
}

func TestADeleteThatFails(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for name, layer := range map[string]Layer{"lost": CacheAside{}, "retried": CacheAside{true, time.Millisecond}, "captured": CDC{}} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, on, layer)
			r.b.read(1)
			r.a.down.Store(true)
			r.a.write(1, Update)
			r.want("a reader meanwhile", r.b.read(1), 1)
			if r.a.down.Store(false); name == "lost" {
				r.want("a later reader", r.b.read(1), 1)
			} else {
				r.eventually("the delete", func() bool { return r.b.read(1) == 2 })
			}
		})
	}
}

func TestCDCTakesOverWhatAConsumerLeftUndone(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), CDC{})
	r.a.read(1)
	r.a.cutListeners(true) // so the message goes to b, which cannot delete
	r.b.down.Store(true)
	r.a.write(1, Update)
	r.eventually("b to take it", func() bool {
		groups := r.redis.XInfoGroups(r.Context(), changesStream).Val()
		return len(groups) == 1 && groups[0].Pending == 1
	})
	r.b.cutListeners(true)
	r.a.cutListeners(false)
	r.eventually("a to claim it", func() bool { return r.a.read(1) == 2 })
}

func TestALocalCacheThatWasAwayDuringAWrite(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for invalidation, left := range map[string]int64{"none": 1, "pubsub": 1, "stream": 2, "tracking": 2} {
		t.Run(invalidation, func(t *testing.T) {
			r := newRig(t, on, LocalCache{Size: 10, TTL: time.Hour, Invalidation: invalidation})
			copied := func(id int64) {
				r.eventually("a local copy", func() bool { r.b.read(id); _, held := r.b.Local(id); return held })
			}
			copied(1)
			r.b.cutListeners(true)
			r.a.write(1, Update)
			r.b.cutListeners(false)
			// Once b has heard of a later write, it has heard all that it will.
			for heard := invalidation == "none"; !heard; {
				copied(2)
				r.a.write(2, Update)
				time.Sleep(20 * time.Millisecond)
				_, held := r.b.Local(2)
				heard = !held
			}
			r.want("its answer", r.b.read(1), left)
			r.want("the writer's own", r.a.read(1), 2)
		})
	}
}

func TestALocalCacheKeepsNoRowFromBeforeADrop(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), LocalCache{Size: 10, TTL: time.Hour}, NoCache{})
	finish := r.hold(&r.db.loaded, func() { r.a.read(1) })
	r.a.write(1, Update)
	finish()
	r.want("the next reader", r.a.read(1), 2)
}

func TestWriteBehindLosesItsBufferOnlyInACrash(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), WriteBehind{time.Hour})
	r.a.write(1, Update)
	r.b.write(2, Update)
	r.b.write(2, Update)
	r.a.Close()
	if err := r.b.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.want("the crashed instance's row, in the database", r.db.row(1).Version, 1)
	r.want("in the cache", r.b.read(1), 2)
	r.want("the other's row, in the database", r.db.row(2).Version, 3)
	r.want("rows stored", int64(len(r.db.log)), 1)
}

func TestAGutterHidesNoFailedChange(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), defaults("gutter"))
	r.a.down.Store(true)
	r.a.read(1)
	if r.a.Invalidate(t.Context(), 1) == nil || r.a.Put(t.Context(), Row{ID: 2, Version: 2}) == nil {
		t.Error("a change that only the spare had passed for a success")
	}
	r.a.write(1, Update)
	r.want("a reader of the spare", r.a.read(1), 2)
}

func TestLayersThatCannotJoin(t *testing.T) {
	t.Parallel()
	for _, pair := range [][2]Layer{
		{CDC{}, NoCache{}}, {Mutex{}, Redlock{}}, {LogicalExpiry{}, StaleIfError{}}, {Lease{}, &Lease{}},
		{NoCache{}, Mutex{}}, {&LocalCache{Invalidation: "tracking"}, NoCache{}}, {Split{}, Lease{}}, {&Mutex{Fence: true}, Compress{}},
	} {
		if _, err := Build(t.Context(), Env{}, pair[:]); err == nil {
			t.Errorf("%T joined %T", pair[0], pair[1])
		}
	}
}
