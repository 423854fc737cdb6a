package main

import (
	"bytes"
	"embed"
	"path"
	"slices"
	"text/template"
	"unicode"

	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/internal/course"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/report"
)

// These are a page's contents, in one language.
type (
	theme struct {
		Title, About string
		Lessons      []lesson
	}
	lesson struct {
		Name, Title, Story, Source, Reason, Ship, Assumes string
		Aliases                                           []string
		Strategies                                        []strategy

		Chart, Headline           string
		Figures                   report.Table
		Seed                      int64
		Hardware, Redis, Database string
	}
	strategy struct{ Name, Label, How string }
)

//go:embed *.tmpl
var layouts embed.FS

func page(all map[string]reference, lang language.Language) ([]byte, error) {
	var themes []theme
	for _, t := range course.Themes() {
		shown := theme{Title: t.Title.In(lang), About: t.About.In(lang)}
		for _, name := range t.Lessons {
			shown.Lessons = append(shown.Lessons, lessonOf(name, all[name], lang))
		}
		themes = append(themes, shown)
	}
	layout := template.Must(template.New("").Funcs(template.FuncMap{"text": report.MarkdownText}).ParseFS(layouts, "*.tmpl"))
	var out bytes.Buffer
	err := layout.ExecuteTemplate(&out, "lessons."+lang.String()+".md.tmpl", themes)
	return out.Bytes(), err
}

func lessonOf(name string, r reference, lang language.Language) lesson {
	notes, _ := course.Of(name)
	l := lesson{
		Name: name, Title: message.Authored(r.run.Title).In(lang), Aliases: alias.Lessons[name],
		Story: notes.Story.In(lang), Source: notes.Source.In(lang),
		Reason: notes.Reason.In(lang), Ship: notes.Ship.In(lang), Assumes: notes.Assumes.In(lang),

		Chart:    path.Join("..", chartFile(name, lang)),
		Headline: report.MarkdownText(report.VerdictIn(r.summary, lang).Headline),
		Figures:  report.OverviewIn(r.run, r.summary, lang),
		Seed:     r.summary.Seed, Hardware: report.HardwareMessage(r.run.Environment).In(lang),
		Redis: r.run.Environment.Redis, Database: r.run.Environment.Database(),
	}
	if lang == language.English {
		l.Aliases = slices.DeleteFunc(slices.Clone(l.Aliases), func(name string) bool { return name[0] > unicode.MaxASCII })
	}
	for _, s := range r.summary.Strategies {
		label := report.MarkdownText(s.Strategy.Called().In(lang))
		l.Strategies = append(l.Strategies, strategy{s.Name, label, notes.Strategies[s.Name].How.In(lang)})
	}
	return l
}
