package scenarios

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/expect"
	"github.com/cachelab/cachelab/internal/metric"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/workloads"
)

// This file checks what all strategies share; check_system.go and check_faults.go, what each may change.

const maxItems = 16 // streams, windows or strategies

var (
	itemName     = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)
	scenarioName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]{0,63}$`) // it names a folder
)

// at follows keys and list positions as far as the file has them.
func (n *node) at(steps ...any) place {
	for _, step := range steps {
		var next *node
		if i, ok := step.(int); ok && i < len(n.children) {
			next = n.children[i]
		} else if key, ok := step.(string); ok {
			next = n.get(key)
		}
		if next == nil {
			break
		}
		n = next
	}
	return n.place
}

func (s *Scenario) check(root *node) error {
	switch {
	case !scenarioName.MatchString(s.Name):
		return root.at("name").errorf("name %.70q must be up to 64 letters, digits, dots, - or _, since it names a folder", s.Name)
	case len(s.Traffic) == 0:
		return root.at("traffic").errorf("a scenario needs traffic, as in traffic: [{name: users, rate: 1000}]")
	case len(s.Strategies) == 0:
		return root.at("strategies").errorf("a scenario needs strategies, as in strategies: [{name: naive}]")
	case s.Duration%record.BucketWidth != 0:
		return root.at("duration").errorf("duration must be a multiple of %v, the width of a bucket", record.BucketWidth)
	case s.Database.MaxID < s.Database.Rows:
		return root.at("database", "max_id").errorf("max_id is below rows, so existing rows would have malformed ids")
	}
	return cmp.Or(
		checkNames(root, "traffic", s.streamNames()),
		checkNames(root, "windows", s.windowNames()),
		checkNames(root, "strategies", names(s.Strategies, strategyName)),
		s.checkTraffic(root), s.checkKeyspaces(root),
		s.checkOwn(root), s.checkWindows(root), s.checkWords(root), s.checkExpect(root),
	)
}

func (s *Scenario) streamNames() []string {
	return names(s.Traffic, func(s workloads.Stream) string { return s.Name })
}

func (s *Scenario) windowNames() []string {
	return names(s.Windows, func(w Window) string { return w.Name })
}

func (s *Scenario) faultNames() []string {
	return names(s.Faults, func(f faults.Fault) string { return f.Name })
}

func checkNames(root *node, section string, all []string) error {
	if len(all) > maxItems {
		return root.at(section, maxItems).errorf("%s may have %d items at most", section, maxItems)
	}
	for i, name := range all {
		at := root.at(section, i, "name")
		switch {
		case name == "" && section == "faults":
		case name == "":
			return at.errorf("each item of %s needs a name", section)
		case !itemName.MatchString(name):
			return at.errorf("name %.50q must match [a-z][a-z0-9_]* and have 40 characters at most", name)
		case slices.Contains(all[:i], name):
			return at.errorf("%s has two items named %s", section, name)
		}
	}
	return nil
}

func (s *Scenario) checkWindows(root *node) error {
	for i, w := range s.Windows {
		at := root.at("windows", i)
		switch {
		case w.Start%record.BucketWidth != 0 || w.Stop%record.BucketWidth != 0:
			return at.errorf("window %s must start and stop on multiples of %v", w.Name, record.BucketWidth)
		case w.Start >= s.Duration:
			return at.errorf("window %s starts at %v, and the run ends at %v; move it, or drop all with --set windows=[] --set expect=[]", w.Name, w.Start, s.Duration)
		case w.Stop != 0 && w.Stop <= w.Start:
			return at.errorf("window %s must stop after it starts", w.Name)
		}
	}
	return nil
}

func (s *Scenario) checkExpect(root *node) error {
	known := expect.Vocabulary{
		Strategies: append(names(s.Strategies, strategyName), Service), Streams: s.streamNames(), Windows: s.windowNames(), Metrics: record.MetricNames(),
		Keyspaces: s.measuredKeyspaces(), KeyspaceMetrics: metric.OfKeyspaces(),
		WordMetric: "recovery", Words: names(record.Recoveries(), func(r record.Recovery) string { return string(r) }),
	}
	for i, line := range s.Expect {
		if err := known.Check(line); err != nil {
			return root.at("expect", i).errorf("in expect: %v", err)
		}
	}
	return nil
}
