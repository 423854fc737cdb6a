package capture

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const accessLog = `10.0.0.1 - - [05/Mar/2026:08:00:30 +0100] "GET /p/1 HTTP/1.1" 200 300 "-" "a \"quoted\" agent"
shop.example:443 10.0.0.2 - ann [05/Mar/2026:07:00:31 +0000] "GET /p/2?x=1 HTTP/2.0" 200 500
10.0.0.3 - - [05/Mar/2026:08:00:01 +0100] "GET /p/1 HTTP/1.1" 304 -
web-1  | 10.0.0.1 - - [05/Mar/2026:08:00:32 +0100] "PUT /p/1 HTTP/1.1" 204 0 "-" "-"
10.0.0.9 - - [05/Mar/2026:08:00:32 +0100] "GET /wp-login.php HTTP/1.1" 404 20 "-" "-"
`

func TestAnAccessLogIsReadThoughASlowRequestIsOutOfOrder(t *testing.T) {
	found, dir := imported(t, accessLog, Options{})
	got := []int64{found.Reads, found.Writes, found.Keys, found.Skipped, found.Reordered, found.ValueSize}
	if diff := cmp.Diff([]int64{3, 1, 2, 1, 1, 400}, got) + cmp.Diff([]string{"0s r1", "1s r2", "1.5s r1", "2s w1"}, replayed(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestABareListOfKeysIsReads(t *testing.T) {
	found, dir := imported(t, "\ufeffuser:7\r\n{u}:9\r\n\r\nuser:7\r\n", Options{Rate: 10})
	if found.Format != "keys" || found.Reads != 3 || found.Keys != 2 || found.Timed || len(replayed(t, dir)) != 3 {
		t.Errorf("%+v", found)
	}
}

func TestMonitorIsReadBehindAPrefix(t *testing.T) {
	clean, cleanDir := imported(t, "OK\n"+shop, Options{})
	for _, prefix := range []string{"monitor-1  | ", "\x1b[36mmon_1 |\x1b[0m ", "[pod/redis-0/mon] ", "2026-03-05T08:00:00.123456789Z "} {
		text := prefix + strings.ReplaceAll(strings.TrimSpace("OK\n"+shop), "\n", "\n"+prefix)
		found, dir := imported(t, text, Options{})
		if stored(t, found, dir) != stored(t, clean, cleanDir) {
			t.Errorf("behind %q: %+v", prefix, found)
		}
	}
}

func TestAHashIsOneObjectOrACollectionOfEntries(t *testing.T) {
	type measured struct{ Reads, Writes, Keys, Size, TTL int64 }
	for name, c := range map[string]struct {
		commands []string
		want     measured
	}{
		"objects": {
			[]string{"HSET page:1 data 0123456789 etag ab", "EXPIRE page:1 30", "HMGET page:1 data etag", "HGETALL page:1", "HGET page:2 data"},
			measured{3, 1, 2, 12, 30},
		},
		"objects that are named by a word": {
			[]string{"HSET user:ann name Ann town Leeds", "HGETALL user:ann", "HGET user:ann town", "HGET user:bob town"},
			measured{3, 1, 2, 8, 0},
		},
		"a collection": {
			[]string{"HSET pages about 0123 help 012345", "PEXPIRE pages 45000", "HGET pages about", "HMGET pages help news", "HDEL pages help"},
			measured{3, 3, 3, 5, 45},
		},
		"buckets": {
			[]string{"HSET users:3 3041 0123", "EXPIREAT users:3 61", "HGET users:3 3041", "HGET users:3 3042", "HGET users:4 4001"},
			measured{3, 1, 3, 4, 60},
		},
	} {
		found, _ := imported(t, monitored(10*time.Millisecond, c.commands...), Options{})
		k := found.Keyspaces[0]
		if diff := cmp.Diff(c.want, measured{k.Reads, k.Writes, k.Keys, k.ValueSize, k.TTLSeconds}); diff != "" || found.Skipped > 0 {
			t.Errorf("%s, with %d lines skipped: %s", name, found.Skipped, diff)
		}
	}
}

func TestAHashWithManyFieldsTurnsOutToBeACollection(t *testing.T) {
	var commands []string
	for i := range 3 * 200 {
		commands = append(commands, fmt.Sprintf("HGET shop:pages slug-%c%c", 'a'+i%200/26, 'a'+i%200%26))
	}
	// The first few are counted as reads of the hash itself.
	if found, _ := imported(t, monitored(time.Millisecond, commands...), Options{}); found.Keys != 200+1 {
		t.Errorf("%+v", found)
	}
}

func TestAMissThatIsExplainedMakesNoFillOfAWrite(t *testing.T) {
	for name, text := range map[string]string{
		"a delete":         "time,key,op,size,cache_hits\n7,a,SET,9,0\n7,a,DELETE,0,0\n7,a,GET,0,0\n",
		"reads lack sizes": "time,key,op,size\n7,a,SET,9\n7,a,GET,0\n",
	} {
		if found, _ := imported(t, text, Options{}); found.LikelyFills != 0 {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestAFillThatIsLoggedBeforeItsMissIsAFill(t *testing.T) {
	// The store of c is followed by a hit, and that of d by a miss long after it, so those are writes.
	const text = "op_time,key,op,op_count,size,cache_hits\n" +
		"7,a,SET,1,9,0\n7,b,SET,1,9,0\n7,a,GET,1,0,0\n7,b,GET,1,0,0\n8,c,SET,1,9,0\n8,c,GET,1,9,1\n9,d,SET,1,9,0\n12,d,GET,1,0,0\n"
	if found, _ := imported(t, text, Options{}); found.LikelyFills != 2 || found.Writes != 4 || !found.FillsKept {
		t.Errorf("with the fills: %+v", found)
	}
	if found, _ := imported(t, strings.ReplaceAll(text, ",0,0", ",0.0,0.0"), Options{}); found.LikelyFills != 2 {
		t.Errorf("with decimal points: %+v", found)
	}
	_, dir := imported(t, text, Options{SkipFills: true})
	if diff := cmp.Diff([]string{"0s r3", "500ms r4", "1s w1", "1.5s r1", "2s w2", "5s r2"}, replayed(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAClientsHousekeepingIsNoLossOfTraffic(t *testing.T) {
	found, _ := imported(t, monitored(time.Millisecond, "AUTH x", "SELECT 1", "PING", "GET a", "QUIT"), Options{})
	if found.Reads != 1 || found.Skipped != 4 {
		t.Errorf("%+v", found)
	}
}

func TestBothScenariosOfABusyCaptureLoadTheDatabaseAlike(t *testing.T) {
	text := "time,key\n"
	for i := range 600 {
		text += fmt.Sprintf("%.6f,k%d\n", float64(i)/20_000, i)
	}
	found, dir := imported(t, text, Options{})
	for _, name := range []string{ScenarioFile, ReplayFile} {
		written := loaded(t, dir, name)
		run, err := written.For(0)
		if err != nil {
			t.Fatal(err)
		}
		whole, scaled := written.Workload().PeakRate()/written.Database.Capacity(), run.Workload().PeakRate()/run.Database.Capacity()
		if math.Abs(whole-20./7) > 0.01 || math.Abs(scaled/whole-1) > 0.03 || run.Database.Rows != 86 || run.Duration != 10*time.Second {
			t.Errorf("%s at %s: %.2f times capacity, and %.2f as it is run, with %d rows for %v",
				name, found.Scale, whole, scaled, run.Database.Rows, run.Duration)
		}
	}
}

const info = "# Server\r\nredis_version:7.2.4\r\nuptime_in_seconds:1000\r\nconfig_file:/srv/secret.conf\r\n\r\n# Memory\r\nused_memory_dataset:500000000\r\n" +
	"# Stats\r\nkeyspace_hits:19000000\r\nkeyspace_misses:1000000\r\n" +
	"# Keyspace\r\ndb0:keys=750000,expires=600000,avg_ttl=300000\r\ndb2:keys=250000,expires=0,avg_ttl=0,subexpiry=0\r\n"

func TestInfoGivesAStartingScenario(t *testing.T) {
	_, dir := imported(t, info, Options{})
	s := loaded(t, dir, ScenarioFile)
	got := []any{s.Workload().PeakRate(), s.Traffic[0].HitRatio, s.Database.Rows, s.Database.ValueSize, s.Cache.TTL}
	if diff := cmp.Diff([]any{20_000., 0.95, int64(1_000_000), int64(500), 10 * time.Minute}, got); diff != "" {
		t.Error(diff)
	}
	text, _ := os.ReadFile(filepath.Join(dir, ScenarioFile))
	if files, _ := os.ReadDir(dir); len(files) != 1 || strings.Contains(string(text), "secret") {
		t.Errorf("the files are %v, and the scenario is %s", files, text)
	}
}

func TestInfoOfAnyRedisGivesAScenarioThatLoads(t *testing.T) {
	for _, figures := range [][]any{
		{9_000_000, 3, 0, 1, 0}, {60, 0, 500, 0, 0}, {100, 90_000_000, 1, 50_000_000, 900}, {86_400, 5_000_000, 20_000_000, 40, 2_000_000_000},
	} {
		const format = "uptime_in_seconds:%d\nkeyspace_hits:%d\nkeyspace_misses:%d\ndb0:keys=%d,expires=1,avg_ttl=%d\n"
		imported(t, fmt.Sprintf(format, figures...), Options{}) // which fails the test if it does not load
	}
}
