package mysql

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"sync"

	protocol "github.com/go-mysql-org/go-mysql/mysql"
	"github.com/go-mysql-org/go-mysql/replication"

	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/link"
)

// bookmark is how far a reader has got in the binlog. MySQL leaves it to each reader to remember.
type bookmark struct {
	mu sync.Mutex
	at protocol.Position // with no name until it is placed
}

func (b *bookmark) position() protocol.Position {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.at
}

func (b *bookmark) move(to protocol.Position) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.at = to
}

func (b *bookmark) forget() { b.move(protocol.Position{}) }

// markEnd places a bookmark after all that has been committed.
func (s *Server) markEnd(ctx context.Context, mark *bookmark) error {
	var end protocol.Position
	if err := s.query(ctx, `SHOW BINARY LOGS`, []any{&end.Name, &end.Pos}, keepLast); err != nil {
		return err
	}
	mark.move(end)
	return nil
}

// Retain implements db.ChangeLog. The server keeps its binlog until the next Reset.
func (s *Server) Retain(ctx context.Context) error {
	if s.changes.position().Name != "" {
		return nil
	}
	return s.markEnd(ctx, &s.changes)
}

// Follow implements db.ChangeLog.
func (s *Server) Follow(ctx context.Context, deliver func(id int64) error) error {
	return s.readBinlog(ctx, s.Dial, &s.changes, func(rows []db.Row) error {
		for _, row := range rows {
			if err := deliver(row.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// readBinlog delivers the table's rows of each commit, and then moves the bookmark past it, until there is an error.
func (s *Server) readBinlog(ctx context.Context, dial link.Dial, mark *bookmark, deliver func([]db.Row) error) error {
	at := mark.position()
	if at.Name == "" {
		return errors.New("the change log is not being retained")
	}
	conn, err := dial(ctx)
	if err != nil {
		return err
	}
	syncer := s.newSyncer(conn)
	defer syncer.Close()
	defer conn.Close() // first, or the syncer would wait for its read to end
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()

	stream, err := syncer.StartSync(at)
	if err != nil {
		return err
	}
	var changed []db.Row
	for {
		next, err := stream.GetEvent(ctx)
		if err != nil {
			return err
		}
		switch event := next.Event.(type) {
		case *replication.RotateEvent:
			at.Name = string(event.NextLogName)
		case *replication.RowsEvent:
			rows, err := rowsOf(event)
			if err != nil {
				return err
			}
			changed = append(changed, rows...)
		case *replication.XIDEvent: // a commit
			if err := deliver(changed); err != nil {
				return err
			}
			changed = nil
			at.Pos = next.Header.LogPos
			mark.move(at)
		}
	}
}

// newSyncer gets no second connection. It would use one as it closes, and hang on a server that is frozen.
func (s *Server) newSyncer(conn net.Conn) *replication.BinlogSyncer {
	unused := make(chan net.Conn, 1)
	unused <- conn
	close(unused)
	return replication.NewBinlogSyncer(replication.BinlogSyncerConfig{
		ServerID:         2 + rand.Uint32N(1<<31), // the server hangs up on a reader whose id another takes
		Flavor:           productOf(s.setup).name,
		Host:             s.Addr(),
		User:             labUser,
		Password:         s.setup.Password,
		FillZeroLogPos:   true, // which MariaDB leaves out from 11.4
		DisableRetrySync: true,
		Logger:           slog.New(slog.DiscardHandler),
		Dialer: func(context.Context, string, string) (net.Conn, error) {
			if conn, first := <-unused; first {
				return conn, nil
			}
			return nil, net.ErrClosed
		},
	})
}

// rowsOf gives the table's rows as an event leaves them. Deletes are updates, as their rows stay behind.
func rowsOf(event *replication.RowsEvent) (rows []db.Row, _ error) {
	if string(event.Table.Schema) != labSchema || string(event.Table.Table) != "items" {
		return nil, nil
	}
	isUpdate := event.Type() == replication.EnumRowsEventTypeUpdate
	for i, columns := range event.Rows {
		if isUpdate && i%2 == 0 { // the row as it was before
			continue
		}
		id, hasID := columns[0].(int64)
		version, hasVersion := columns[1].(int64)
		if !hasID || !hasVersion {
			return nil, fmt.Errorf("the binlog has a row with the id %v and the version %v", columns[0], columns[1])
		}
		value, present := columns[2].([]byte)
		rows = append(rows, db.Row{ID: id, Version: version, Value: string(value), Absent: !present})
	}
	return rows, nil
}
