package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"

	"github.com/jackc/pgx/v5"
)

// Postgres is the database server. One serves all the trials of a run.
type Postgres struct {
	*process
	*Link
	port     port
	password string
	table    Table // as loaded

	adminMu   sync.Mutex
	adminConn *pgx.Conn // kept open, so that counting before a crash does not delay it
}

// StartPostgres makes a new database that accepts the given number of app connections.
func (l *Lab) StartPostgres(ctx context.Context, connections int) (_ *Postgres, err error) {
	home := filepath.Join(l.dir, "postgres")
	db := &Postgres{password: l.password, process: &process{
		name: "postgres", dir: home, log: filepath.Join(l.dir, "postgres.log"), forks: true,
		// SIGQUIT skips the checkpoint as SIGKILL does, and also ends the backends and frees shared memory.
		crash: syscall.SIGQUIT,
	}}
	defer func() {
		if err != nil {
			db.Close()
		}
	}()
	if db.user, err = unprivileged(); err != nil {
		return nil, err
	}
	if db.port, err = claimPort(); err != nil {
		return nil, err
	}
	if db.Link, err = newLink(db.port.addr()); err != nil {
		return nil, err
	}
	program, err := filepath.EvalSymlinks(l.programs.Postgres.Path) // initdb lies beside the real one
	if err != nil {
		return nil, err
	}
	data := filepath.Join(home, "data")
	if err := db.initialize(filepath.Join(filepath.Dir(program), "initdb"), data); err != nil {
		return nil, err
	}
	db.argv = []string{program, "-D", data}
	for _, setting := range []string{
		"listen_addresses=" + loopback, "port=" + strconv.Itoa(db.port.number), "unix_socket_directories=",
		// Twice the pool, since a closed connection's backend may still be asleep in its query.
		"max_connections=" + strconv.Itoa(2*connections+20),
		"shared_preload_libraries=pg_stat_statements", "pg_stat_statements.save=off", "dynamic_shared_memory_type=mmap",
		"fsync=off", "autovacuum=off", "jit=off", "max_parallel_workers_per_gather=0",
	} {
		db.argv = append(db.argv, "-c", setting)
	}
	return db, db.Start(ctx)
}

// unprivileged returns the user to run PostgreSQL as, since it refuses root.
func unprivileged() (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		if account, err := user.Lookup(name); err == nil {
			uid, uidErr := strconv.Atoi(account.Uid)
			gid, gidErr := strconv.Atoi(account.Gid)
			return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, errors.Join(uidErr, gidErr)
		}
	}
	return nil, errors.New("PostgreSQL will not run as root, and there is no user postgres or nobody to run it as")
}

func (db *Postgres) initialize(initdb, data string) error {
	passwordFile := filepath.Join(db.dir, "password")
	err := errors.Join(os.Mkdir(db.dir, 0o700), os.WriteFile(passwordFile, []byte(db.password), 0o600))
	if db.user != nil {
		uid, gid := int(db.user.Uid), int(db.user.Gid)
		err = errors.Join(err, os.Chown(passwordFile, uid, gid), os.Chown(db.dir, uid, gid))
	}
	if err != nil {
		return err
	}
	out, err := db.command(initdb, "-D", data, "-U", "cachelab", "--pwfile", passwordFile,
		"--auth=scram-sha-256", "--no-sync", "--no-locale", "--encoding=UTF8").CombinedOutput()
	if errors.Is(err, os.ErrPermission) && db.user != nil {
		return fmt.Errorf("PostgreSQL runs as user %d, who cannot enter %s; set TMPDIR to a folder that all may enter, such as /tmp", db.user.Uid, tempDir())
	} else if err != nil {
		return fmt.Errorf("initdb: %w\n%s", err, out)
	}
	return nil
}

// Name is the server's name in proofs.
func (db *Postgres) Name() string { return db.name }

// Start starts the server if it is down, and waits until it takes queries.
func (db *Postgres) Start(ctx context.Context) error {
	if err := db.start(); err != nil {
		return err
	}
	return db.await(ctx, func(ctx context.Context) error {
		return db.admin(ctx, func(conn *pgx.Conn) error { return conn.Ping(ctx) })
	})
}

// Ping makes one round trip over the link: a request for TLS, which needs no password.
func (db *Postgres) Ping(ctx context.Context) error {
	return exchange(ctx, db.Addr(), "\x00\x00\x00\x08\x04\xd2\x16\x2f")
}

// URL reaches the database through its link.
func (db *Postgres) URL() string { return db.url(db.Addr()) }

// Dial connects a client to the database through its link.
func (db *Postgres) Dial(ctx context.Context, _, _ string) (net.Conn, error) {
	return db.dial(ctx, db.Link)
}

// url spells out whatever the user's PG* variables could otherwise set.
func (db *Postgres) url(addr string) string {
	return fmt.Sprintf("postgres://cachelab:%s@%s/postgres?sslmode=disable&options=&target_session_attrs=any", db.password, addr)
}

// admin runs the lab's own queries, which bypass the link and its faults.
func (db *Postgres) admin(ctx context.Context, use func(*pgx.Conn) error) error {
	db.adminMu.Lock()
	defer db.adminMu.Unlock()
	if !db.running() {
		return errors.New(db.name + " is not running")
	}
	if db.adminConn == nil || db.adminConn.IsClosed() {
		var err error
		if db.adminConn, err = pgx.Connect(ctx, db.url(db.port.addr())); err != nil {
			return err
		}
	}
	return use(db.adminConn)
}

// Close ends the server and its link.
func (db *Postgres) Close() {
	_ = db.Kill(context.Background())
	if db.adminConn != nil {
		_ = db.adminConn.Close(context.Background())
	}
	db.close()
	db.port.release()
}
