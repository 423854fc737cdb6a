package service

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/scenarios"
)

// Program is how a user's service is started and asked. harness.Service describes its fields.
type Program struct {
	Command  string
	URL, Key string
	Schema   string
	Wait     time.Duration
}

const idMark = "{id}"

func withID(pattern string, id int64) string {
	return strings.ReplaceAll(pattern, idMark, strconv.FormatInt(id, 10))
}

func (p Program) keyPattern() string { return cmp.Or(p.Key, "item:"+idMark) }

// OwnSchema says whether it reads tables of its own, whose rows the lab does not know.
func (p Program) OwnSchema() bool { return p.Schema != "" }

// Check refuses what could never work.
func (p Program) Check() error {
	_, unparsed := url.ParseRequestURI(withID(p.URL, 1))
	isPath := unparsed == nil && strings.HasPrefix(p.URL, "/") && !strings.ContainsAny(p.URL, " #")
	switch {
	case !isPath || !strings.Contains(p.URL, idMark):
		return errors.New("a service needs the path of a row, with no host and with {id} in it, as in --url '/items/{id}'")
	case !strings.Contains(p.keyPattern(), idMark):
		return errors.New("--key needs {id} in it, as in --key 'item:{id}'")
	case p.Wait < 0:
		return errors.New("--service-wait cannot be negative")
	}
	return nil
}

// Config is what a plan settles about a service.
type Config struct {
	Program
	App         scenarios.App
	TTL         time.Duration
	Table       db.Table
	Connections int   // to the database, for all copies
	Rows        int64 // that the traffic can ask for
	// MayLoseConnections says that a fault may break a connection to the database in mid-query.
	MayLoseConnections bool
}

// variables tell one copy the scenario's settings.
func (c Config) variables(instance int) []string {
	// The first copies take the connections that are left over.
	pool := (c.Connections + c.App.Instances - 1 - instance) / c.App.Instances
	seconds := (c.TTL + time.Second - 1) / time.Second
	return []string{
		fmt.Sprint("INSTANCE=", instance),
		fmt.Sprint("DATABASE_POOL_SIZE=", max(1, pool)),
		fmt.Sprint("CACHE_TTL_MS=", c.TTL.Milliseconds()),
		fmt.Sprint("CACHE_TTL_SECONDS=", int64(seconds)),
		fmt.Sprint("REQUEST_TIMEOUT_MS=", c.App.Timeout.Milliseconds()),
		fmt.Sprint("REDIS_TIMEOUT_MS=", c.App.RedisTimeout.Milliseconds()),
	}
}
