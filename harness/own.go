package harness

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/record"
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

// supply gives the scenario the strategies that the options bring, and checks that they can play it.
func (o Options) supply(s *scenarios.Scenario) (*scenarios.Scenario, error) {
	own := slices.Sorted(maps.Keys(o.Own))
	if slices.Contains(own, scenarios.Service) {
		return nil, &scenarios.Error{Source: s.Name, Cause: "the name service is kept for an HTTP service; give your code another"}
	} else if o.Service != nil {
		own = append(own, scenarios.Service)
	}
	s, err := s.Supply(own...)
	for i := 0; err == nil && i < len(s.Strategies); i++ {
		if strategy := s.Strategies[i]; strategy.Own {
			err = o.checkOwn(s, i)
		}
	}
	return s, err
}

func (o Options) checkOwn(s *scenarios.Scenario, i int) error {
	variant, err := s.For(i)
	if err != nil {
		return err
	}
	strategy := s.Strategies[i]
	code := o.Own[strategy.Name]
	if strategy.Name == scenarios.Service {
		err = o.Service.check(variant)
	} else if err = code.Beside(strategy.Use); err == nil && code.Replaces() && len(strategy.Actions) > 0 {
		err = errors.New("its code replaces the whole read path, so it takes no action")
	}
	if asked := strategy.Name == scenarios.Service || code.Replaces(); err == nil && asked && variant.Cache.Warm != scenarios.Cold && variant.Workload().Reach() > maxAsked {
		err = fmt.Errorf("it is warmed by a request for each row, so the traffic may ask for %d rows at most; use --scale, or cache.warm: cold", maxAsked)
	}
	if err != nil {
		return &scenarios.Error{Source: s.Name + ", strategy " + strategy.Name, Cause: err.Error()}
	}
	return nil
}

// What the lab cannot see of a whole read path, of a service, and of a service's own tables.
var (
	hiddenByReader  = []string{"hit_ratio", "expired_hits", "redis_errors", "redis_redirects", "redis_pool_wait_ms", "client_recovery_s"}
	hiddenByService = append([]string{"db_demand", "db_peak_qps", "db_peak_load", "key_loads_peak"}, hiddenByReader...)
	hiddenBySchema  = append([]string{"lost_writes"}, hiddenByService...)
)

// describeOwn leaves out the command, which may hold a secret.
func (o Options) describeOwn(described *record.Strategy, s *scenarios.Scenario) {
	if o.Own[described.Name].Replaces() {
		described.Unknowable = hiddenByReader
	}
	if described.Name != scenarios.Service {
		return
	}
	described.Unknowable = hiddenByService
	table := fmt.Sprintf("%d rows of %d bytes, %v a query, %d connections divided among the copies", s.Database.Rows, s.Database.ValueSize, s.Database.QueryTime, s.Database.Connections)
	if o.Service.Schema != "" {
		described.Unknowable, described.Capacity, described.QueryTime = hiddenBySchema, 0, 0
		table = "the service's own schema, whose queries take what they take"
	}
	described.Settings = append(
		slices.DeleteFunc(described.Settings, func(setting record.Setting) bool {
			return !slices.Contains([]string{"Redis", "Cache", "Cache writer", "Database cores"}, setting.Name)
		}),
		record.Setting{Name: "Database", Value: table},
		record.Setting{Name: "App", Value: fmt.Sprintf("%d copies of your service, with its own clients and retries, asked over HTTP/1.1 with a timeout of %v", s.App.Instances, s.App.Timeout)},
	)
}
