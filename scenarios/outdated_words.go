package scenarios

import (
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/metric"
)

// A change to a scenario can outdate its labels and its focus. They give way, so that
// the change is not refused, and a verdict does not praise "wide jitter" that was set to 1 s.

// keepsLabel lists the keys of a strategy, a fault or a window that leave its label true.
var keepsLabel = []string{"label", "name", "control", "at", "for", "every", "times"}

// outdateLabel drops the label that a file gave an item, if a change to this key may make it false.
func (n *node) outdateLabel(changed string) {
	if slices.Contains(keepsLabel, changed) {
		return
	}
	n.children = slices.DeleteFunc(n.children, func(child *node) bool { return child.key == "label" && child.line > 0 })
}

// scopesIn lists a file's streams, keyspaces and windows, as a focus names them.
func scopesIn(root *node) (scopes []string) {
	for _, section := range []string{"traffic", "keyspaces", "windows"} {
		if items := root.get(section); items != nil {
			for _, item := range items.children {
				scopes = append(scopes, section+"."+item.textOf("name"))
			}
		}
	}
	return scopes
}

// focusLeft widens a metric to the whole run if the file's stream, keyspace or window for it has since been removed.
func (s *Scenario) focusLeft() (focus []string) {
	for _, path := range s.Focus {
		scope, name, whole := metric.Path(path).Split()
		exists := scope == "traffic" && slices.Contains(s.streamNames(), name) ||
			scope == "keyspaces" && slices.Contains(s.keyspaceNames(), name) ||
			scope == "windows" && slices.Contains(s.windowNames(), name)
		removed := !exists && slices.Contains(s.writtenScopes, strings.TrimSuffix(path, "."+whole))
		switch {
		case !removed:
			focus = append(focus, path)
		case !slices.Contains(s.Focus, whole) && !slices.Contains(focus, whole):
			focus = append(focus, whole)
		}
	}
	return focus
}
