package web

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/internal/course"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// This file describes the lessons to the page, with what it may edit of each.

type catalog struct {
	Language string      `json:"language"`
	Scale    string      `json:"scale"`
	Lessons  []lesson    `json:"lessons"`
	Layers   []layerKind `json:"layers"`
	Themes   []theme     `json:"themes"`
}

type theme struct {
	Title   string   `json:"title"`
	About   string   `json:"about"`
	Lessons []string `json:"lessons"`
}

type layerKind struct {
	layer
	Does  string `json:"does"`
	Price string `json:"price"`
}

type lesson struct {
	Name       string      `json:"name"`
	Title      string      `json:"title"`
	Question   string      `json:"question"`
	Story      string      `json:"story"` // the one that gives nothing away
	Aliases    []string    `json:"aliases"`
	Capacity   float64     `json:"capacity"` // of the database, in queries a second
	SLO        string      `json:"slo"`      // a sentence, or empty
	Incident   bool        `json:"incident"` // it re-enacts a public report
	Seconds    float64     `json:"seconds"`
	Recording  string      `json:"recording"` // the id of one, if the binary has it
	Settings   []setting   `json:"settings"`
	Strategies []contender `json:"strategies"`
}

type setting struct {
	Path  string `json:"path"`
	Label string `json:"label"`
	Value string `json:"value"`
}

type contender struct {
	Name    string   `json:"name"`
	Label   string   `json:"label"`         // empty if the lesson gives none
	How     string   `json:"how,omitempty"` // what it does
	Layers  []layer  `json:"layers"`
	Control bool     `json:"control"` // this and Changes are the lesson's, and are not edited
	Changes []string `json:"changes"`
}

type layer struct {
	Type       string `json:"type"`
	Parameters string `json:"parameters"` // as between the braces in a scenario
}

func layerOf(l strategies.Layer) layer {
	kind, parameters, _ := strings.Cut(scenarios.DescribeLayer(l), " ")
	return layer{kind, strings.TrimSuffix(strings.TrimPrefix(parameters, "{"), "}")}
}

func (w *Workbench) catalog(r request) (catalog, error) {
	lang := r.Language
	c := catalog{Language: lang.String(), Scale: w.freePlay.ScaleText()}
	for _, name := range scenarios.Lessons() {
		s, err := scenarios.Load(name)
		if err != nil {
			return c, err
		}
		c.Lessons = append(c.Lessons, describeLesson(s, lang))
	}
	for _, kind := range strategies.Kinds() {
		does := course.Layers()[kind.Name].In(lang)
		c.Layers = append(c.Layers, layerKind{layerOf(kind.New()), does, message.New("price." + kind.Name).In(lang)})
	}
	for _, t := range course.Themes() {
		c.Themes = append(c.Themes, theme{t.Title.In(lang), t.About.In(lang), t.Lessons})
	}
	return c, nil
}

// authored puts a scenario's own text into a language, if it is a lesson's.
func authored(text string, lang language.Language) string {
	return strings.TrimSpace(message.Authored(text).In(lang))
}

func describeLesson(s *scenarios.Scenario, lang language.Language) lesson {
	notes, _ := course.Of(s.Name)
	l := lesson{
		Name: s.Name, Title: authored(s.Title, lang), Question: authored(s.Question, lang), Story: notes.Story.In(lang),
		Aliases: alias.Lessons[s.Name], SLO: report.SLOIn(record.SLO(s.SLO), lang),
		Seconds: s.Duration.Seconds(), Recording: recordingOf(s.Name), Incident: scenarios.IsIncident(s.Name),
	}
	if first, err := s.For(0); err == nil {
		l.Capacity = first.Database.Capacity()
	}
	offer := func(path string, label message.Message, value string) {
		l.Settings = append(l.Settings, setting{path, label.In(lang), value})
	}
	for _, stream := range s.Traffic {
		if len(stream.Rate) == 1 {
			offer("traffic."+stream.Name+".rate", message.New("web.setting.rate", "stream", stream.Name), fmt.Sprint(stream.Rate[0].Rate))
		}
	}
	offer("database.query_time", message.New("web.setting.query_time"), s.Database.QueryTime.String())
	offer("database.connections", message.New("web.setting.connections"), fmt.Sprint(s.Database.Connections))
	offer("app.instances", message.New("web.setting.instances"), fmt.Sprint(s.App.Instances))
	offer("app.timeout", message.New("web.setting.timeout"), s.App.Timeout.String())
	offer("seed", message.New("web.setting.seed"), fmt.Sprint(s.Seed))
	for _, strategy := range s.Strategies {
		c := contender{
			Name: strategy.Name, Label: authored(strategy.Label, lang), Control: strategy.Control,
			How: notes.Strategies[strategy.Name].How.In(lang), Layers: []layer{}, Changes: []string{},
		}
		for _, used := range strategy.Use {
			c.Layers = append(c.Layers, layerOf(used))
		}
		for _, change := range strategy.Set {
			c.Changes = append(c.Changes, change.String())
		}
		for _, action := range strategy.Actions {
			c.Changes = append(c.Changes, message.New("web.action_at", "action", action.Called(), "time", action.At).In(lang))
		}
		l.Strategies = append(l.Strategies, c)
	}
	return l
}

func layerSource(r request) (text, error) {
	for _, kind := range strategies.Kinds() {
		if kind.Name == r.PathValue("type") {
			return text{kind.Source()}, nil
		}
	}
	return text{}, refusal{http.StatusNotFound, message.New("web.refusal.layer")}
}
