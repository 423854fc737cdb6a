package report

import (
	"cmp"
	"strings"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/plots"
)

// document is the content of report.md and report.html, in one language.
type document struct {
	Language language.Language
	// The first screen.
	Heading, Question, Byline string
	Status                    string
	Notices                   []string
	Verdict
	Valid    bool
	Lead     *figure
	Overview *Table

	Sections []section

	strategies []string // in the order of their colours
}

// section is an entry of the contents.
type section struct {
	ID, Title  string
	Folded     bool // in Markdown, so that it pastes into a pull request
	Reasons    []Reason
	Paragraphs []string
	Tables     []Table
	Figures    []figure
	Groups     []group
}

// group is tables under one heading.
type group struct {
	Title  string
	Tables []Table
}

type figure struct {
	plots.Chart
	svg []byte
}

func draw(charts []plots.Chart, lang language.Language) ([]figure, error) {
	figures := make([]figure, len(charts))
	for i, chart := range charts {
		chart = chart.Localized(lang)
		svg, err := chart.SVG()
		if err != nil {
			return nil, err
		}
		figures[i] = figure{chart, svg}
	}
	return figures, nil
}

// Word gives the templates a text of the catalog.
func (d *document) Word(id string) string { return message.New(id).In(d.Language) }

// add leaves out a section that has nothing in it.
func (d *document) add(s section) {
	if len(s.Reasons)+len(s.Paragraphs)+len(s.Tables)+len(s.Figures)+len(s.Groups) == 0 {
		return
	}
	s.Title = d.Word("report.section." + s.ID)
	if len(s.Tables) == 1 && s.Tables[0].Title == s.Title {
		s.Tables[0].Title = ""
	}
	d.Sections = append(d.Sections, s)
}

func heading(scenario, title string) message.Message {
	if title == "" {
		return message.Literal(scenario)
	}
	return message.New("report.heading", "scenario", scenario, "title", message.Authored(title))
}

func paragraphs(text string) []string {
	return keep(strings.Split(text, "\n"), func(p string) bool { return strings.TrimSpace(p) != "" })
}

func (v View) document(figures []figure, lang language.Language) *document {
	run, summary := v.run, v.summary
	overview := overview(run, summary).in(lang)
	d := &document{
		Language: lang, Status: buildStatus(v.wholeSummary).In(lang),
		Notices: allIn(lang, append(v.notices(), unrequired(v.wholeSummary)...)),
		Verdict: VerdictIn(summary, lang), Valid: summary.Valid, Overview: &overview, strategies: strategyNames(v.wholeRun),
	}
	v.head(d)
	var others []figure
	for _, f := range figures {
		if f.Name == summaryChart {
			d.Lead = &f
		} else if f.Name != v.choice.Chart {
			others = append(others, f)
		}
	}
	shown := summary.Magnified()
	full := append(headlines(run, summary), byStream(run, shown), byWindow(run, shown), asRun(run, cacheWritesByWindow(run, summary)))

	d.add(section{ID: "reasons", Reasons: d.Reasons})
	d.add(section{ID: "story", Paragraphs: paragraphs(message.Authored(run.Story).In(lang))})
	d.add(section{ID: "tables", Tables: tablesIn(lang, full...)})
	d.add(section{ID: "charts", Folded: true, Figures: others})
	d.add(section{
		ID: "evidence", Folded: true, Groups: anomalies(summary, lang),
		Tables: tablesIn(lang, timeline(summary), asRun(run, nodes(summary)), asRun(run, slowLog(summary))),
	})
	d.add(section{ID: "expect", Tables: tablesIn(lang, asRun(run, expectations(v.wholeSummary)))})
	d.add(section{
		ID: "method", Folded: true, Paragraphs: []string{d.Word("report.method")},
		Tables: tablesIn(lang,
			asRun(run, checks(summary)), contenders(run, summary), scaledSettings(run), asRun(run, settings(run, summary))),
	})
	return d
}

// head leads with the reader's title, or else the scenario's question, or else its name and title.
func (v View) head(d *document) {
	run := v.run
	scenario := heading(run.Scenario, run.Title)
	question := message.Authored(run.Question).In(d.Language)
	byline := message.New("report.byline",
		"started", run.Started.Format("2006-01-02 15:04 -07:00"), "duration", trialLength(run), "seed", run.Seed)
	d.Heading = cmp.Or(v.choice.Title, question)
	if d.Heading == "" {
		d.Heading, d.Byline = scenario.In(d.Language), byline.In(d.Language)
		return
	}
	d.Byline = scenario.In(d.Language) + " · " + byline.In(d.Language)
	if d.Heading != question {
		d.Question = question
	}
}
