package main

import (
	"fmt"
	"math"

	"github.com/cachelab/cachelab/internal/course"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// printNextStep follows the last of the runs that have been reported.
func (o *output) printNextStep(last *scenarios.Scenario) {
	if len(o.summaries) == 0 {
		return
	}
	advice, command := nextStep(last, o.summaries[len(o.summaries)-1], o.language)
	t := o.terminal()
	fmt.Fprintln(t.Out)
	t.Paragraph("", "", advice.In(o.language))
	if command != "" {
		t.Println("", "  "+command)
	}
}

// nextStep settles a doubtful run before it moves on.
func nextStep(played *scenarios.Scenario, summary *record.Summary, lang language.Language) (advice message.Message, command string) {
	notes, isLesson := course.For(played)
	next := course.After(summary.Scenario)
	switch {
	case !summary.Valid:
		return message.New("next.inconclusive", "part", smallerScale(summary.Scale)), ""
	case summary.Verdict.Certainty == record.TooSmall:
		return message.New("next.too_small"), ""
	case summary.Verdict.Certainty == record.TooClose:
		return message.New("next.too_close"), ""
	case course.IsAsWritten(played):
		return message.New("next.experiment", "ask", notes.Try[0].Ask.In(lang)), notes.Try[0].Command(summary.Scenario, lang)
	case isLesson && next != "":
		return message.New("next.lesson"), course.Experiment{}.Command(next, lang)
	}
	return message.New("next.compare"), ""
}

// smallerScale is the n of a scale 1/n at which a run is half its present size.
func smallerScale(scale *record.Scale) int {
	if scale == nil {
		return 2
	}
	return int(math.Round(2 / scale.Factor))
}
