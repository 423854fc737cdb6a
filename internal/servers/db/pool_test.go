package db

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// fakeServer numbers its connections from 1.
type fakeServer struct {
	dialTime, closeTime time.Duration
	refuseFrom          int64 // the first dial that fails; zero for none
	dials, open         atomic.Int64
}

type fakeConn struct {
	Conn             // the pool sends no query
	server           *fakeServer
	number           int64
	prepared, broken bool
}

var errRefused = errors.New("refused")

func (s *fakeServer) Connect(ctx context.Context) (Conn, error) {
	number := s.dials.Add(1)
	select {
	case <-time.After(s.dialTime):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if s.refuseFrom > 0 && number >= s.refuseFrom {
		return nil, errRefused
	}
	s.open.Add(1)
	return &fakeConn{server: s, number: number}, nil
}

func (c *fakeConn) Prepare(context.Context, bool) error {
	c.prepared = true
	return nil
}

func (c *fakeConn) Broken() bool { return c.broken }

func (c *fakeConn) Close() {
	time.Sleep(c.server.closeTime)
	c.server.open.Add(-1)
}

// poolTest is a pool under a fake clock. A goroutine or a connection that outlives it fails the test.
type poolTest struct {
	*testing.T
	pool   *Pool
	server *fakeServer
}

func withPool(t *testing.T, size, most int, test func(poolTest)) {
	synctest.Test(t, func(t *testing.T) {
		server := &fakeServer{dialTime: time.Second, closeTime: time.Second}
		pool, err := OpenPool(t.Context(), server, PoolConfig{Size: size, Most: most})
		if err != nil {
			t.Fatal(err)
		}
		test(poolTest{t, pool, server})
		pool.Close()
		if open := server.open.Load(); open != 0 {
			t.Errorf("%d connections outlived Close", open)
		}
	})
}

func (t poolTest) acquire(wantNumber int64) *fakeConn {
	t.Helper()
	conn, err := t.pool.Acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	fake := conn.(*fakeConn)
	if fake.number != wantNumber {
		t.Errorf("got connection %d, want %d", fake.number, wantNumber)
	}
	return fake
}

// queue adds a caller who gives its connection straight back, and returns where its outcome will be sent.
func (t poolTest) queue(ctx context.Context, served func()) <-chan error {
	outcome := make(chan error, 1)
	go func() {
		conn, err := t.pool.Acquire(ctx)
		if err == nil {
			served()
			t.pool.Release(conn)
		}
		outcome <- err
	}()
	synctest.Wait()
	return outcome
}

func (t poolTest) wantBusy(wantRunning, wantWaiting int64) {
	t.Helper()
	synctest.Wait()
	running, waiting := t.pool.Busy()
	if running != wantRunning || waiting != wantWaiting {
		t.Errorf("%d running and %d waiting, want %d and %d", running, waiting, wantRunning, wantWaiting)
	}
}

func (t poolTest) wantErr(got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("error %v, want %v", got, want)
	}
}

func TestPoolReusesTheLastConnectionReleased(t *testing.T) {
	withPool(t, 3, 3, func(t poolTest) {
		first, second := t.acquire(1), t.acquire(2)
		if !first.prepared || !second.prepared || t.server.open.Load() != 3 {
			t.Error("the connections were not opened and prepared up front")
		}
		t.pool.Release(first)
		t.pool.Release(second)
		t.pool.Release(t.acquire(2))
	})
}

func TestPoolServesInOrderAndSkipsWhoGaveUp(t *testing.T) {
	withPool(t, 1, 1, func(t poolTest) {
		conn := t.acquire(1)
		impatient, giveUp := context.WithCancel(t.Context())
		var served []int
		for i, ctx := range []context.Context{t.Context(), impatient, t.Context(), t.Context()} {
			t.queue(ctx, func() { served = append(served, i) })
		}
		t.wantBusy(1, 4)
		giveUp()
		t.wantBusy(1, 3)
		t.pool.Release(conn)
		t.wantBusy(0, 0)
		if !slices.Equal(served, []int{0, 2, 3}) {
			t.Errorf("served %v", served)
		}
		t.wantErr(<-t.queue(impatient, func() {}), context.Canceled) // though one is idle
	})
}

func TestPoolReplacesABrokenConnectionOnDemand(t *testing.T) {
	withPool(t, 1, 1, func(t poolTest) {
		conn := t.acquire(1)
		conn.broken = true
		t.pool.Release(conn)
		time.Sleep(time.Hour)
		if t.server.dials.Load() != 1 || t.server.open.Load() != 0 {
			t.Error("it was kept, or replaced before anyone asked")
		}

		conn = t.acquire(2)
		conn.broken = true
		began := time.Now()
		t.pool.Release(conn)
		t.pool.Release(t.acquire(3))
		if took := time.Since(began); took != t.server.closeTime+t.server.dialTime {
			t.Errorf("it was replaced in %v, so its slot was not kept while it closed", took)
		}
	})
}

func TestPoolKeepsADialThatItsCallerGaveUpOn(t *testing.T) {
	withPool(t, 1, 1, func(t poolTest) {
		t.pool.Reset()
		brief, cancel := context.WithTimeout(t.Context(), t.server.dialTime/2)
		defer cancel()
		t.wantErr(<-t.queue(brief, func() {}), context.DeadlineExceeded)
		t.pool.Release(t.acquire(2))
	})
}

func TestPoolGivesBackTheSlotOfAFailedDial(t *testing.T) {
	withPool(t, 1, 1, func(t poolTest) {
		t.pool.Reset()
		t.server.refuseFrom = 2
		t.wantErr(<-t.queue(t.Context(), func() {}), errRefused)
		t.server.refuseFrom = 0
		t.pool.Release(t.acquire(3))
	})
}

func TestPoolShrinksInItsTurn(t *testing.T) {
	withPool(t, 2, 2, func(t poolTest) {
		first, second := t.acquire(1), t.acquire(2)
		earlier := t.queue(t.Context(), func() {})
		shrunk := make(chan error, 1)
		go func() { shrunk <- t.pool.Resize(t.Context(), 1) }()
		t.wantBusy(2, 1)
		later := t.queue(t.Context(), func() {})
		if len(shrunk) > 0 {
			t.Error("Resize returned while both connections were in use")
		}

		t.pool.Release(first)
		t.wantErr(<-earlier, nil)
		t.wantErr(<-shrunk, nil)
		t.wantBusy(1, 1)
		t.pool.Release(second)
		t.wantErr(<-later, nil)
	})
}

func TestPoolGrowsWithNoDial(t *testing.T) {
	withPool(t, 1, 2, func(t poolTest) {
		conn := t.acquire(2)
		waiter := t.queue(t.Context(), func() {})
		t.wantBusy(1, 1)
		t.wantErr(t.pool.Resize(t.Context(), 2), nil)
		t.wantErr(<-waiter, nil)
		t.pool.Release(t.acquire(1))
		t.pool.Release(conn)
	})
}

func TestPoolResetDropsConnectionsInUseToo(t *testing.T) {
	withPool(t, 2, 2, func(t poolTest) {
		conn := t.acquire(1)
		t.pool.Reset()
		t.pool.Release(conn)
		t.pool.Release(t.acquire(3))
	})
}

func TestPoolCloseEndsDialsAndRefusesWaiters(t *testing.T) {
	withPool(t, 1, 1, func(t poolTest) {
		t.pool.Reset()
		dialling := t.queue(t.Context(), func() {})
		waiting := t.queue(t.Context(), func() {})
		t.pool.Close()
		t.wantErr(<-dialling, context.Canceled)
		t.wantErr(<-waiting, errPoolClosed)
	})
}

func TestPoolThatFailsToOpenLeavesNothing(t *testing.T) {
	server := &fakeServer{refuseFrom: 3}
	_, err := OpenPool(t.Context(), server, PoolConfig{Size: 4, Most: 4})
	if !errors.Is(err, errRefused) || server.open.Load() != 0 {
		t.Errorf("error %v, with %d connections open", err, server.open.Load())
	}
}

func TestPoolKeepsToItsSizeUnderChurn(t *testing.T) {
	withPool(t, 4, 4, func(t poolTest) {
		var inUse atomic.Int64
		var callers sync.WaitGroup
		for i := range 500 {
			callers.Go(func() {
				time.Sleep(time.Duration(i/5) * 100 * time.Millisecond)
				ctx, cancel := context.WithTimeout(t.Context(), time.Duration(i%20)*100*time.Millisecond)
				defer cancel()
				conn, err := t.pool.Acquire(ctx)
				if err != nil {
					return
				}
				if inUse.Add(1) > 4 {
					t.Error("more than 4 connections are in use")
				}
				time.Sleep(100 * time.Millisecond)
				conn.(*fakeConn).broken = i%7 == 0
				inUse.Add(-1)
				t.pool.Release(conn)
			})
		}
		for _, size := range []int{1, 4, 2, 3} {
			time.Sleep(time.Second)
			t.wantErr(t.pool.Resize(t.Context(), size), nil)
			t.pool.Reset()
		}
		callers.Wait()
	})
}
