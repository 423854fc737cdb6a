package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// guestName is the role of a user's service, and the database that holds a schema of its own.
const guestName = "service"

// ErrSchema marks a service's own SQL that PostgreSQL refused.
var ErrSchema = errors.New("PostgreSQL refused the schema")

// Invite lets a guest in, and returns the variables that tell it where. With a
// schema, the guest gets a new database, and that SQL is run there in its name.
func (db *Postgres) Invite(ctx context.Context, schema string) (env []string, err error) {
	// SCRAM is slow on purpose, and a pool that grew in a stampede would take the cores that the lab needs.
	statements := []string{`SET password_encryption = md5`, fmt.Sprintf(`DO $$ BEGIN CREATE ROLE %s LOGIN PASSWORD '%s'; EXCEPTION WHEN duplicate_object THEN END $$`, guestName, db.guestPassword)}
	database := "postgres"
	if schema != "" {
		database = guestName
		statements = append(statements, `DROP DATABASE IF EXISTS `+guestName+` WITH (FORCE)`, `CREATE DATABASE `+guestName+` OWNER `+guestName)
	}
	url := func(addr string) string {
		return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable", guestName, db.guestPassword, addr, database)
	}
	if err = db.execute(ctx, statements...); err == nil && schema != "" {
		err = loadSchema(ctx, url(db.at.direct.String())+"&options=&target_session_attrs=any", schema)
	}
	if err == nil {
		err = db.execute(ctx, `CHECKPOINT`) // or a crash would replay all that
	}
	if err == nil && db.door == nil {
		db.door, err = db.openDoor()
	}
	if err != nil {
		return nil, err
	}
	addr := db.door.listener.Addr().(*net.TCPAddr)
	return []string{
		"DATABASE_URL=" + url(addr.String()),
		"PGHOST=" + loopback, fmt.Sprint("PGPORT=", addr.Port), "PGUSER=" + guestName, "PGPASSWORD=" + db.guestPassword, "PGDATABASE=" + database,
	}, nil
}

func loadSchema(ctx context.Context, url, schema string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, schema+"\n;ANALYZE")
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	if !refused {
		return err
	} else if characters := []rune(schema); refusal.Position > 0 {
		line := 1 + strings.Count(string(characters[:min(int(refusal.Position)-1, len(characters))]), "\n")
		return fmt.Errorf("%w, at line %d: %s", ErrSchema, line, refusal.Message)
	}
	return fmt.Errorf("%w: %s", ErrSchema, refusal.Message)
}
