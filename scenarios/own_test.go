package scenarios

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cachelab/cachelab/workloads"
)

func TestOwnStrategiesPlayOnlyWhenSupplied(t *testing.T) {
	s := mustParse(t, "traffic: [{rate: 1}]\nstrategies: [{name: naive}, {name: mine, own: true}]\nexpect: [service.ok > 0, mine.ok > 0, naive.ok > 0]")
	for own, want := range map[string]string{
		"":              "naive | service.ok > 0, mine.ok > 0",
		"service":       "naive service | mine.ok > 0",
		"mine other":    "naive mine other | service.ok > 0",
		"naive":         "has a strategy named naive already",
		"service Other": "must match",
	} {
		supplied, err := s.Supply(strings.Fields(own)...)
		if err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", own, err)
		} else if err == nil && strings.Join(names(supplied.Strategies, strategyName), " ")+" | "+strings.Join(supplied.Skipped(), ", ") != want {
			t.Errorf("%q: %v, skipping %v", own, supplied.Strategies, supplied.Skipped())
		}
	}
}

func write(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestATraceMustLieBesideItsScenarioAndFitIt(t *testing.T) {
	dir := t.TempDir()
	trace := workloads.AppendTraceRequest(workloads.AppendTraceHeader(nil, time.Second), 0, 300, workloads.Read)
	write(t, dir, "a.trace", string(trace))
	write(t, dir, "cut.trace", string(trace[:len(trace)-1]))
	for stream, want := range map[string]string{
		"{keys: {pattern: trace, file: a.trace}}":                               "",
		"{keys: {pattern: trace, file: ../" + filepath.Base(dir) + "/a.trace}}": "own folder",
		"{keys: {pattern: trace, file: cut.trace}}":                             "is damaged",
		"{keys: {pattern: trace, file: none.trace}}":                            "cannot be read",
		"{rate: 5, keys: {pattern: trace, file: a.trace}}":                      "keys.speed plays it",
		"{rate: 5, keys: {file: a.trace}}":                                      "need pattern: trace",
	} {
		_, err := Load(write(t, dir, "s.yaml", "strategies: [{name: s}]\ntraffic: ["+stream+"]"))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", stream, err)
		}
	}
}

func TestRedisConfIsReadAsRedisWould(t *testing.T) {
	path := write(t, t.TempDir(), "redis.conf", "\ufeff# a comment\r\nMaxMemory 1GB\r\nmaxmemory 64m\r\n  maxmemory-policy \"AllKeys-LFU\"\r\nrepl-backlog-size 2mb\r\n"+
		"save 1 1\r\nsave \"\"\r\nsave 900 1\r\nsave 60\t1000\r\nmin-slaves-to-write 1\r\nrequirepass hunter2\r\ninclude /etc/passwd\r\nloadmodule x.so\r\n")
	taken, ignored, err := RedisConf(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := Load("breakdown", taken...)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"maxmemory": "64000000", "maxmemory-policy": "allkeys-lfu", "repl-backlog-size": "2097152", "save": "900 1 60 1000", "min-replicas-to-write": "1"}
	if diff := cmp.Diff(want, s.Redis.Config) + cmp.Diff([]string{"include", "loadmodule", "requirepass"}, ignored); diff != "" {
		t.Error(diff)
	}

	taken, _, _ = RedisConf(write(t, t.TempDir(), "bad.conf", "port 1\nhz fast\n"))
	if _, err := Load("breakdown", taken...); err == nil || !strings.Contains(err.Error(), "bad.conf:2") {
		t.Errorf("a bad value gave %v", err)
	}
}
