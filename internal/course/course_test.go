package course

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/sfnt"

	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/internal/hanzi"
	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// checkTexts holds each to both languages, and the Chinese to the font that a machine without one falls back on.
func checkTexts(t *testing.T, where string, texts ...Text) {
	t.Helper()
	font, err := sfnt.Parse(hanzi.Font)
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range texts {
		if text.En == "" || text.Zh == "" || text.En == text.Zh {
			t.Errorf("%s: text %d is not in both languages: %q", where, i, text)
		}
		for _, r := range text.Zh {
			if glyph, _ := font.GlyphIndex(nil, r); glyph == 0 && r >= 0x3000 {
				t.Errorf("%s: the font lacks %c", where, r)
			}
		}
	}
}

func TestTheThemesAreTheLessonsInOrder(t *testing.T) {
	var path []string
	for _, theme := range Themes() {
		path = append(path, theme.Lessons...)
		checkTexts(t, theme.Title.En, theme.Title, theme.About)
	}
	if !slices.Equal(path, scenarios.Lessons()) {
		t.Errorf("the themes have %v", path)
	}
	if After("penetration") != "breakdown" || After(path[len(path)-1]) != "" || After("mine") != "" {
		t.Error("After does not follow the path")
	}
}

func TestEveryLessonHasNotesThatFitIt(t *testing.T) {
	for _, name := range scenarios.Lessons() {
		notes, found := Of(name)
		s, err := scenarios.Load(name)
		if !found || err != nil {
			t.Fatalf("%s has no notes, or: %v", name, err)
		}
		checkTexts(t, name, notes.Story, notes.Reason, notes.Ship, notes.Assumes, notes.Watch.Look)
		if scenarios.IsIncident(name) != strings.Contains(notes.Source.En, "](http") {
			t.Errorf("%s: an incident, and nothing else, links to its source", name)
		}

		var played []string
		for _, strategy := range s.Strategies {
			played = append(played, strategy.Name)
			checkTexts(t, name+" "+strategy.Name, notes.Strategies[strategy.Name].How, notes.Strategies[strategy.Name].Why)
		}
		if len(played) != len(notes.Strategies) {
			t.Errorf("%s explains %v", name, slices.Sorted(maps.Keys(notes.Strategies)))
		}
		if _, err := s.Select(notes.Watch.Pair); err != nil || len(notes.Watch.Pair) != 2 || notes.Watch.At >= s.Duration {
			t.Errorf("%s: its replay opens with %v at %v: %v", name, notes.Watch.Pair, notes.Watch.At, err)
		}
	}
}

func TestEveryExperimentCanBePlayed(t *testing.T) {
	for _, name := range scenarios.Lessons() {
		notes, _ := Of(name)
		if len(notes.Try) == 0 {
			t.Errorf("%s has nothing to try next", name)
		}
		for _, experiment := range notes.Try {
			checkTexts(t, name, experiment.Ask)
			if err := validate(name, experiment); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func validate(lesson string, e Experiment) error {
	var overrides []scenarios.Override
	for _, set := range e.Set {
		override, err := scenarios.ParseOverride(set)
		if err != nil {
			return err
		}
		overrides = append(overrides, override)
	}
	s, err := scenarios.Load(lesson, overrides...)
	if err == nil && len(e.Strategies) > 0 {
		s, err = s.Select(e.Strategies)
	}
	if err != nil {
		return err
	}
	return plan.Validate(s)
}

func TestEveryLayerIsExplained(t *testing.T) {
	for _, kind := range strategies.Kinds() {
		checkTexts(t, kind.Name, Layers()[kind.Name])
	}
	if len(Layers()) != len(strategies.Kinds()) {
		t.Errorf("%d layers are explained", len(Layers()))
	}
}

func TestEveryAliasLeadsToItsLessonOrLayer(t *testing.T) {
	for name, aliases := range alias.Lessons {
		for _, typed := range aliases {
			if s, err := scenarios.Load(strings.ToUpper(typed)); err != nil || s.Name != name {
				t.Errorf("%s does not lead to %s: %v", typed, name, err)
			}
		}
	}
	for name := range alias.Layers {
		if _, isLayer := Layers()[name]; !isLayer {
			t.Errorf("there is no layer %s", name)
		}
	}

	const text = "{traffic: [{rate: 100}], strategies: [{name: logical_expiry, use: [stale-while-revalidate, {circuit_breaker: {failures: 9}}]}]}"
	set, _ := scenarios.ParseOverride("strategies.logical_expiry.use.circuit-breaker.failures=8")
	s, err := scenarios.Parse("mine", []byte(text), set)
	if err == nil {
		s, err = s.Select([]string{"stale-while-revalidate"})
	}
	if err != nil {
		t.Fatal(err)
	}
	// What is stored has the lab's own names, so that any release reads it.
	if stored := string(s.YAML()); strings.Contains(stored, "while") || !strings.Contains(stored, "failures: 8") {
		t.Error(stored)
	}
}
