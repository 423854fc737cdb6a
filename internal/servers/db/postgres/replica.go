package postgres

import (
	"context"
	"errors"
	"fmt"
	"path"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/host"
)

// Replica is a streaming standby behind a link of its own. It implements db.Replica.
type Replica struct {
	*Server
	turns atomic.Int64 // reads that have been dealt to the cores
}

// StartReplica implements db.Replicable.
func (s *Server) StartReplica(ctx context.Context, lag time.Duration) (db.Replica, error) {
	if s.external != nil {
		return nil, errors.New("the lab starts no replica of a database that is not its own")
	}
	if err := s.execute(ctx, replicaReadFunction); err != nil {
		return nil, err
	}
	on, err := host.NewServer(ctx, s.setup.Runtime, host.Spec{
		Name:  "postgres-replica",
		Image: s.image,
		Kind:  host.Postgres,
		Argv: func(at host.Place) []string {
			// A standby refuses to start with room for fewer connections than its primary has.
			return command(s.setup.Program, at, s.connections, s.standbySettings(lag)...)
		},
	})
	if err != nil {
		return nil, err
	}
	r := &Replica{Server: newServer(on)}
	r.setup = s.setup
	r.use = s.use
	r.standby = true
	if err := r.follow(ctx, s); err != nil {
		r.Close()
		return nil, fmt.Errorf("starting the database's replica: %w", err)
	}
	return r, nil
}

func (s *Server) standbySettings(lag time.Duration) []string {
	return []string{
		"primary_conninfo=" + s.replicationAddress("../"+passwordFile), // a server works in its data folder
		fmt.Sprint("recovery_min_apply_delay=", lag.Milliseconds()),
		// With these, replay cancels no read, and seldom waits for one.
		"hot_standby_feedback=on",
		"wal_receiver_status_interval=1",
		"max_standby_streaming_delay=-1",
		"max_standby_archive_delay=-1",
		"wal_retrieve_retry_interval=20", // the default would add 5 s of lag after a crash of the primary
	}
}

// passwordFile keeps the password out of the process list.
const passwordFile = "pgpass"

// replicationAddress leads around the link, so that no network fault adds to the lag.
func (s *Server) replicationAddress(passwords string) string {
	return fmt.Sprintf("host=%s port=%d user=cachelab passfile=%s sslmode=disable gssencmode=disable",
		s.Place.Listen.IP, s.Place.Listen.Port, passwords)
}

// follow copies the primary as it is now, so there is nothing to catch up with, and waits until changes stream in.
func (r *Replica) follow(ctx context.Context, primary *Server) error {
	err := errors.Join(
		r.WriteFile(passwordFile, "*:*:*:cachelab:"+r.setup.Password+"\n"),
		r.WriteFile("hba", accessRules),
	)
	if err != nil {
		return err
	}
	// The slot has the primary keep its log while the replica is down. The next Reset drops it.
	err = r.RunBeforeStart(r.tool("pg_basebackup"), "-D", path.Join(r.Place.Dir, "data"),
		"--dbname", primary.replicationAddress(passwordFile), "--no-password", "--create-slot", "--slot=replica",
		"--write-recovery-conf", "--checkpoint=fast", "--no-sync", "--no-manifest")
	if err != nil {
		return err
	}
	if err := r.Start(ctx); err != nil {
		return err
	}
	return r.Await(ctx, r.checkStreaming)
}

func (r *Replica) checkStreaming(ctx context.Context) error {
	const query = `SELECT EXISTS (SELECT FROM pg_stat_wal_receiver WHERE status = 'streaming')`
	var streaming bool
	err := r.admin(ctx, func(conn *pgx.Conn) error { return conn.QueryRow(ctx, query).Scan(&streaming) })
	if err == nil && !streaming {
		return errors.New("it does not stream from the primary")
	}
	return err
}
