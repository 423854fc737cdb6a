package harness_test

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/report"
	labservers "github.com/cachelab/cachelab/internal/servers"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/scenarios"
)

// These are the tests of other tiers that depend most on the database. With ENGINE=mysql, make runs a whole tier on it.
func TestMySQLConforms(t *testing.T) {
	labtest.In(t, labtest.MySQL)
	labtest.UseMySQL(t)
	t.Run("faults", func(t *testing.T) { checkFaultCase(t, "local", "database") })
	t.Run("stampede", TestStampedeIsRateTimesRebuildTime)
	t.Run("ttl", TestHitRatioFollowsTheTTL)
	t.Run("checker", TestTheCheckerConvictsNobodyWithNoCache)
	t.Run("service", TestAServicesKeysAgeAndItsWritesAreJudged)
	t.Run("schema", TestAServiceWithItsOwnSchemaIsUnchecked)
}

func TestTheBinlogFeedsCDCAndAReplica(t *testing.T) {
	labtest.In(t, labtest.MySQL)
	labtest.UseMySQL(t)
	holds(t, readAfterWrite+`
strategies:
  - {name: lagging}
  - {name: late, use: [{double_delete: {first: after, delay: 400ms}}]}
expect:
  - lagging.stale_entries > 15 and late.stale_entries == 0 and late.stale > 0
  - lagging.db_queries_server == lagging.db_queries`)

	holds(t, `
duration: 4s
database: {rows: 50, query_time: 1ms, write_time: 1ms, connections: 4}
app: {instances: 2, redis_connections: 8}
traffic: [{rate: 600, writes: 5%, deletes: 1%, keys: {pattern: uniform}}]
faults: [{at: 0.3s, type: reset, target: database}, {at: 0.8s, type: restart, target: database}]
strategies: [{name: captured, use: [cdc, lease]}]
expect:
  - captured.diverged_entries + captured.lost_writes == 0 and captured.writes.ok > 50 and captured.hit_ratio > 0.6`)
}

func TestAReportNamesEachProductThatServed(t *testing.T) {
	labtest.In(t, labtest.MySQL)
	dir := t.TempDir()
	run := playWith(t, harness.Options{Dir: dir}, `
duration: 0.5s
database: {rows: 10}
traffic: [{rate: 50}]
strategies: [{name: a, set: {database.engine: postgres}}, {name: b, set: {database.engine: mysql}}]`)
	postgres, mysql := labservers.LocalDatabase(labservers.Postgres), labservers.LocalDatabase(labservers.MySQL)
	want := fmt.Sprintf("PostgreSQL %s, %s %s", postgres.Version, mysql.Name, mysql.Version)
	if got := run.Environment.Database(); got != want {
		t.Errorf("it ran on %q, want %q", got, want)
	}
	must(0, report.Write(dir, run, run.Summarize(), language.English))(t)
	if page := must(os.ReadFile(filepath.Join(dir, "report.md")))(t); !strings.Contains(string(page), want) {
		t.Errorf("the report does not say %q", want)
	}
}

// newStandingMySQL stands for a user's server, with a table of its own and an account for the lab.
func newStandingMySQL(t *testing.T) (owner *sql.DB, options harness.Options) {
	lab := must(labservers.OpenLocal())(t)
	t.Cleanup(func() { _ = lab.Close() })
	cache := must(lab.StartRedis(t.Context(), labredis.Spec{Shards: 1}))(t)
	t.Cleanup(cache.Close)
	database := must(lab.StartDatabase(t.Context(), labservers.Database{Engine: labservers.MySQL}, 20))(t)
	t.Cleanup(database.Close)

	at := must(url.Parse(database.(interface{ URL() string }).URL()))(t)
	owner = must(sql.Open("mysql", fmt.Sprintf("%s@tcp(%s)/?multiStatements=true", at.User, at.Host)))(t)
	t.Cleanup(func() { _ = owner.Close() })
	must(owner.ExecContext(t.Context(), `
		CREATE DATABASE shop; CREATE TABLE shop.items AS SELECT 'theirs' AS word;
		CREATE USER lab IDENTIFIED BY '`+theirPassword+"'; GRANT ALL ON `cachelab\\_%`.* TO lab; GRANT ALL ON shop.* TO lab"))(t)
	return owner, harness.Options{
		Runtime:  harness.External,
		Redis:    "redis://:" + cache.Password + "@" + cache.Endpoint().Addrs[0],
		Database: "mysql://lab:" + theirPassword + "@" + at.Host + "/shop",
	}
}

const onTheirMySQL = `
duration: 1.5s
database: {rows: 20, query_time: 2ms, write_time: 1ms, cores: 4, connections: 6}
app: {instances: 2, redis_connections: 4}
traffic: [{rate: 200, writes: 10%}, {name: absent, rate: 100, keys: {pattern: absent}}]
faults: [{at: 0.2s, for: 0.3s, type: lock_table}, {at: 0.9s, type: slow_queries, delay: 20ms}]
windows: [{name: slow, start: 1s}]
strategies: [{name: s}]
expect: [s.failed + s.lost_writes + s.wrong == 0 and s.p99_ms > 200 and s.windows.slow.p75_ms >= 20]`

func TestAUsersOwnMySQLIsLeftAsItWas(t *testing.T) {
	labtest.In(t, labtest.MySQL)
	owner, options := newStandingMySQL(t)
	must(owner.ExecContext(t.Context(), `SET GLOBAL autocommit = 0`))(t)

	summary := holdsWith(t, options, onTheirMySQL)
	if count := summary.Strategies[0].Metrics.DBQueriesServer; count.Known() {
		t.Errorf("with no right to the statistics, it counted %v", count)
	}
	if env := summary.Environment; env.PostgreSQL != "" || env.MySQL+env.MariaDB == "" {
		t.Errorf("it ran on %+v", env)
	}
	must(owner.ExecContext(t.Context(), `GRANT SELECT ON performance_schema.* TO lab`))(t)
	if m := holdsWith(t, options, onTheirMySQL).Strategies[0].Metrics; m.DBQueries < 100 || m.DBQueriesServer != m.DBQueries {
		t.Errorf("the lab counted %v queries, and the server %v", m.DBQueries, m.DBQueriesServer)
	}

	for want, change := range map[string][2]string{
		"Access denied":                {"@", "x@"},
		"percent-encoded":              {"@", "/%@"},
		"its only option is tls":       {"/shop", "/shop?allowAllFiles=true"},
		"set database.engine to mysql": {"rows: 20", "rows: 20, engine: postgres"},
		"lower database.connections":   {"connections: 6", "connections: 100"},
	} {
		refused := options
		refused.Dir = t.TempDir()
		refused.Database = strings.Replace(options.Database, change[0], change[1], 1)
		s := must(scenarios.Parse("s", []byte(strings.Replace(onTheirMySQL, change[0], change[1], 1))))(t)
		_, err := harness.Run(t.Context(), s, refused)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), theirPassword) {
			t.Errorf("want %q, got %v", want, err)
		}
	}

	const query = `SELECT CONCAT(word, ' ', (SELECT COUNT(*) FROM information_schema.schemata
		WHERE schema_name LIKE 'cachelab\_%')) FROM shop.items`
	var left string
	must(0, owner.QueryRowContext(t.Context(), query).Scan(&left))(t)
	if left != "theirs 0" {
		t.Errorf("their row and the number of the lab's schemas are %q", left)
	}
}
