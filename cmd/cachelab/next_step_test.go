package main

import (
	"strings"
	"testing"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

func TestADoubtfulRunIsSettledBeforeTheNextLesson(t *testing.T) {
	run, err := record.Open("../../results/reference/breakdown")
	if err != nil {
		t.Fatal(err)
	}
	for want, change := range map[string]func(*scenarios.Scenario, *record.Summary){
		"cachelab run breakdown --strategy": func(*scenarios.Scenario, *record.Summary) {},
		"cachelab run avalanche":            func(s *scenarios.Scenario, _ *record.Summary) { s.App.Instances = 16 },
		"cachelab compare":                  func(s *scenarios.Scenario, _ *record.Summary) { s.Title = "My own, of the same name" },
		"--scale 1/16":                      func(_ *scenarios.Scenario, s *record.Summary) { s.Valid, s.Scale = false, &record.Scale{Factor: 0.125} },
		"a larger --scale":                  func(_ *scenarios.Scenario, s *record.Summary) { s.Verdict.Certainty = record.TooSmall },
		"--repeats auto":                    func(_ *scenarios.Scenario, s *record.Summary) { s.Verdict.Certainty = record.TooClose },
	} {
		played, _ := scenarios.Load("breakdown")
		summary := run.Summarize()
		change(played, summary)
		advice, command := nextStep(played, summary, language.English)
		if said := advice.String() + " " + command; !strings.Contains(said, want) {
			t.Errorf("no %q in: %s", want, said)
		}
	}
}
