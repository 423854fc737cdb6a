package report

import (
	"slices"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// Verdict is a run's verdict in one language.
type Verdict struct {
	Headline    string   `json:"headline"`
	Findings    []string `json:"findings"`
	HowCertain  string   `json:"how_certain"`
	Assumptions []string `json:"assumptions"`
	Reasons     []Reason `json:"reasons"`
}

// Reason says why a strategy won or lost.
type Reason struct {
	Name  string `json:"name"`
	Label string `json:"label"` // its name, if the scenario gives none
	Text  string `json:"text"`
}

// VerdictIn puts a verdict into a language.
func VerdictIn(summary *record.Summary, lang language.Language) Verdict {
	say := func(english string) string { return summary.Messages.Find(english).In(lang) }
	sayAll := func(texts []string) []string {
		said := make([]string, len(texts))
		for i, text := range texts {
			said[i] = say(text)
		}
		return said
	}
	v := Verdict{
		Headline: say(summary.Verdict.Headline), Findings: sayAll(summary.Verdict.Findings),
		HowCertain: howCertain(summary).In(lang), Assumptions: sayAll(summary.Verdict.Assumptions), Reasons: []Reason{},
	}
	for _, s := range summary.Strategies {
		if s.Reason != "" {
			v.Reasons = append(v.Reasons, Reason{s.Name, s.Strategy.Called().In(lang), say(s.Reason)})
		}
	}
	return v
}

func howCertain(summary *record.Summary) message.Message {
	trials := message.New("report.trials", "count", summary.Repeats)
	switch {
	case !summary.Valid:
		return message.Message{}
	case summary.Verdict.Certainty == record.Clear && len(summary.Verdict.Winners) == 0:
		return message.New("report.certainty.none_acceptable", "trials", trials)
	case summary.Verdict.Certainty == record.Clear:
		return message.New("report.certainty.clear", "trials", trials)
	case summary.Verdict.Certainty == record.TooClose:
		return message.New("report.certainty.too_close", "trials", trials)
	case summary.Verdict.Certainty == record.Level:
		return message.New("report.certainty.level", "trials", trials)
	case summary.Verdict.Certainty == record.TooSmall:
		return message.New("report.certainty.too_small")
	}
	return message.New("report.certainty.unranked", "trials", trials)
}

func isWinner(summary *record.Summary, s record.Standing) bool {
	return slices.Contains(summary.Verdict.Winners, s.Name)
}

// marked adds a strategy's place in the verdict to what it is called.
func marked(summary *record.Summary, s record.Standing, called message.Message) message.Message {
	switch {
	case s.Control:
		return message.New("report.mark.control", "strategy", called)
	case !isWinner(summary, s):
		return called
	case len(summary.Verdict.Winners) == 1:
		return message.New("report.mark.winner", "strategy", called)
	case summary.Verdict.Certainty == record.TooClose:
		return message.New("report.mark.too_close", "strategy", called)
	}
	return message.New("report.mark.tied", "strategy", called)
}
