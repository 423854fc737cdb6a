// Package suggest words the refusal of a name that does not exist.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Unknown returns an error that names the nearest valid name, or lists them all
// when none is close.
func Unknown(what, name string, valid []string) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %.60q: there is none to choose from", what, name)
	}
	typed := fmt.Sprintf("%.60s", strings.ToLower(name))
	distance := func(candidate string) int {
		d := levenshtein.ComputeDistance(typed, candidate)
		if min(len(typed), len(candidate)) > 2 && (strings.Contains(candidate, typed) || strings.Contains(typed, candidate)) {
			return min(d, 2)
		}
		return d
	}
	nearest := slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
	if distance(nearest) <= max(2, len(nearest)/3) {
		return fmt.Errorf("unknown %s %.60q; did you mean %q?", what, name, nearest)
	}
	return fmt.Errorf("unknown %s %.60q; choose from %s", what, name, strings.Join(valid, ", "))
}
