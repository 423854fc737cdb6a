package harness

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/scenarios"
)

// Service is a user's own HTTP service. docs/your-service.md says what it is given and asked.
type Service struct {
	// Command starts one copy, by way of sh.
	Command string
	// URL is the path of a row, and Key its key in Redis, each with {id} in it. An empty Key means item:{id}.
	URL, Key string
	// Schema is SQL that makes a database of its own. With none, it reads the lab's table.
	Schema string
	// Wait is how long a copy may take to listen. Zero means 30 s.
	Wait time.Duration
}

const idMark = "{id}"

func withID(pattern string, id int64) string {
	return strings.ReplaceAll(pattern, idMark, strconv.FormatInt(id, 10))
}

func (s *Service) key() string { return cmp.Or(s.Key, "item:"+idMark) }

func (s *Service) check(scenario *scenarios.Scenario) error {
	_, unparsed := url.ParseRequestURI(withID(s.URL, 1))
	switch {
	case !strings.HasPrefix(s.URL, "/") || !strings.Contains(s.URL, idMark) || strings.ContainsAny(s.URL, " #") || unparsed != nil:
		return errors.New("a service needs the path of a row, with no host and with {id} in it, as in --url '/items/{id}'")
	case !strings.Contains(s.key(), idMark):
		return errors.New("--key needs {id} in it, as in --key 'item:{id}'")
	case s.Wait < 0:
		return errors.New("--service-wait cannot be negative")
	}
	for _, fault := range scenario.Faults {
		switch fault.Action.(type) {
		case *faults.SlowQueries, *faults.LockTable:
			if s.Schema != "" {
				return fmt.Errorf("the %s fault acts on the lab's table, which a service with --schema does not read; use latency or pause on the database", fault.Kind().Name)
			}
		}
	}
	return nil
}
