package mysql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// answered is a service's statements that the server has answered since the last sample. They are counted
// on the wire, since the Performance Schema's digests leave out prepared statements, which many drivers use.
type answered struct {
	mu         sync.Mutex
	activity   db.Activity
	unreadable bool
}

func (a *answered) add(kind db.StatementKind) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.activity.Count(kind, 1)
}

func (a *answered) markUnreadable() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.unreadable = true
}

func (a *answered) take() (db.Activity, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.unreadable {
		return db.Activity{}, errors.New("the service compresses or encrypts its connections to the database, " +
			"so the lab cannot count its statements; turn that off in its driver")
	}
	activity := a.activity
	a.activity = db.Activity{}
	return activity, nil
}

func (a *answered) reset() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.activity = db.Activity{}
	a.unreadable = false
}

// meter implements db.Meter, on a session of its own.
type meter struct {
	server  *Server
	session *sql.DB
}

// NewMeter implements db.Shared.
func (s *Server) NewMeter() db.Meter {
	s.answered.reset()
	return &meter{server: s}
}

func (m *meter) Sample(ctx context.Context) (db.Activity, error) {
	running, err := m.running(ctx)
	if err != nil {
		return db.Activity{}, err
	}
	activity, err := m.server.answered.take()
	activity.Running = running
	return activity, err
}

func (m *meter) running(ctx context.Context) (count int64, err error) {
	if err := m.server.checkRunning(); err != nil {
		return 0, err
	}
	if m.session == nil {
		if m.session, err = m.server.openSession(); err != nil {
			return 0, err
		}
	}
	query := fmt.Sprintf(`SELECT COUNT(*) FROM information_schema.processlist
		WHERE user = '%s' AND command IN ('Query', 'Execute')`, serviceUser)
	err = eachRow(ctx, m.session, query, []any{&count}, keepLast)
	return count, err
}

func (m *meter) Close() {
	if m.session != nil {
		_ = m.session.Close()
	}
}
