package stack

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// borrowedDatabase is one schema in somebody else's PostgreSQL. Every session has it
// alone on its search path, and has its name for an application name.
type borrowedDatabase struct {
	url, schema string
	at          address
	created     bool
}

func parseDatabaseURL(text, schema string) (*borrowedDatabase, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "postgres" && parsed.Scheme != "postgresql" || misplacesPassword(parsed) {
		return nil, badURL("--database", "write postgres://user:password@host:5432/name, with any of @ : / ? # % in the password percent-encoded")
	}
	query := parsed.Query()
	query.Set("search_path", schema)
	query.Set("application_name", schema)
	parsed.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	config, err := pgx.ParseConfig(parsed.String())
	switch {
	case err != nil:
		return nil, badURL("--database", "check its port, its sslmode, and that any certificate file that it names can be read")
	case parsed.Hostname() == "" || strings.Contains(parsed.Host, ",") || query.Has("host"):
		return nil, badURL("--database", "it must name one host, to be reached by TCP")
	}
	return &borrowedDatabase{url: parsed.String(), schema: schema, at: address{config.Host, int(config.Port)}}, nil
}

func (b *borrowedDatabase) dial(ctx context.Context) (*pgx.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	conn, err := pgx.Connect(ctx, b.url)
	if err != nil {
		return nil, fmt.Errorf("connecting to PostgreSQL: %w", err)
	}
	return conn, nil
}

// connect makes sure of the search path, since a pooler that dropped it would have the lab's statements find other tables.
func (b *borrowedDatabase) connect(ctx context.Context) (*pgx.Conn, error) {
	conn, err := b.dial(ctx)
	if err != nil {
		return nil, err
	}
	var confined bool
	err = conn.QueryRow(ctx, `SELECT current_schemas(false) = ARRAY[$1::name]`, b.schema).Scan(&confined)
	if err == nil && !confined {
		err = fmt.Errorf("the session is not confined to the schema %s; connect to PostgreSQL itself, and not to a pooler", b.schema)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return conn, nil
}

func (b *borrowedDatabase) createSchema(ctx context.Context) (version string, err error) {
	conn, err := b.dial(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	// An interrupt must not leave it unknown whether there is a schema to drop.
	if _, err := conn.Exec(context.WithoutCancel(ctx), `CREATE SCHEMA `+b.schema); err != nil {
		return "", fmt.Errorf("the lab needs to create a schema in this database: %w", err)
	}
	b.created = true
	version, _, _ = strings.Cut(conn.PgConn().ParameterStatus("server_version"), " ")
	return version, nil
}

func (b *borrowedDatabase) dropSchema(ctx context.Context) error {
	if !b.created {
		return nil
	}
	conn, err := b.dial(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, fmt.Sprintf(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '%s' AND pid <> pg_backend_pid();
		DROP SCHEMA IF EXISTS %[1]s CASCADE`, b.schema))
	return err
}

func (e *external) borrowPostgres(ctx context.Context, connections int) (*Postgres, error) {
	s, err := borrow("postgres", e.database.at)
	if err != nil {
		return nil, err
	}
	db := &Postgres{server: s, theirs: e.database}
	if err := db.admin(ctx, func(conn *pgx.Conn) error { return checkSessions(ctx, conn, connections) }); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

// checkSessions keeps the lab's pool from locking the server's other clients out.
func checkSessions(ctx context.Context, conn *pgx.Conn, wanted int) error {
	const spare = 10
	var free int
	err := conn.QueryRow(ctx, `SELECT current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int - sum(numbackends)::int FROM pg_stat_database`).Scan(&free)
	if err == nil && free < wanted+spare {
		return fmt.Errorf("PostgreSQL has %d connections free, and the lab would take %d and leave %d for others; lower database.connections, or use --scale", free, wanted, spare)
	}
	return err
}
