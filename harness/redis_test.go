package harness_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/labtest"
	labservers "github.com/cachelab/cachelab/internal/servers"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
	"github.com/cachelab/cachelab/scenarios"
)

const brief = "duration: 0.3s\ntraffic: [{rate: 100, arrivals: constant}]\n"

func wantRefusal(t *testing.T, options harness.Options, text, words string) {
	t.Helper()
	options.Dir = t.TempDir()
	options.Progress = func(harness.Progress) { t.Error("a trial began") }
	_, err := harness.Run(t.Context(), parse(t, text), options)
	if _, refused := errors.AsType[*scenarios.Error](err); !refused || !strings.Contains(err.Error(), words) {
		t.Errorf("want a refusal with %q, got %v", words, err)
	}
}

func TestWhatRedisCannotDoIsRefusedBeforeAnyTrial(t *testing.T) {
	t.Parallel()
	local := harness.Options{Runtime: harness.Local}
	for _, layer := range []string{"bloom", "cuckoo"} {
		wantRefusal(t, local, brief+"strategies: [{name: a}, {name: b, use: [{"+layer+": {store: module}}]}]", "--redis-module")
	}
	plain := brief + "strategies: [{name: a}]\n"
	if strings.HasPrefix(labservers.FindPrograms().Redis.Version, "7.") {
		wantRefusal(t, local, plain+"redis: {config: {maxmemory-policy: allkeys-lrm}}", "came with Redis 8.6")
	}
	wantRefusal(t, harness.Options{Runtime: harness.Docker}, plain+"redis: {product: valkey}", "image has no Valkey")

	local.RedisModules = []string{filepath.Join(t.TempDir(), "bloom.so")}
	wantRefusal(t, local, plain, "there is no file")
	must(0, os.WriteFile(local.RedisModules[0], nil, 0o600))(t)
	wantRefusal(t, local, plain, "chmod +x")
	wantRefusal(t, harness.Options{Runtime: harness.External, RedisModules: local.RedisModules}, plain, "is for local servers")
}

func TestRedisBloomsFiltersGuardAndFailAsTheLabsOwnDo(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	options := harness.Options{Runtime: harness.Local, RedisModules: []string{labtest.BloomModule(t)}}
	for _, layer := range []string{"bloom", "cuckoo"} {
		holdsWith(t, options, strings.ReplaceAll(`
duration: 2s
database: {rows: 3000, query_time: 2ms, write_time: 1ms}
traffic:
  - {name: users, rate: 300, keys: {pattern: zipf, count: 500}}
  - {name: bots, rate: 500, keys: {pattern: absent}}
  - {name: signups, rate: 200, inserts: 10%, deletes: 5%, keys: {pattern: absent, count: 20}}
strategies:
  - {name: kept, use: [{FILTER: {store: module}}]}
  - {name: lost, use: [{FILTER: {store: module}}], set: &flush {faults: [{at: 1s, type: flush}]}}
  - {name: noticed, use: [{FILTER: {store: module, notice_loss: true}}], set: *flush}
expect:
  - kept.traffic.users.wrong + kept.failed + kept.redis_errors == 0 and kept.traffic.bots.db_demand < 0.04 * kept.traffic.bots.requests
  - lost.traffic.users.wrong > 200 and lost.failed == 0
  - noticed.traffic.users.wrong == 0 and noticed.traffic.bots.db_demand < 0.25 * noticed.traffic.bots.requests`, "FILTER", layer))
	}
}

// These are the rights that docs/reference/servers.md gives.
func TestASentinelsAccountNeedsOnlyTheDocumentedRights(t *testing.T) {
	labtest.In(t, labtest.Services)
	s := newStanding(t, labredis.Spec{Shards: 1})
	lab := must(labservers.OpenLocal())(t)
	t.Cleanup(func() { _ = lab.Close() })
	cache := must(lab.StartRedis(t.Context(), labredis.Spec{Shards: 1, Replicas: 1, Sentinels: 3, FailureTimeout: 5 * time.Second}))(t)
	t.Cleanup(cache.Close)

	var servers []*redis.Client
	grant := func(nodes []*labredis.Node, rights string) {
		for _, node := range nodes {
			client := redis.NewClient(&redis.Options{Addr: node.Place.Direct.String(), Password: cache.Password})
			t.Cleanup(func() { _ = client.Close() })
			must(client.ACLSetUser(t.Context(), "lab", strings.Fields("on >"+theirPassword+" "+rights)...).Result())(t)
			servers = append(servers, client)
		}
	}
	grant(cache.DataNodes(), "~cachelab:* &cachelab:* +@all -@dangerous +info")
	grant(cache.SentinelNodes(), "allchannels +ping +info +subscribe +sentinel|masters +sentinel|replicas +sentinel|sentinels +sentinel|get-master-addr-by-name")

	s.options.Redis = "redis://lab:" + theirPassword + "@" + cache.Endpoint().Addrs[0]
	holdsWith(t, s.options, brief+"redis: {topology: sentinel}\nstrategies: [{name: a}, {name: b, use: [replica_reads]}]\nexpect: [a.hit_ratio == 1 and b.hit_ratio == 1]")
	other := map[string]string{"Redis": "valkey", "Valkey": "redis"}[labservers.FindPrograms().Redis.Name]
	wantRefusal(t, s.options, brief+"strategies: [{name: a}, {name: b, set: {redis.product: "+other+"}}]", "redis.product is "+other)
	for _, server := range servers {
		for _, refused := range must(server.ACLLog(t.Context(), 10).Result())(t) {
			t.Errorf("the lab reached for %s %s", refused.Reason, refused.Object)
		}
	}
}

func TestACapacityThatTheDatabaseCannotReachIsPointedOut(t *testing.T) {
	labtest.In(t, labtest.Long)
	const text = `
duration: 2s
database: {query_time: 1ms, connections: 1}
traffic: [{rate: RATE, arrivals: constant}]
strategies: [{name: a, use: [no_cache]}]`
	for rate, want := range map[string]bool{"1200": true, "50": false} {
		verdict := holds(t, strings.Replace(text, "RATE", rate, 1)).Verdict
		if said := strings.Contains(fmt.Sprint(verdict), "A query really took"); said != want {
			t.Errorf("at %s requests a second: %+v", rate, verdict)
		}
	}
}

func TestAReshardThatIsCutShortIsPointedOut(t *testing.T) {
	labtest.In(t, labtest.Long)
	summary := holds(t, `
duration: 1s
redis: {topology: cluster, replicas: 0}
traffic: [{rate: 100}]
faults: [{at: 0.2s, for: 10s, type: reshard}]
strategies: [{name: a}]`)
	if !strings.Contains(fmt.Sprint(summary.Verdict), "The reshard had not finished") {
		t.Errorf("%+v", summary.Verdict)
	}
}
