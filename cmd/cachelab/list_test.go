package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/internal/course"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/scenarios"
)

func TestListPutsEachScenarioUnderItsTheme(t *testing.T) {
	var screen strings.Builder
	if err := listScenarios(&screen, true, language.Chinese); err != nil {
		t.Fatal(err)
	}
	groups := strings.Split(screen.String(), "\n\n")
	for i, theme := range course.Themes() {
		for _, name := range theme.Lessons {
			if !strings.HasPrefix(groups[i], theme.Title.Zh+"\n") || !strings.Contains(groups[i], "\n  "+name+" ") {
				t.Errorf("%s is misplaced in:\n%s", name, screen.String())
			}
		}
	}
}

func TestAScriptFindsOnlyNamesInTheListsFirstColumn(t *testing.T) {
	var piped strings.Builder
	if err := listScenarios(&piped, false, language.English); err != nil {
		t.Fatal(err)
	}
	var names []string
	for line := range strings.Lines(piped.String()) {
		name, _, _ := strings.Cut(line, " ")
		names = append(names, name)
	}
	if !slices.Equal(names, scenarios.Lessons()) {
		t.Error(names)
	}
}
