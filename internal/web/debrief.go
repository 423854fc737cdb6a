package web

import (
	"github.com/cachelab/cachelab/internal/course"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// debrief is a lesson's notes, for a run of it.
type debrief struct {
	// Applies says that the run was the lesson as it is written, and bore out its expect lines.
	// Otherwise the notes may be false of this run, and the page must not offer them as its explanation.
	Applies bool `json:"applies"`

	Why         map[string]string `json:"why"` // by strategy
	Reason      string            `json:"reason"`
	Ship        string            `json:"ship"`
	Assumes     string            `json:"assumes"`
	Experiments []experiment      `json:"experiments"`
	Next        string            `json:"next"` // a lesson

	// The replay of the requests opens with this pair, at this time.
	Pair []string `json:"pair"`
	At   float64  `json:"at"`
	Look string   `json:"look"`
}

type experiment struct {
	Ask     string `json:"ask"`
	Command string `json:"command"`
}

// debriefOf is nil for a run of a user's own scenario.
func debriefOf(summary *record.Summary, text string, lang language.Language) *debrief {
	played, err := scenarios.Parse(summary.Scenario, []byte(text))
	if err != nil {
		return nil
	}
	notes, isLesson := course.For(played)
	if !isLesson {
		return nil
	}
	d := &debrief{
		Applies: summary.Valid && !summary.Missed() && course.IsAsWritten(played), Why: map[string]string{},
		Reason: notes.Reason.In(lang), Ship: notes.Ship.In(lang), Assumes: notes.Assumes.In(lang), Next: course.After(summary.Scenario),
		Pair: notes.Watch.Pair, At: notes.Watch.At.Seconds(), Look: notes.Watch.Look.In(lang),
	}
	for name, strategy := range notes.Strategies {
		d.Why[name] = strategy.Why.In(lang)
	}
	for _, e := range notes.Try {
		d.Experiments = append(d.Experiments, experiment{e.Ask.In(lang), e.Command(summary.Scenario, lang)})
	}
	return d
}
