package mysql

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// Replica is a second server behind a link of its own, to which the lab applies the primary's binlog. MySQL's own
// applier can be delayed only by whole seconds, and may be out by one. It implements db.Replica.
type Replica struct {
	*Server
	backlog backlog
	failure atomic.Pointer[error] // of the applier

	stop    context.CancelFunc
	workers sync.WaitGroup
}

// retryAfter is the wait for a server that a fault has taken.
const retryAfter = 20 * time.Millisecond

// StartReplica implements db.Replicable. The table is as Reset left it, so the replica loads the same rows for itself.
func (s *Server) StartReplica(ctx context.Context, lag time.Duration) (db.Replica, error) {
	if s.external {
		return nil, errors.New("the lab starts no replica of a database that is not its own")
	}
	server, err := start(ctx, "-replica", s.setup, s.image, s.connections)
	if err != nil {
		return nil, fmt.Errorf("starting the database's replica: %w", err)
	}
	mark := new(bookmark)
	err = errors.Join(server.reset(ctx, s.table, s.use, readProcedures(s.use)), s.markEnd(ctx, mark))
	if err != nil {
		server.Close()
		return nil, fmt.Errorf("starting the database's replica: %w", err)
	}

	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	r := &Replica{Server: server, backlog: newBacklog(lag), stop: stop}
	r.workers.Go(func() { r.receive(running, s, mark) })
	r.workers.Go(func() { r.apply(running) })
	return r, nil
}

// receive goes around the primary's link, so that no network fault adds to the lag.
func (r *Replica) receive(ctx context.Context, primary *Server, mark *bookmark) {
	direct := func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", primary.Place.Direct.String())
	}
	for ctx.Err() == nil {
		err := primary.readBinlog(ctx, direct, mark, r.backlog.add)
		if ctx.Err() == nil && !primary.Faulted() {
			r.fail(err)
		}
		time.Sleep(retryAfter)
	}
}

// apply stores the same rows again after a crash, which does no harm.
func (r *Replica) apply(ctx context.Context) {
	session, err := r.openSession()
	if err != nil {
		r.fail(err)
		return
	}
	defer session.Close()
	for {
		rows, err := r.backlog.takeDue(ctx)
		if err != nil {
			return
		}
		for ctx.Err() == nil {
			_, err := session.ExecContext(ctx, store("?"), rowArray(rows))
			if err == nil {
				break
			}
			if _, refused := refusal(err); refused {
				r.fail(err)
			}
			time.Sleep(retryAfter)
		}
	}
}

func (r *Replica) fail(err error) {
	err = fmt.Errorf("%s stopped following its primary: %w", r.Name(), err)
	r.failure.CompareAndSwap(nil, &err)
}

// Err also reports a replica that has fallen behind for a reason that is no fault's.
func (r *Replica) Err() error {
	if failure := r.failure.Load(); failure != nil {
		return errors.Join(r.Server.Err(), *failure)
	}
	return r.Server.Err()
}

// Connect implements db.Connector. The server has no procedure that writes.
func (r *Replica) Connect(ctx context.Context) (db.Conn, error) { return r.connectApp(ctx, true) }

// Close ends the server and its link.
func (r *Replica) Close() {
	r.stop()
	r.workers.Wait()
	r.Server.Close()
}
