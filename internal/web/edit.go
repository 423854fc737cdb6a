package web

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/course"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/scenarios"
)

// This file makes a scenario of the page's edits to a lesson.

// edit is a lesson as the page has it. It has no place for a file, an image or a command.
type edit struct {
	Lesson     string      `json:"lesson"`
	Settings   []setting   `json:"settings"`
	Strategies []contender `json:"strategies"`
	Prediction string      `json:"prediction"`
	// Experiment, counted from 1, plays one of the lesson's own suggestions, and takes no other edit.
	Experiment int `json:"experiment"`
}

func (w *Workbench) scenarioOf(e edit) (*scenarios.Scenario, error) {
	if !slices.Contains(scenarios.Lessons(), e.Lesson) {
		return nil, refusal{http.StatusNotFound, message.New("web.refusal.lesson")}
	}
	if e.Experiment != 0 {
		return w.experimentOf(e)
	}
	if len(e.Strategies) == 0 {
		return nil, refusal{http.StatusBadRequest, message.New("web.refusal.no_strategy")}
	}
	s, err := scenarios.Load(e.Lesson)
	if err != nil {
		return nil, err
	}
	offered := describeLesson(s, language.English)
	var changes []scenarios.Override
	for _, wanted := range e.Settings {
		if i := slices.IndexFunc(offered.Settings, func(o setting) bool { return o.Path == wanted.Path }); i < 0 {
			return nil, fmt.Errorf("the page cannot set %.60q", wanted.Path)
		} else if value := strings.TrimSpace(wanted.Value); value != offered.Settings[i].Value {
			changes = append(changes, scenarios.Override{Path: wanted.Path, Value: value})
		}
	}
	var chosen []string
	for _, wanted := range e.Strategies {
		var had []layer
		if i := slices.IndexFunc(offered.Strategies, func(o contender) bool { return o.Name == wanted.Name }); i >= 0 {
			had = offered.Strategies[i].Layers
		} else {
			s.Strategies = append(s.Strategies, scenarios.Strategy{Name: wanted.Name})
		}
		chosen = append(chosen, wanted.Name)
		if !slices.Equal(had, wanted.Layers) {
			dropLabel(s, wanted.Name)
			changes = append(changes, scenarios.Override{Path: "strategies." + wanted.Name + ".use", Value: useOf(wanted.Layers)})
		}
	}
	// The expect lines describe the lesson as it is written.
	if len(changes) > 0 || w.freePlay.ScaleText() != "" {
		s.Expect = nil
	}
	// Names are checked first, since they are part of the paths.
	text := s.YAML()
	if _, err = scenarios.Parse(e.Lesson, text); err == nil {
		s, err = scenarios.Parse(e.Lesson, text, slices.Concat(w.Overrides, changes)...)
	}
	if mistake, ok := errors.AsType[*scenarios.Error](err); ok {
		mistake.Source = strings.TrimPrefix(mistake.Source, "--set ") // nobody typed a flag
	}
	if err != nil {
		return nil, err
	}
	return s.Select(chosen)
}

func (w *Workbench) experimentOf(e edit) (*scenarios.Scenario, error) {
	notes, _ := course.Of(e.Lesson)
	if e.Experiment < 1 || e.Experiment > len(notes.Try) || len(e.Settings)+len(e.Strategies) > 0 {
		return nil, refusal{http.StatusBadRequest, message.New("web.refusal.experiment")}
	}
	chosen := notes.Try[e.Experiment-1]
	changes := slices.Clone(w.Overrides)
	for _, set := range chosen.Set {
		change, err := scenarios.ParseOverride(set)
		if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	s, err := scenarios.Load(e.Lesson, changes...)
	if err != nil {
		return nil, err
	}
	s.Expect = nil
	if len(chosen.Strategies) == 0 {
		return s, nil
	}
	return s.Select(chosen.Strategies)
}

// dropLabel is for a strategy whose layers were edited, since its label describes the ones that it had.
func dropLabel(s *scenarios.Scenario, strategy string) {
	for i := range s.Strategies {
		if s.Strategies[i].Name == strategy {
			s.Strategies[i].Label = ""
		}
	}
}

func useOf(layers []layer) string {
	var items []string
	for _, l := range layers {
		items = append(items, fmt.Sprintf("{%s: {%s}}", cmp.Or(l.Type, "null"), l.Parameters))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (w *Workbench) writeScenario(r request) (text, error) {
	var e edit
	if err := r.decode(&e); err != nil {
		return text{}, err
	}
	s, err := w.scenarioOf(e)
	if err != nil {
		return text{}, err
	}
	return text{string(s.YAML())}, nil
}
