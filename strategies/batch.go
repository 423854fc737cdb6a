package strategies

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// A batch is one MGET, and one query for its misses. Between the two, each miss passes the
// layers on a goroutine of its own. The misses meet again above the guards, which see one query:
//
//	MGET 1 2 3 ─┬─ 1: hit
//	            ├─ 2: miss, lock ─┬─ guards, WHERE id IN (2, 3) ─┬─ fill 2
//	            └─ 3: miss, lock ─┘                              └─ fill 3
//
// A miss that has to wait for another request's query gives up its seat first, or two
// batches could wait for each other. If it needs a query after all, it sends its own.
type batch struct {
	requests []Request
	answers  []Answer
	retried  bool
}

// batching takes each key of a batch through one attempt's read path.
func (p *Path) batching(read Read) Read {
	return func(ctx context.Context, whole Request) (Answer, error) {
		b := whole.batch
		if b == nil {
			return read(ctx, whole)
		}
		requests := b.requests
		if b.retried {
			requests = make([]Request, len(b.requests))
			for i, req := range b.requests {
				requests[i] = Request{ID: req.ID, Batch: req.Batch}
			}
		}
		b.retried = true
		if !requests[0].lookedAhead {
			requests = p.lookAhead(ctx, requests, func(Request) bool { return true })
		}
		return Answer{}, p.readTogether(ctx, read, requests, b.answers)
	}
}

func (p *Path) readTogether(ctx context.Context, read Read, requests []Request, answers []Answer) (err error) {
	query := &sharedQuery{guarded: p.guarded, done: make(chan struct{})}
	own := query.newSeat() // so that it is not sent before every miss has one
	var misses errgroup.Group
	for i, req := range requests {
		if !p.mayLoad(req) {
			continue
		}
		req.seat = query.newSeat()
		misses.Go(func() error {
			defer req.seat.giveUp()
			return readInto(ctx, read, req, &answers[i])
		})
	}
	own.giveUp()
	for i, req := range requests {
		if !p.mayLoad(req) {
			err = cmp.Or(err, readInto(ctx, read, req, &answers[i]))
		}
	}
	return cmp.Or(misses.Wait(), err)
}

// mayLoad spares the hits a goroutine each.
func (p *Path) mayLoad(req Request) bool {
	hit := req.ahead != nil && req.ahead.err == nil && !req.ahead.entry.Filled.IsZero()
	return !req.inFront && (!hit || p.rebuildsHits)
}

// sharedQuery is sent once each of its seats has been taken or given up.
type sharedQuery struct {
	guarded Read
	done    chan struct{}

	mu        sync.Mutex
	open      int // seats
	ids       []int64
	ctx       context.Context // of the miss that can wait longest
	cacheDown bool

	rows []Row
	err  error
}

// seat is one miss's claim on a shared query. It can be used once.
type seat struct {
	query *sharedQuery
	used  atomic.Bool
}

func (q *sharedQuery) newSeat() *seat {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open++
	return &seat{query: q}
}

func (s *seat) use() bool { return s != nil && s.used.CompareAndSwap(false, true) }

// giveUp lets the batch's query go without this request. A request that is in no batch has a nil seat.
func (s *seat) giveUp() {
	if s.use() {
		s.query.closeSeat()
	}
}

func (q *sharedQuery) closeSeat() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.open--
	if q.open == 0 && len(q.ids) > 0 {
		go q.send()
	}
}

var errBatchSkipped = errors.New("a guard answered a batch without passing its request on")

func (q *sharedQuery) send() {
	defer close(q.done)
	_, q.err = q.guarded(q.ctx, Request{ID: q.ids[0], CacheDown: q.cacheDown, query: q})
	if q.err == nil && q.rows == nil {
		q.err = errBatchSkipped
	}
}

func (q *sharedQuery) join(ctx context.Context, req Request) (position int) {
	defer q.closeSeat()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.ctx == nil || timeLeft(ctx) > timeLeft(q.ctx) {
		q.ctx = ctx
	}
	q.cacheDown = q.cacheDown || req.CacheDown
	q.ids = append(q.ids, req.ID)
	return len(q.ids) - 1
}

func timeLeft(ctx context.Context) time.Duration {
	if deadline, has := ctx.Deadline(); has {
		return time.Until(deadline)
	}
	return 1<<63 - 1
}

// loadTogether stands above the guards, where the misses of a batch become one query.
func (p *Path) loadTogether(ctx context.Context, req Request) (Answer, error) {
	if !req.seat.use() {
		return p.guarded(ctx, req)
	}
	query := req.seat.query
	position := query.join(ctx, req)
	select {
	case <-ctx.Done():
		return Answer{}, ctx.Err()
	case <-query.done:
	}
	if query.err != nil {
		return Answer{}, query.err
	}
	return Answer{Entry: Entry{Row: query.rows[position]}, Source: FromDatabase}, nil
}
