package scenarios

import (
	"slices"
	"strings"
	"testing"
)

const worded = `
question: Which one?
focus: [windows.late.p99_ms, stale]
traffic: [{name: users, rate: 100}]
windows: [{name: late, start: 1s, label: late in the run}]
faults: [{name: crash, label: Redis dies, at: 1s, type: kill}]
strategies:
  - {name: naive}
  - {name: wide, label: Wide jitter, use: [jitter]}
`

func TestAChangeDropsTheLabelThatItMayMakeFalse(t *testing.T) {
	for sets, want := range map[string][2]string{
		"faults.crash.at=2s":                   {"Wide jitter", "Redis dies"},
		"faults.crash.type=pause":              {"Wide jitter", ""},
		"strategies.wide.use.jitter.spread=1s": {"", "Redis dies"},
		"strategies.wide.label=Narrow strategies.wide.use.jitter.spread=1s": {"Narrow", "Redis dies"},
	} {
		s := mustParse(t, worded, strings.Fields(sets)...)
		if got := [2]string{s.Strategies[1].Label, s.Faults[0].Label}; got != want {
			t.Errorf("%s: labels %q, want %q", sets, got, want)
		}
	}
}

func TestAFocusOutlivesItsWindow(t *testing.T) {
	want := []string{"p99_ms", "stale"}
	if s := mustParse(t, worded, "windows=[]"); !slices.Equal(s.Focus, want) {
		t.Errorf("after --set: %v", s.Focus)
	}
	s := mustParse(t, worded)
	s.Windows = nil
	s, _, err := s.Resolve()
	if err != nil || !slices.Equal(s.Focus, want) {
		t.Errorf("after a change in Go: %v, %v", s, err)
	}
}

func TestWordsThatCannotWorkAreRefused(t *testing.T) {
	for set, want := range map[string]string{
		"focus=[stail]":                                 "stale",
		"focus=[windows.early.p99_ms]":                  "late",
		"focus=[naive.p99_ms]":                          "write a metric",
		"focus=[stale, stale]":                          "twice",
		"focus=[ok, stale, wrong, shed]":                "3 metrics at most",
		"focus=[traffic.users.redis_ops]":               "not measured",
		"strategies.wide.label=naive":                   "both be shown",
		`faults.crash.label="one\ntwo"`:                 "one line",
		"windows.late.label=" + strings.Repeat("x", 61): "60 characters",
	} {
		override, _ := ParseOverride(set)
		if _, err := Parse("worded.yaml", []byte(worded), override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", set, err, want)
		}
	}
}

func TestAKeyspaceIsAScope(t *testing.T) {
	const priced = "keyspaces: [{name: price}]\ntraffic: [{name: users, rate: 10, keyspace: price}]\nstrategies: [{name: a}]\n"
	mustParse(t, priced+"focus: [keyspaces.price.hit_ratio]\nexpect: [a.keyspaces.price.db_demand < 5]")
	for text, want := range map[string]string{
		priced + "focus: [keyspaces.prise.hit_ratio]":                                                 "price",
		priced + "expect: [a.keyspaces.price.p99_ms < 5]":                                             "a keyspace has no p99_ms; it has requests, hit_ratio",
		"traffic: [{name: users, rate: 10}]\nstrategies: [{name: a}]\nfocus: [keyspaces.price.stale]": "lists no keyspaces",
	} {
		if _, err := Parse("priced.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}
