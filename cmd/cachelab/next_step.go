package main

import (
	"fmt"

	"github.com/cachelab/cachelab/internal/course"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// printNextStep follows the last of the runs that have been reported.
func (o *output) printNextStep() {
	if len(o.summaries) == 0 {
		return
	}
	advice, command := nextStep(o.summaries[len(o.summaries)-1], o.language)
	t := o.terminal()
	fmt.Fprintln(t.Out)
	t.Paragraph("", "", advice.In(o.language))
	if command != "" {
		t.Println("", "  "+command)
	}
}

// nextStep settles a doubtful run before it moves on.
func nextStep(summary *record.Summary, lang language.Language) (advice message.Message, command string) {
	notes, isLesson := course.Of(summary.Scenario)
	next := course.After(summary.Scenario)
	switch {
	case !summary.Valid:
		return message.New("next.inconclusive"), "cachelab doctor --workshop"
	case summary.Verdict.Certainty == record.TooSmall:
		return message.New("next.too_small"), ""
	case isLesson && len(summary.Overrides) == 0:
		return message.New("next.experiment", "ask", notes.Try[0].Ask.In(lang)), notes.Try[0].Command(summary.Scenario, lang)
	case summary.Verdict.Certainty == record.TooClose:
		return message.New("next.too_close"), ""
	case next != "":
		return message.New("next.lesson"), course.Experiment{}.Command(next, lang)
	}
	return message.New("next.compare"), ""
}
