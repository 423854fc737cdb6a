package plan

import (
	"strings"
	"testing"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

func described(t *testing.T, text string) *record.Run {
	t.Helper()
	s, err := scenarios.Parse("test", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	run, err := Outline(s)
	if err != nil {
		t.Fatal(err)
	}
	return run.Describe()
}

func TestAScaleSaysWhatItChangedAndNothingElse(t *testing.T) {
	const fleet = "shrink_fleet: true\ntraffic: [{rate: 10000}]\n"
	for name, c := range map[string]struct {
		text  string
		wants []string
	}{
		"all divides": {"scale: 1/10\napp: {instances: 40, connections: 10, workers: 50}\nstrategies: [{name: a, use: [mutex]}]", nil},
		"a capacity":  {"scale: 1/10\ndatabase: {capacity: 500, connections: 200}\nstrategies: [{name: a}]", []string{"paced"}},
		"a small pool": {
			"scale: 1/100\ndatabase: {connections: 100}\nstrategies: [{name: a}]",
			[]string{"paced", "took 80 ms to drain here, and takes 20 ms"},
		},
		"few instances": {
			"scale: 1/10\napp: {instances: 40, connections: 10}\nfaults: [{at: 1s, type: restart_app, target: instance}]\n" +
				"strategies: [{name: a, use: [singleflight, mutex]}, {name: b, use: [local_cache, singleflight]}]",
			[]string{"4 instances stood for 40, so a fault", "(singleflight and local_cache)"},
		},
		"few workers": {
			"scale: 1/10\ndatabase: {connections: 200}\napp: {workers: 2}\nstrategies: [{name: a}]",
			[]string{"rounded up to 2 in all, from 0.8"},
		},
		"a service": {
			"scale: 1/10\ndatabase: {capacity: 1000, connections: 200, query_time: 10ms}\nstrategies: [{name: service}]",
			[]string{"took 40ms and not 10ms"},
		},
	} {
		run := described(t, fleet+c.text)
		if len(run.Scale.Untested) != len(c.wants) {
			t.Errorf("%s: %q", name, run.Scale.Untested)
			continue
		}
		for i, sentence := range run.Scale.Untested {
			if !strings.Contains(sentence, c.wants[i]) || run.Messages.Find(sentence).In(language.Chinese) == sentence {
				t.Errorf("%s: wanted %q, with its Chinese, in %q", name, c.wants[i], sentence)
			}
		}
	}
}

func TestSettingsGiveEachKeyspaceAndNotTheUnusedDefaults(t *testing.T) {
	run := described(t, `
cache: {warm: staggered}
database: {capacity: 300}
keyspaces: [{name: product, rows: 5000, ttl: 1h, query_time: 3ms}, {name: session, rows: 700, ttl: 2h, source: none}]
traffic: [{name: pages, rate: 500, reads: [{keyspace: product, count: 5, load: batch, hit_ratio: 99%}, {keyspace: session}]}]
strategies: [{name: a}]`)
	var all string
	for _, setting := range run.Strategies[0].Settings {
		all += setting.Name + ": " + setting.Value + "\n"
	}
	for _, want := range []string{
		"TTL 1h0m0s, 3ms a query", "Keyspace session: 700 entries", "Page of pages: a batch of 5 from product; 1 key of session",
		"Hit ratio of pages: 99% for each key of product", "300 queries a second of the usual mix, which take 3ms on average, kept to by pacing",
	} {
		if !strings.Contains(all, want) {
			t.Errorf("no %q in:\n%s", want, all)
		}
	}
	if strings.Contains(all, "4h0m0s") || strings.Contains(all, "20ms") {
		t.Errorf("a default that no keyspace has is in:\n%s", all)
	}
}
