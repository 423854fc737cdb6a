package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/strategies"
)

// checkActions leaves the layers that they switch on to checkLayers.
func (s *Scenario) checkActions(root *node, strategy int) error {
	all := s.Strategies[strategy].Actions
	for i, action := range all {
		at := root.at("strategies", strategy, "actions", i)
		switch err := action.Step.Check(); {
		case i == maxItems:
			return at.errorf("a strategy may have %d actions at most", maxItems)
		case err != nil:
			return at.errorf("%v", err)
		case action.At >= s.Duration:
			return at.errorf("the %s action is due at %v, and the run ends at %v", action.Kind().Name, action.At, s.Duration)
		case action.Name != "" && !itemName.MatchString(action.Name):
			return at.errorf("name %.50q must match [a-z][a-z0-9_]* and have 40 characters at most", action.Name)
		case action.Name != "" && slices.ContainsFunc(all[:i], func(a actions.Action) bool { return a.Name == action.Name }):
			return at.errorf("two actions are named %s", action.Name)
		}
		if disabler, ok := action.Step.(actions.Disabler); ok {
			if err := s.Strategies[strategy].checkDisabled(disabler.DisabledLayer()); err != nil {
				return at.errorf("%v", err)
			}
			if isOffAlready(all, i) {
				return at.errorf("%s is already off at %v; to switch a layer off for a while, give one disable a `for`", disabler.DisabledLayer(), action.At)
			}
		}
	}
	if name := s.Strategies[strategy].switchedTwin(); name != "" {
		return root.at("strategies", strategy, "actions").errorf("an action switches %s by its name, and the strategy has two of them", name)
	}
	return nil
}

// switchedTwin names a layer that an action switches, if the strategy also has one of its type for other requests.
func (s Strategy) switchedTwin() string {
	count, confined, switched := map[string]int{}, map[string]bool{}, s.Disabled()
	for i, layer := range slices.Concat(s.Use, s.Later()) {
		if layer == nil {
			continue // refused elsewhere
		}
		kind, _ := strategies.KindOf(layer)
		_, isConfined := layer.(strategies.Confined)
		count[kind.Name]++
		confined[kind.Name] = confined[kind.Name] || isConfined
		if i >= len(s.Use) {
			switched = append(switched, kind.Name)
		}
	}
	for _, name := range switched {
		if count[name] > 1 && confined[name] {
			return name
		}
	}
	return ""
}

func (s Strategy) checkDisabled(name string) error {
	var used []string
	for _, layer := range slices.Concat(s.Use, s.Later()) {
		if layer == nil {
			continue // refused elsewhere
		}
		kind, _ := strategies.KindOf(layer)
		if kind.Name == name {
			return strategies.Switchable(layer)
		}
		used = append(used, kind.Name)
	}
	return fmt.Errorf("disable names %.40q, and the strategy's layers are [%s]", name, strings.Join(used, ", "))
}

// isOffAlready says whether the action at i disables a layer that another has switched off, or has yet to switch on.
func isOffAlready(all []actions.Action, i int) bool {
	layer, at := all[i].Step.(actions.Disabler).DisabledLayer(), all[i].At
	for j, other := range all {
		switch step := other.Step.(type) {
		case *actions.Disable:
			if j != i && step.Layer == layer && other.At <= at && (step.For == 0 || at <= other.At+step.For) {
				return true
			}
		case *actions.Enable:
			if step.Layer == nil {
				continue // refused elsewhere
			}
			if kind, _ := strategies.KindOf(step.Layer); kind.Name == layer && other.At >= at {
				return true
			}
		}
	}
	return false
}
