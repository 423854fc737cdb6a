package postgres

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"
)

// The change log is PostgreSQL's logical replication of the table.
const (
	publication     = "item_changes"
	replicationSlot = "cachelab"
)

func (s *Server) withReplication(ctx context.Context, use func(*pgconn.PgConn) error) error {
	config, err := pgconn.ParseConfig(s.URL() + "&replication=database")
	if err != nil {
		return err
	}
	config.DialFunc = s.dialLink
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return use(conn)
}

// Retain implements db.ChangeLog.
func (s *Server) Retain(ctx context.Context) error {
	err := s.withReplication(ctx, func(conn *pgconn.PgConn) error {
		options := pglogrepl.CreateReplicationSlotOptions{SnapshotAction: "NOEXPORT_SNAPSHOT"}
		_, err := pglogrepl.CreateReplicationSlot(ctx, conn, replicationSlot, "pgoutput", options)
		return err
	})
	const alreadyExists = "42710"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == alreadyExists {
		return nil
	}
	return err
}

// Follow implements db.ChangeLog. It confirms each transaction once it has been delivered.
func (s *Server) Follow(ctx context.Context, deliver func(id int64) error) error {
	return s.withReplication(ctx, func(conn *pgconn.PgConn) error {
		err := pglogrepl.StartReplication(ctx, conn, replicationSlot, 0, pglogrepl.StartReplicationOptions{
			PluginArgs: []string{"proto_version '1'", "publication_names '" + publication + "'"},
		})
		var confirmed pglogrepl.StandbyStatusUpdate
		for err == nil {
			var change pglogrepl.Message
			if change, err = nextChange(ctx, conn); err != nil {
				break
			}
			switch change := change.(type) {
			case *pglogrepl.InsertMessage:
				err = deliverRow(change.Tuple, deliver)
			case *pglogrepl.UpdateMessage: // deletes too, as their rows stay behind
				err = deliverRow(change.NewTuple, deliver)
			case *pglogrepl.CommitMessage:
				confirmed.WALWritePosition = change.TransactionEndLSN
				err = pglogrepl.SendStandbyStatusUpdate(ctx, conn, confirmed)
			case nil:
				err = pglogrepl.SendStandbyStatusUpdate(ctx, conn, confirmed)
			}
		}
		return err
	})
}

// nextChange returns nil when the server asks for a sign of life.
func nextChange(ctx context.Context, conn *pgconn.PgConn) (pglogrepl.Message, error) {
	for {
		received, err := conn.ReceiveMessage(ctx)
		if err != nil {
			return nil, err
		}
		data, ok := received.(*pgproto3.CopyData)
		if !ok {
			return nil, fmt.Errorf("replication ended with %T", received)
		}
		if data.Data[0] == pglogrepl.XLogDataByteID {
			entry, err := pglogrepl.ParseXLogData(data.Data[1:])
			if err != nil {
				return nil, err
			}
			return pglogrepl.Parse(entry.WALData)
		}
		keepalive, err := pglogrepl.ParsePrimaryKeepaliveMessage(data.Data[1:])
		if err != nil || keepalive.ReplyRequested {
			return nil, err
		}
	}
}

func deliverRow(row *pglogrepl.TupleData, deliver func(id int64) error) error {
	id, err := strconv.ParseInt(string(row.Columns[0].Data), 10, 64)
	if err != nil {
		return err
	}
	return deliver(id)
}
