// Package naming names a user's own layers, faults and actions, which no catalog lists.
package naming

import (
	"reflect"
	"regexp"
	"strings"
)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// Own names a value after its type, so a NoisyNeighbour is own_noisy_neighbour. The prefix
// keeps a stored scenario from being read back with a built-in of the same name in its place.
func Own(value any) string {
	kind := reflect.TypeOf(value)
	if kind == nil {
		return ""
	}
	if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	name, _, _ := strings.Cut(kind.Name(), "[") // without type arguments
	words := wordStart.ReplaceAllString(name, "${1}_${2}")
	return strings.TrimSuffix("own_"+strings.ToLower(words), "_")
}

// IsOwn says whether a name is one that Own gives.
func IsOwn(name string) bool { return strings.HasPrefix(name, "own_") }
