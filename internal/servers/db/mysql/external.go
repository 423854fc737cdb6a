package mysql

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/host"
)

// External is one schema, which MySQL also calls a database, in somebody else's server. It implements db.External.
type External struct {
	login           login // in no schema
	at              host.Address
	schema, product string
	created         bool
}

// Serves says whether a URL is meant for this engine.
func Serves(text string) bool {
	scheme, _, _ := strings.Cut(text, "://")
	return slices.Contains([]string{"mysql", "mariadb"}, strings.ToLower(scheme))
}

// ParseURL reads the address of a server, in which the lab will use the given schema, and not one that the URL names.
func ParseURL(text, schema string) (*External, error) {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || host.MisplacesPassword(parsed) {
		return nil, host.BadURL("--database", "write mysql://user:password@host:3306, "+
			"with any of @ : / ? # % in the password percent-encoded")
	}
	at, valid := host.ParseAddress(net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), "3306")))
	if !valid || at.Port > 65535 || strings.Contains(at.IP, ",") {
		return nil, host.BadURL("--database", "it must name one host and port, to be reached by TCP")
	}
	options := parsed.Query()
	tls := cmp.Or(options.Get("tls"), "preferred")
	options.Del("tls")
	if len(options) > 0 || !slices.Contains([]string{"true", "false", "skip-verify", "preferred"}, tls) {
		return nil, host.BadURL("--database", "its only option is tls, which is true, false, skip-verify or preferred")
	}
	password, _ := parsed.User.Password()
	as := newLogin(at, parsed.User.Username(), password, "")
	as.config.TLSConfig = tls
	return &External{login: as, at: at, schema: schema}, nil
}

// CreateSchema implements db.External.
func (e *External) CreateSchema(ctx context.Context) (product, version string, err error) {
	session, err := e.login.open(nil)
	if err != nil {
		return "", "", err
	}
	defer session.Close()
	if err := eachRow(ctx, session, `SELECT VERSION()`, []any{&version}, keepLast); err != nil {
		return "", "", fmt.Errorf("connecting to MySQL: %w", err)
	}
	program := host.MySQLOfVersion(version)
	if program.Problem != "" {
		return "", "", fmt.Errorf("%s %s", program.Name, program.Problem)
	}
	// An interrupt must not leave it unknown whether there is a schema to drop.
	_, err = session.ExecContext(context.WithoutCancel(ctx), `CREATE DATABASE `+e.schema+` CHARACTER SET utf8mb4`)
	if err != nil {
		return "", "", fmt.Errorf("the lab needs to create a database on this server, "+
			"which GRANT ALL ON `cachelab\\_%%`.* allows: %w", err)
	}
	e.created = true
	e.product = program.Name
	return program.Name, program.Version, nil
}

// DropSchema implements db.External.
func (e *External) DropSchema(ctx context.Context) error {
	if !e.created {
		return nil
	}
	session, err := e.login.open(nil)
	if err != nil {
		return err
	}
	defer session.Close()
	if err := endSessions(ctx, session, inSchema(e.schema)); err != nil {
		return err
	}
	_, err = session.ExecContext(ctx, `DROP DATABASE IF EXISTS `+e.schema)
	return err
}

// Open implements db.External.
func (e *External) Open(ctx context.Context, connections int) (db.Server, error) {
	on, err := host.External(strings.ToLower(e.product), e.at)
	if err != nil {
		return nil, err
	}
	s, err := newServer(on, e.login.in(e.schema), true)
	if err != nil {
		return nil, err
	}
	if err := s.checkRoom(ctx, e.product, connections); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Server) checkRoom(ctx context.Context, product string, wanted int) error {
	var most, open int
	if err := s.query(ctx, `SELECT @@max_connections`, []any{&most}, keepLast); err != nil {
		return err
	}
	err := s.query(ctx, `SHOW GLOBAL STATUS LIKE 'Threads_connected'`, []any{new(string), &open}, keepLast)
	if err != nil {
		return err
	}
	return db.CheckRoom(product, most-open, wanted)
}
