package harness

import (
	"fmt"
	"slices"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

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
		described.Unknowable, described.Capacity, described.QueryTime, described.Control = hiddenBySchema, 0, 0, true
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
