package stack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"
)

// external borrows servers that already run. It starts and stops nothing, and leaves
// only keys under its prefix and one schema, until it closes.
type external struct {
	prefix   string
	redis    *redisAddress
	database *borrowedDatabase
	versions [2]string // by kind of server
	shape    Shape
}

// Shape is the topology of a Redis that already runs.
type Shape struct {
	Cluster, Sentinels bool
	Shards, Replicas   int // of the shard with the fewest
	Prefix, Schema     string
}

// ErrBadURL marks an address that cannot be used. Its text never quotes one, for the password's sake.
var ErrBadURL = errors.New("cannot be used")

func badURL(flag, why string) error { return fmt.Errorf("the URL of %s %w: %s", flag, ErrBadURL, why) }

// misplacesPassword is true if a / ? or # in a password has made the rest of it a host or a path, which errors would print.
func misplacesPassword(u *url.URL) bool {
	return u.Fragment != "" || strings.Contains(u.EscapedPath(), "@") || strings.Contains(u.RawQuery, "@")
}

// OpenExternal opens a lab on servers that already run.
func OpenExternal(ctx context.Context, redisURL, databaseURL string) (*Lab, error) {
	id := strings.ToLower(rand.Text()[:10])
	e := &external{prefix: "cachelab:" + id + ":"}
	var redisErr, databaseErr error
	e.redis, redisErr = parseRedisURL(redisURL)
	e.database, databaseErr = parseDatabaseURL(databaseURL, "cachelab_"+id)
	if err := errors.Join(redisErr, databaseErr); err != nil {
		return nil, err
	}
	r, version, err := e.findRedis(ctx, RedisSpec{})
	if err != nil {
		return nil, err
	}
	r.Close()
	e.versions[redisServer], e.shape = version, Shape{r.cluster, r.Sentinels > 0, r.Shards, r.Replicas, e.prefix, e.database.schema}
	lab, err := open("", func(string) (runtime, error) { return e, nil })
	if err != nil {
		return nil, err
	}
	lab.theirs = e
	if e.versions[postgresServer], err = e.database.createSchema(ctx); err != nil {
		return nil, errors.Join(err, lab.Close())
	}
	return lab, nil
}

// Borrowed is the shape of the servers, if they are not the lab's own.
func (l *Lab) Borrowed() (Shape, bool) {
	if l.theirs == nil {
		return Shape{}, false
	}
	return l.theirs.shape, true
}

func (e *external) find(_ context.Context, kind serverKind, _ string) (Program, error) {
	return Program{Version: e.versions[kind]}, nil
}

func (*external) newHost(context.Context, hostSpec) (host, error) { return nil, errNotOurs }

// close goes on after an interrupt, and says what is left if it fails.
func (e *external) close() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	if cause := e.database.dropSchema(ctx); cause != nil {
		err = fmt.Errorf("the schema %s is left in PostgreSQL: %w", e.database.schema, cause)
	}
	r, _, cause := e.findRedis(ctx, RedisSpec{})
	if cause == nil {
		defer r.Close()
		cause = r.removeOwnKeys(ctx)
	}
	if cause != nil {
		err = errors.Join(err, fmt.Errorf("keys that begin with %s may be left in Redis: %w", e.prefix, cause))
	}
	return err
}

var errNotOurs = errors.New("the lab did not start this server, and will not control it")

// borrowed is the host of a server that is somebody else's. It refuses everything.
type borrowed struct{ at address }

func (b borrowed) place() place                               { return place{announced: b.at, direct: b.at} }
func (borrowed) put(string, string) error                     { return errNotOurs }
func (borrowed) prepare(...string) error                      { return errNotOurs }
func (borrowed) run(context.Context) (<-chan struct{}, error) { return nil, errNotOurs }
func (borrowed) crash(context.Context) error                  { return errNotOurs }
func (borrowed) freeze(context.Context) error                 { return errNotOurs }
func (borrowed) thaw(context.Context) error                   { return errNotOurs }
func (borrowed) cutPeers(bool) error                          { return errNotOurs }
func (borrowed) pingAsPeer(context.Context) error             { return errNotOurs }
func (borrowed) remove()                                      {}
func (borrowed) log() string                                  { return "(it is not the lab's to read)" }

// borrow puts a link in front of a server that is taken to be running.
func borrow(name string, at address) (*server, error) {
	link, err := newLink(at.String())
	if err != nil {
		return nil, err
	}
	h := borrowed{at}
	return &server{Link: link, host: h, name: name, at: h.place(), wanted: true, exited: make(chan struct{})}, nil
}
