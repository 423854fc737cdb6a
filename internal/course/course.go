// Package course holds what the lab teaches beside its scenarios, in English and Chinese: the themes, each lesson's
// notes, and what each layer does. The workbench, the command line and the manual all take their words from it.
package course

import (
	"embed"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-yaml"

	"github.com/cachelab/cachelab/internal/language"
)

//go:embed themes.yaml layers.yaml lessons/*.yaml
var files embed.FS

// Text is one text in both languages.
type Text struct{ En, Zh string }

// In chooses one of them.
func (t Text) In(lang language.Language) string {
	if lang == language.Chinese {
		return strings.TrimSpace(t.Zh)
	}
	return strings.TrimSpace(t.En)
}

// Theme is a group of lessons. The themes are in teaching order.
type Theme struct {
	Title, About Text
	Lessons      []string
}

// Lesson is the notes of a built-in scenario. They hold no measured figure, and describe the scenario only as it is written.
type Lesson struct {
	Story      Text // gives nothing away, so that it can come before a prediction
	Strategies map[string]Strategy
	Reason     Text
	Ship       Text
	Assumes    Text
	Watch      Watch
	Try        []Experiment
	Source     Text // of an incident, in Markdown
}

// Strategy says how one works, before the run, and why it did as it did, afterwards.
type Strategy struct{ How, Why Text }

// Watch is where the replay of a lesson's requests opens.
type Watch struct {
	Pair []string
	At   time.Duration
	Look Text
}

// Experiment is a change to try next.
type Experiment struct {
	Strategies []string // empty for all of them
	Set        []string
	Ask        Text
}

var needsNoQuotes = regexp.MustCompile(`^[\w.=%/,-]+$`)

// Command plays the experiment from a shell.
func (e Experiment) Command(lesson string, lang language.Language) string {
	words := []string{"cachelab", "run", lesson}
	if len(e.Strategies) > 0 {
		words = append(words, "--strategy", strings.Join(e.Strategies, ","))
	}
	for _, set := range e.Set {
		if !needsNoQuotes.MatchString(set) {
			set = "'" + set + "'"
		}
		words = append(words, "--set", set)
	}
	if lang != language.English {
		words = append(words, "--lang", lang.String())
	}
	return strings.Join(words, " ")
}

// read panics on a bad file, since they are all built in.
func read[T any](name string) (content T, found bool) {
	text, err := files.ReadFile(name)
	if err != nil {
		return content, false
	}
	if err := yaml.UnmarshalWithOptions(text, &content, yaml.Strict()); err != nil {
		panic(name + ": " + err.Error())
	}
	return content, true
}

// Themes lists them all.
var Themes = sync.OnceValue(func() []Theme {
	themes, _ := read[[]Theme]("themes.yaml")
	return themes
})

// Layers says what each layer does, by its name.
var Layers = sync.OnceValue(func() map[string]Text {
	layers, _ := read[map[string]Text]("layers.yaml")
	return layers
})

// Of finds the notes of a built-in scenario.
func Of(lesson string) (Lesson, bool) { return read[Lesson]("lessons/" + lesson + ".yaml") }

// After names the lesson that follows, or nothing after the last.
func After(lesson string) string {
	var path []string
	for _, theme := range Themes() {
		path = append(path, theme.Lessons...)
	}
	if i := slices.Index(path, lesson); i >= 0 && i+1 < len(path) {
		return path[i+1]
	}
	return ""
}
