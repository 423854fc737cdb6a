package main

import (
	"strings"
	"testing"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/record"
)

func TestADoubtfulRunIsSettledBeforeTheNextLesson(t *testing.T) {
	changed := []string{"app.instances=16"}
	for want, change := range map[string]func(*record.Summary){
		"cachelab run breakdown --strategy": func(*record.Summary) {},
		"cachelab run avalanche":            func(s *record.Summary) { s.Overrides = changed },
		"cachelab doctor --workshop":        func(s *record.Summary) { s.Valid = false },
		"a larger --scale":                  func(s *record.Summary) { s.Verdict.Certainty = record.TooSmall },
		"--repeats auto":                    func(s *record.Summary) { s.Overrides, s.Verdict.Certainty = changed, record.TooClose },
		"cachelab compare":                  func(s *record.Summary) { s.Scenario = "mine" },
	} {
		run, err := record.Open("../../results/reference/breakdown")
		if err != nil {
			t.Fatal(err)
		}
		summary := run.Summarize()
		change(summary)
		advice, command := nextStep(summary, language.English)
		if said := advice.String() + " " + command; !strings.Contains(said, want) {
			t.Errorf("no %q in: %s", want, said)
		}
	}
}
