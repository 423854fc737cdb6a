package strategies

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"
)

const lockKey = "lock:item:1"

func mutex(change func(*Mutex)) Mutex {
	m := Mutex{Lease: time.Hour, Poll: time.Millisecond, OnTimeout: "fail"}
	change(&m)
	return m
}

// outlive ends a lock's lease now.
func (r *rig) outlive() { r.redis.Del(r.Context(), lockKey) }

// keptOut says whether a reader spends its whole wait without loading.
func (r *rig) keptOut(m *member, wait time.Duration) bool {
	before := r.db.loads.Load()
	ctx, cancel := context.WithTimeout(r.Context(), wait)
	defer cancel()
	_, err := m.try(ctx, 1)
	return err != nil && r.db.loads.Load() == before
}

func TestAHolderReleasesAfterItsLease(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for release, stillLocked := range map[string]bool{"blind": false, "owner": true} {
		t.Run(release, func(t *testing.T) {
			r := newRig(t, on, mutex(func(m *Mutex) { m.Release = release }))
			first := r.hold(&r.db.loaded, func() { r.a.read(1) })
			r.outlive()
			r.hold(&r.db.loaded, func() { _, _ = r.b.try(t.Context(), 1) })
			if first(); r.exists(lockKey) != stillLocked {
				t.Errorf("the second holder has its lock: %v", !stillLocked)
			}
		})
	}
}

func TestAHolderFillsAfterItsSuccessor(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for fence, left := range map[bool]int64{false: 1, true: 2} {
		r := newRig(t, on, mutex(func(m *Mutex) { m.Fence = fence }))
		late := r.hold(&r.db.loaded, func() { r.a.read(1) })
		r.outlive()
		r.b.write(1, Update)
		r.want("the successor", r.b.read(1), 2)
		late()
		r.want("the next reader", r.b.read(1), left)
	}
}

// It races a real lease, so no other test runs beside it.
func TestAWatchdogRenewsUntilItsInstanceDies(t *testing.T) {
	const lease = 600 * time.Millisecond
	r := newRig(t, servers(t), mutex(func(m *Mutex) { m.Lease, m.Watchdog = lease, true }))
	r.hold(&r.db.loaded, func() { _, _ = r.a.try(t.Context(), 1) })
	if !r.keptOut(r.b, 2*lease) {
		t.Error("the lease ran out under a live holder")
	}
	r.a.Close()
	r.want("a reader after the holder's death", r.b.read(1), 1)
}

func TestAWaiterThatListensIsWokenByTheRelease(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), mutex(func(m *Mutex) { m.Wait, m.Poll = "pubsub", time.Hour }))
	release := r.hold(&r.db.loaded, func() { r.a.read(1) })
	var waiters sync.WaitGroup
	for range 5 {
		waiters.Go(func() { r.b.read(1) })
	}
	time.Sleep(50 * time.Millisecond)
	release()
	waiters.Wait()
	r.want("loads", r.db.loads.Load(), 1)
}

func TestAWaiterThatTimesOut(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for then, want := range map[string]error{"fail": errLockWait, "shed": ErrShed, "load": nil} {
		t.Run(then, func(t *testing.T) {
			r := newRig(t, on, mutex(func(m *Mutex) { m.MaxWait, m.OnTimeout = 10*time.Millisecond, then }))
			r.hold(&r.db.loaded, func() { _, _ = r.a.try(t.Context(), 1) })
			if _, err := r.b.try(t.Context(), 1); !errors.Is(err, want) || (r.db.loads.Load() == 2) != (then == "load") {
				t.Errorf("error %v after %d loads", err, r.db.loads.Load())
			}
		})
	}
}

// To a lock, a promoted replica that never heard of it is an emptied server.
func TestAServerForgetsALock(t *testing.T) {
	t.Parallel()
	on := servers(t)
	redlock := Redlock{Masters: 3, Lease: time.Hour, Poll: time.Millisecond}
	for name, tc := range map[string]struct {
		layer     Layer
		forgetful int // of the lock masters
		keptOut   bool
	}{
		"mutex": {mutex(func(*Mutex) {}), 0, false}, "redlock, a minority": {redlock, 1, true},
		"redlock, every master, as when the holder stalls": {redlock, 3, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, on, tc.layer)
			r.hold(&r.db.loaded, func() { _, _ = r.a.try(t.Context(), 1) })
			// The holder went on as soon as it had a majority.
			for _, master := range r.locks {
				r.eventually("the lock", func() bool { return tc.forgetful == 0 || master.Exists(t.Context(), lockKey).Val() == 1 })
			}
			for _, server := range append(r.locks[:tc.forgetful:tc.forgetful], r.redis) {
				server.FlushAll(t.Context())
			}
			if !tc.keptOut {
				r.b.read(1)
				r.want("loads at once", r.db.loads.Load(), 2)
			} else if !r.keptOut(r.b, 200*time.Millisecond) {
				t.Error("the lock had two holders")
			}
		})
	}
}

func TestAHerdAfterAWrite(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for layer, herds := range map[Layer]bool{CacheAside{}: true, defaults("lease"): false} {
		r := newRig(t, on, layer)
		r.a.read(1)
		r.a.write(1, Update)
		fill := r.hold(&r.db.loaded, func() { r.a.read(1) })
		if herds {
			r.b.read(1)
		} else if !r.keptOut(r.b, 100*time.Millisecond) {
			t.Error("a reader loaded while another had the lease")
		}
		fill()
		r.want("the next reader", r.b.read(1), 2)
		r.want("loads", r.db.loads.Load(), map[bool]int64{true: 3, false: 2}[herds])
	}
}

func TestALeaseIsGivenBackByALoadThatFails(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), Lease{TTL: time.Hour, Poll: time.Millisecond})
	r.db.broken.Store(true)
	if _, err := r.a.try(t.Context(), 1); err == nil || r.exists("item:1") {
		t.Errorf("error %v, lease kept: %v", err, r.exists("item:1"))
	}
}

func TestADeleteVoidsALeasedRefresh(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), defaults("lease"))
	old, _ := r.a.Read(t.Context(), Request{ID: 1})
	fill := r.hold(&r.db.loaded, func() { _, _ = r.a.Rebuild(t.Context(), Request{ID: 1, Replacing: old.Filled}) })
	r.b.write(1, Update)
	fill()
	r.want("the next reader", r.b.read(1), 2)
}
