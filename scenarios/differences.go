package scenarios

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/record"
)

// Differences lists the settings in which two scenarios differ. It leaves out their words and expect lines.
func Differences(a, b *Scenario) (all []record.Difference) {
	before, after := a.settings(), b.settings()
	paths := maps.Clone(before)
	maps.Copy(paths, after)
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if before[path] != after[path] {
			all = append(all, record.Difference{Path: path, A: before[path], B: after[path]})
		}
	}
	return all
}

func (s *Scenario) settings() map[string]string {
	found := map[string]string{}
	for _, section := range s.tree().children {
		if !slices.Contains([]string{"title", "story", "question", "expect"}, section.key) {
			section.flatten(section.key, found)
		}
	}
	maps.DeleteFunc(found, func(path, _ string) bool { return strings.HasSuffix(path, ".label") })
	return found
}

// flatten names each value by its --set path. Items that share a name are compared as a whole list.
func (n *node) flatten(path string, into map[string]string) {
	steps := names(n.children, func(child *node) string {
		if n.key == "use" {
			return child.children[0].key
		}
		return cmp.Or(child.key, child.textOf("name"), child.textOf("type"), child.textOf("keyspace"))
	})
	if distinct := slices.Compact(slices.Sorted(slices.Values(steps))); len(steps) == 0 || len(distinct) < len(steps) || distinct[0] == "" {
		into[path] = n.flow()
		return
	}
	for i, child := range n.children {
		if n.key == "use" {
			child = child.children[0]
		}
		child.flatten(path+"."+steps[i], into)
	}
}
