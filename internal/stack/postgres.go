package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path"
	"sync"

	"github.com/jackc/pgx/v5"
)

// Postgres is the database server. One serves all the trials of a run.
type Postgres struct {
	*server
	password string
	theirs   *borrowedDatabase // nil on the lab's own

	guestPassword string
	door          *door

	table     Table // as loaded
	use       Use   // by the latest trial
	slowdowns holds
	lock      tableLock

	adminMu   sync.Mutex
	adminConn *pgx.Conn // kept open, so that counting before a crash does not delay it
}

// StartPostgres makes a new database that accepts the given number of app
// connections. An empty image means the runtime's own PostgreSQL.
func (l *Lab) StartPostgres(ctx context.Context, image string, connections int) (*Postgres, error) {
	if l.theirs != nil {
		return l.theirs.borrowPostgres(ctx, connections)
	}
	program, err := l.PostgresProgram(ctx, image)
	if err != nil {
		return nil, err
	}
	s, err := newServer(ctx, l.servers, hostSpec{name: "postgres", image: image, kind: postgresServer, argv: func(at place) []string {
		argv := []string{program.Path, "-D", path.Join(at.dir, "data")}
		for _, setting := range []string{
			"listen_addresses=" + at.listen.ip, fmt.Sprint("port=", at.listen.port), "unix_socket_directories=", "hba_file=" + path.Join(at.dir, "hba"),
			// Twice the pool, since a closed connection's backend may still be asleep in its query.
			fmt.Sprint("max_connections=", 2*connections+20),
			"shared_preload_libraries=pg_stat_statements", "pg_stat_statements.save=off", "dynamic_shared_memory_type=mmap",
			"wal_level=logical", "fsync=off", "autovacuum=off", "jit=off", "max_parallel_workers_per_gather=0",
			"restart_after_crash=off", // or a backend that the kernel kills would be an outage that nobody asked for
		} {
			argv = append(argv, "-c", setting)
		}
		return argv
	}})
	if err != nil {
		return nil, err
	}
	db := &Postgres{server: s, password: l.password, guestPassword: l.guestPassword}
	err = errors.Join(s.host.put("password", db.password), s.host.put("hba", "host all "+guestName+" all md5\nhost all all all scram-sha-256\n"))
	if err == nil {
		err = s.host.prepare(path.Join(path.Dir(program.Path), "initdb"), "-D", path.Join(s.at.dir, "data"), "-U", "cachelab",
			"--pwfile", "password", "--auth=scram-sha-256", "--no-sync", "--no-locale", "--encoding=UTF8")
	}
	if err == nil {
		err = db.Start(ctx)
	}
	if err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// Start starts the server if it is down, and waits until it takes queries.
func (db *Postgres) Start(ctx context.Context) error {
	if err := db.start(ctx); err != nil {
		return err
	}
	err := db.await(ctx, func(ctx context.Context) error {
		return db.admin(ctx, func(conn *pgx.Conn) error { return conn.Ping(ctx) })
	})
	if err != nil {
		return err
	}
	return db.slowdowns.again(ctx, db.applySlowdowns)
}

// Resume ends one pause.
func (db *Postgres) Resume(ctx context.Context) error {
	return errors.Join(db.resume(ctx), db.slowdowns.again(ctx, db.applySlowdowns))
}

// Ping makes one round trip over the link: a request for TLS, which needs no password.
func (db *Postgres) Ping(ctx context.Context) error {
	return exchange(ctx, db.Addr(), "\x00\x00\x00\x08\x04\xd2\x16\x2f")
}

// URL is for a client that connects with Dial.
func (db *Postgres) URL() string { return db.url(db.Addr()) }

// Dial connects a client to the database through its link.
func (db *Postgres) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	return db.dial(ctx)
}

// url spells out whatever the user's PG* variables could otherwise set.
func (db *Postgres) url(addr string) string {
	if db.theirs != nil {
		return db.theirs.url // with its own host, which TLS checks
	}
	return fmt.Sprintf("postgres://cachelab:%s@%s/postgres?sslmode=disable&options=&target_session_attrs=any", db.password, addr)
}

// connect bypasses the link and its faults.
func (db *Postgres) connect(ctx context.Context) (*pgx.Conn, error) {
	if db.theirs != nil {
		return db.theirs.connect(ctx)
	}
	return pgx.Connect(ctx, db.url(db.at.direct.String()))
}

// admin runs the lab's own queries.
func (db *Postgres) admin(ctx context.Context, use func(*pgx.Conn) error) error {
	db.adminMu.Lock()
	defer db.adminMu.Unlock()
	if !db.running() {
		return errors.New(db.name + " is not running")
	}
	if db.adminConn == nil || db.adminConn.IsClosed() {
		var err error
		if db.adminConn, err = db.connect(ctx); err != nil {
			return err
		}
	}
	return use(db.adminConn)
}

// Close ends the server and its link.
func (db *Postgres) Close() {
	db.door.close()
	db.remove()
	if db.adminConn != nil {
		_ = db.adminConn.Close(context.Background())
	}
}
