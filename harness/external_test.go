package harness

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/stack"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// standing is servers that stand for a user's, with a key and a table of their own. The
// lab's accounts there may touch only its prefix, and send no command that manages Redis.
type standing struct {
	redis   *redis.Client
	db      *pgx.Conn
	options Options
}

const theirPassword = "s3cret-pw"

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func newStanding(t *testing.T) standing {
	measures(t)
	ctx, lab := t.Context(), must(stack.OpenLocal())(t)
	t.Cleanup(func() { _ = lab.Close() })
	cache, database := must(lab.StartRedis(ctx, stack.RedisSpec{Shards: 1}))(t), must(lab.StartPostgres(ctx, "", 20))(t)
	t.Cleanup(func() { cache.Close(); database.Close() })
	addr := cache.Entrance().Addrs[0]
	s := standing{redis: redis.NewClient(&redis.Options{Addr: addr, Password: cache.Password}), db: must(pgx.Connect(ctx, database.URL()))(t)}
	t.Cleanup(func() { _, _ = s.redis.Close(), s.db.Close(context.Background()) })

	must(s.redis.Set(ctx, "item:1", "theirs", 0).Result())(t)
	must(s.redis.ACLSetUser(ctx, "lab", "on", ">"+theirPassword, "~cachelab:*", "&cachelab:*", "&__redis__:invalidate", "+@all", "-@dangerous", "+info").Result())(t)
	must(s.db.Exec(ctx, `CREATE TABLE items AS SELECT 'theirs' AS word; CREATE ROLE lab LOGIN PASSWORD '`+theirPassword+`';
		GRANT CREATE ON DATABASE postgres TO lab; ALTER TABLE items OWNER TO lab`))(t)
	s.options = Options{Runtime: External, Redis: "redis://lab:" + theirPassword + "@" + addr, Database: "postgres://lab:" + theirPassword + "@" + database.Addr() + "/postgres"}
	return s
}

func (s standing) wantUntouched(t *testing.T) {
	t.Helper()
	ctx := t.Context()
	if keys, value := s.redis.Keys(ctx, "*").Val(), s.redis.Get(ctx, "item:1").Val(); !slices.Equal(keys, []string{"item:1"}) || value != "theirs" {
		t.Errorf("Redis has %v, and %q", keys, value)
	}
	for _, refused := range must(s.redis.ACLLog(ctx, 10).Result())(t) {
		if refused.Reason != "auth" {
			t.Errorf("the lab reached for %s %s", refused.Reason, refused.Object)
		}
	}
	var word string
	var schemas int
	err := s.db.QueryRow(ctx, `SELECT word, (SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'cachelab%') FROM items`).Scan(&word, &schemas)
	if err != nil || word != "theirs" || schemas != 0 {
		t.Errorf("PostgreSQL has %q and %d schemas of the lab's (%v)", word, schemas, err)
	}
}

func TestEveryLayerKeepsToItsPrefixOnExternalServers(t *testing.T) {
	s := newStanding(t)
	summary := holdsWith(t, s.options, `
duration: 0.6s
database: {rows: 20, query_time: 2ms, write_time: 1ms, cores: 10, connections: 10, compresses_to: 25%}
app: {instances: 2, redis_connections: 4}
cache_writer: {rate: 50}
traffic: [{rate: 300, writes: 10%, inserts: 5%, deletes: 1%}, {rate: 50, keys: {pattern: absent, count: 5}}]
faults: [{at: 0.2s, type: flush}]
strategies:
  - {name: a, use: [{mutex: {fence: true, wait: pubsub}}, {bloom: {store: redis}}, null_cache, {rate_limit: {rate: 5000, by: fixed_window}}]}
  - {name: b, use: [lease, bloom, {local_cache: {invalidation: pubsub}}, {rate_limit: {rate: 5000, by: sliding_window}}]}
  - {name: c, use: [cuckoo, {local_cache: {invalidation: stream}}, write_through, logical_expiry], set: {cache.ttl: 100ms}}
  - {name: d, use: [{local_cache: {invalidation: tracking}}, write_behind]}
  - {name: e, use: [key_replicas, double_delete]}
  - {name: f, use: [split]}
  - {name: g, use: [{fields: {as: hash}}]}
  - {name: i, use: [prewarm, xfetch, singleflight, {breaker: {around: redis}}, delete_first]}
  - {name: j, use: [{admission: {over: 100ms}}, refresh_ahead, stale_if_error, update_cache, compress]}
  - {name: h, use: [{new_format: {migration: new_prefix}}], set: {faults: [{at: 0.1s, for: 0.2s, type: deploy}]}}`)
	// The others send Redis nothing of their own, or are refused on this runtime.
	tried := strings.Fields("pipeline fan_out backoff retry_budget validate detached_fill jitter adaptive_limit bulkhead newest_first cache_aside no_cache replica_reads redlock gutter cdc")
	for _, standing := range summary.Strategies {
		for _, layer := range standing.Strategy.Layers {
			tried = append(tried, layer.Type)
		}
		if m := standing.Metrics; m.RedisErrors != 0 || m.Failed != 0 || m.DBQueries == 0 || m.DBQueriesServer != m.DBQueries || m.HitRatio < 0.1 {
			t.Errorf("%s: %+v", standing.Name, m)
		}
	}
	for _, kind := range strategies.Kinds() {
		if !slices.Contains(tried, kind.Name) {
			t.Errorf("%s has not been tried", kind.Name)
		}
	}
	s.wantUntouched(t)
}

// secured ends TLS in front of a server, and returns its address and the file of its certificate.
func secured(t *testing.T, plain string) (addr, certificate string) {
	source := httptest.NewUnstartedServer(nil) // for its certificate of 127.0.0.1
	source.StartTLS()
	source.Close()
	certificate = filepath.Join(t.TempDir(), "ca.pem")
	must(0, os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: source.Certificate().Raw}), 0o600))(t)
	listener := must(tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: source.TLS.Certificates}))(t)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			if server, err := net.Dial("tcp", plain); err == nil {
				go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
				go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
			}
		}
	}()
	return listener.Addr().String(), certificate
}

func TestLinkFaultsWorkOverTLSAndNoPasswordGetsOut(t *testing.T) {
	s := newStanding(t)
	addr, certificate := secured(t, s.redis.Options().Addr)
	s.options.Redis, s.options.Dir = fmt.Sprintf("rediss://lab:%s@%s?cacert=%s", theirPassword, addr, certificate), t.TempDir()
	const text = `
duration: 2s
database: {rows: 50}
app: {instances: 1, redis_connections: 8}
traffic: [{rate: 100, arrivals: constant, keys: {pattern: scan}}]
faults: [{at: 0.2s, type: delete, hottest: 10}, {at: 1s, type: latency, delay: 30ms}]
windows: [{name: slow, start: 1.1s}]
strategies: [{name: s}]
expect: [s.db_queries_server == 10 and s.windows.slow.p50_ms >= 30 and s.failed == 0]`
	holdsWith(t, s.options, text)
	must(0, filepath.WalkDir(s.options.Dir, func(path string, _ os.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), theirPassword) {
			t.Errorf("%s has the password", path)
		}
		return err
	}))(t)

	good := s.options
	for want, urls := range map[string][2]string{
		"unknown authority":     {strings.Split(good.Redis, "?")[0], good.Database},
		"WRONGPASS":             {strings.Replace(good.Redis, "@", "x@", 1), good.Database},
		"authentication failed": {good.Redis, strings.Replace(good.Database, "@", "x@", 1)},
		"--redis cannot":        {strings.Replace(good.Redis, "@", "/%@", 1), good.Database},
		"percent-encoded":       {good.Redis, strings.Replace(good.Database, "lab:", "lab:/", 1)},
		"--database cannot":     {good.Redis, strings.Replace(good.Database, "@", "/%@", 1)},
	} {
		_, err := Run(t.Context(), must(scenarios.Parse("s", []byte(text)))(t), Options{Dir: t.TempDir(), Runtime: External, Redis: urls[0], Database: urls[1]})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), theirPassword) {
			t.Errorf("want %q, got %v", want, err)
		}
	}

	must(s.redis.ConfigSet(t.Context(), "maxmemory", "4mb").Result())(t)
	good.Dir = t.TempDir()
	large := must(scenarios.Parse("s", []byte(text), scenarios.Override{Path: "database.value_size", Value: "100kb"}))(t)
	if _, err := Run(t.Context(), large, good); err == nil || !strings.Contains(err.Error(), "could evict other keys") {
		t.Errorf("on a Redis with no room: %v", err)
	}
	s.wantUntouched(t)
}
