package course

import (
	"slices"

	"github.com/cachelab/cachelab/scenarios"
)

// For finds the notes of a scenario that was played. A user's own may have a lesson's name, so the title must match too.
func For(played *scenarios.Scenario) (Lesson, bool) {
	notes, found := Of(played.Name)
	if !found {
		return Lesson{}, false
	}
	written, err := scenarios.Load(played.Name)
	return notes, err == nil && written.Title == played.Title
}

// IsAsWritten allows a lesson to have left strategies out, and to have had another seed or more repeats.
func IsAsWritten(played *scenarios.Scenario) bool {
	if _, isLesson := For(played); !isLesson {
		return false
	}
	var names []string
	for _, strategy := range played.Strategies {
		names = append(names, strategy.Name)
	}
	written, err := scenarios.Load(played.Name)
	if err == nil {
		written, err = written.Select(names)
	}
	if err != nil {
		return false
	}
	written.Seed, written.Repeats = played.Seed, played.Repeats
	return slices.Equal(written.YAML(), played.YAML())
}
