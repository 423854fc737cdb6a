package record_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// taught is what each lesson's verdict must recommend, and a phrase that it must have.
var taught = map[string]struct{ winner, phrase string }{
	"avalanche":          {"jitter", "did not recover"},
	"big-key":            {"unlink", "p99 latency"},
	"breakdown":          {"logical_expiry", "database queries from 4"},
	"cancelled-leader":   {"detached", "patient"},
	"cold-restart":       {"aof_everysec", "acknowledged cache writes"},
	"eviction":           {"lfu", "hit ratio"},
	"failover":           {"", "No strategy met the SLO"},
	"flash-sale-rescue":  {"together", "did not recover"},
	"format-change":      {"write_old", "did not recover"},
	"hidden-rows":        {"bloom_learning", "wrong answers"},
	"hot-key":            {"local_cache", "prevented the outage"},
	"invalidation-herd":  {"write_through", "database queries"},
	"lock-expiry":        {"watchdog", "simultaneous rebuilds"},
	"lock-failover":      {"redlock", "from 2 to 1"},
	"lost-invalidation":  {"retry", "at least"},
	"metastable":         {"newest_first", "did not recover"},
	"penetration":        {"bloom", "database queries"},
	"pool-exhaustion":    {"pipeline", "wait for a Redis connection"},
	"replica-resync":     {"large_backlog", "full resyncs from 1 to 0"},
	"reshard":            {"at_once", "no outage"},
	"retry-storm":        {"retry_budget", "did not recover"},
	"shard-loss":         {"gutter", "did not recover"},
	"slow-redis":         {"breaker", "median latency"},
	"split-brain":        {"min_replicas", "refused"},
	"stale-write":        {"write_through", "at least"},
	"workers":            {"breaker", "ran out of workers"},
	"write-behind-crash": {"write_through", "acknowledged writes; Write-through lost none"},

	"facebook-2010":  {"slowly", "“Stop, then readmit at once” did not recover"},
	"honeycomb-2023": {"reload_first", "“Restarting the refresher” did not recover"},
	"logflare-2026":  {"primary", "stale answers"},
	"posthog-2025":   {"throttle", "“Backing off the retries” and"},
	"slack-2022":     {"throttle_starts", "“Coalescing the misses” did not recover"},
	"twitter-2016":   {"strict_limit", "“Limit cut to 200” did not recover"},
	"wikimedia-2013": {"remove_node", "“Twice the workers” did not recover"},
	"wikimedia-2020": {"on_host", "“A short wait for the lock” did not recover"},
}

var settingPath = regexp.MustCompile(`[a-z]\.[a-z_]+[.=]|relying on|verdict\.`)

func TestEachLessonsVerdictTeachesItsLesson(t *testing.T) {
	for _, lesson := range scenarios.Lessons() {
		t.Run(lesson, func(t *testing.T) {
			t.Parallel()
			run, err := record.Open(filepath.Join("../results/reference", lesson))
			if err != nil {
				t.Fatal(err)
			}
			v, want := run.Summarize().Verdict, taught[lesson]
			if want.winner == "" != (len(v.Winners) == 0) || want.winner != "" && !slices.Contains(v.Winners, want.winner) {
				t.Errorf("winners %v, want %q among them", v.Winners, want.winner)
			}
			if want.phrase == "" || !strings.Contains(v.Sentence, want.phrase) {
				t.Errorf("no %q in: %s", want.phrase, v.Sentence)
			}
			if run.Question == "" || len(run.Focus) == 0 || len(v.Assumptions) == 0 || len(strings.Fields(v.Headline)) > 20 {
				t.Errorf("question %q, focus %v, verdict %+v", run.Question, run.Focus, v)
			}
			for _, finding := range v.Findings {
				if settingPath.MatchString(finding) || len(strings.Fields(finding)) > 40 {
					t.Errorf("not a short, plain sentence: %s", finding)
				}
			}
		})
	}
}
