package scenarios

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/internal/expect"
	"github.com/cachelab/cachelab/internal/suggest"
)

//go:embed *.yaml
var lessons embed.FS

const maxFileSize = 64 << 10

// Lessons names all the built-in scenarios, in teaching order. The [Incidents] come last.
func Lessons() []string {
	names := []string{
		"penetration", "breakdown", "avalanche", "failover",
		"slow-redis", "split-brain", "shard-loss", "reshard", "cold-restart", "replica-resync",
		"stale-write", "lost-invalidation", "write-behind-crash", "invalidation-herd",
		"lock-expiry", "lock-failover", "hidden-rows", "cancelled-leader",
		"metastable", "flash-sale-rescue", "retry-storm",
		"hot-key", "big-key", "eviction", "pool-exhaustion", "format-change", "workers",
	}
	return append(names, Incidents()...)
}

// Incidents names the built-in scenarios that re-enact a public report, oldest first.
func Incidents() []string {
	return []string{
		"facebook-2010", "wikimedia-2013", "twitter-2016", "wikimedia-2020",
		"slack-2022", "honeycomb-2023", "posthog-2025", "logflare-2026",
	}
}

// IsIncident says whether a name is one of the [Incidents].
func IsIncident(name string) bool { return slices.Contains(Incidents(), name) }

// Source returns the text of a built-in lesson or, for any other name, of that file.
// Where there is no such file, a lesson also answers to the field's names for it, such as "stampede".
func Source(nameOrFile string) ([]byte, error) {
	if slices.Contains(Lessons(), nameOrFile) {
		return lessons.ReadFile(nameOrFile + ".yaml")
	}
	file, err := os.Stat(nameOrFile)
	if lesson := alias.Lessons.Resolve(nameOrFile); lesson != nameOrFile && (err != nil || file.IsDir()) {
		return Source(lesson)
	}
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(nameOrFile, "./") {
		return nil, &Error{Source: nameOrFile, Cause: suggest.Unknown("scenario", nameOrFile, Lessons()).Error()}
	}
	return readSmall(nameOrFile, maxFileSize, "a scenario")
}

// Load reads a built-in lesson or a file, applies the overrides and checks the result.
func Load(nameOrFile string, overrides ...Override) (*Scenario, error) {
	text, err := Source(nameOrFile)
	if err != nil {
		return nil, err
	}
	return Parse(nameOrFile, text, overrides...)
}

// Parse is Load for text in hand. The source names it in errors, names a scenario that has
// no name, and is the file beside which its traces lie.
func Parse(source string, text []byte, overrides ...Override) (*Scenario, error) {
	text, err := decodeText(source, text)
	if err != nil {
		return nil, err
	}
	root, err := parseTree(text, func(line int) place { return place{source, line} })
	if err != nil {
		return nil, err
	}
	if err := root.need(mapping, "a scenario"); err != nil {
		return nil, err
	}
	writtenScopes := scopesIn(root)
	for _, o := range overrides {
		if err := o.apply(root); err != nil {
			return nil, err
		}
	}
	if root.get("name") == nil {
		root.add("name", &node{place: root.place, shape: scalar, text: nameAfter(source)})
	}

	auto := takeAutoScale(root)
	s, err := build(root)
	if err != nil {
		return nil, err
	}
	s.overrides, s.writtenScopes = slices.Clone(overrides), writtenScopes
	s.Focus = s.focusLeft()
	if err := s.loadTraces(root, filepath.Dir(source)); err != nil {
		return nil, err
	}
	if err := cmp.Or(s.check(root), s.checkInherited(overrides)); err != nil {
		return nil, err
	}
	if refusal := root.get("shrink_fleet"); refusal != nil && !s.ShrinkFleet && (auto || s.InProductionNumbers()) {
		return nil, refusal.errorf("shrink_fleet cannot be false with scale: auto, keyspaces, reads, " +
			"a hit_ratio or a capacity; leave it out")
	}
	if auto {
		s.chooseScale(root, thisMachine())
	}
	for i := range s.Strategies {
		if _, err := s.variant(root.clone(), i); err != nil {
			return nil, err
		}
	}
	if len(s.YAML()) > maxFileSize {
		return nil, root.errorf("with its aliases and defaults written out it is over %d KB, "+
			"so its run could not be repeated", maxFileSize>>10)
	}
	return s, nil
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_-]+`)

func nameAfter(source string) string {
	name := strings.TrimSuffix(filepath.Base(source), filepath.Ext(source))
	return fmt.Sprintf("%.64s", cmp.Or(strings.Trim(unsafeInName.ReplaceAllString(name, "-"), "-_"), "scenario"))
}

func build(root *node) (*Scenario, error) {
	// A later format may have keys that this one lacks, so its version comes first.
	if v := root.get("version"); v != nil && v.text != fmt.Sprint(Version) {
		return nil, v.errorf("this release reads scenarios of version %d, not %.20q", Version, v.text)
	}
	s := defaultScenario()
	if err := decodeFields(root, "the scenario", fieldsOf(&s)); err != nil {
		return nil, err
	}
	s.poolLeftOut = !root.has("database", "connections")
	for i := range s.Traffic {
		s.Traffic[i].Name = cmp.Or(s.Traffic[i].Name, streamName(i))
	}
	for i := range s.Strategies {
		s.Strategies[i].Own = s.Strategies[i].Own || s.Strategies[i].Name == Service
	}
	return &s, nil
}

func streamName(i int) string { return fmt.Sprint("stream", i+1) }

// Select returns the scenario with only the named strategies. The expect lines
// that name any other move to Skipped.
func (s *Scenario) Select(wanted []string) (*Scenario, error) {
	var chosen []string
	for _, name := range wanted {
		strategy, err := choose("strategy", name, s.Strategies, strategyName)
		if byAlias, missing := choose("strategy", alias.Layers.Resolve(name), s.Strategies, strategyName); err != nil && missing == nil {
			strategy, err = byAlias, nil
		}
		if err != nil {
			return nil, &Error{Source: s.Name, Cause: err.Error()}
		}
		chosen = append(chosen, strategy.Name)
	}
	return s.keep(chosen), nil
}

func (s *Scenario) keep(wanted []string) *Scenario {
	selected := *s
	unwanted := func(st Strategy) bool { return !slices.Contains(wanted, st.Name) }
	selected.Strategies = slices.DeleteFunc(slices.Clone(s.Strategies), unwanted)
	selected.Expect, selected.skipped = nil, slices.Clone(s.skipped)
	deselected := func(path string) bool {
		strategy, _, _ := strings.Cut(path, ".")
		return !slices.Contains(wanted, strategy)
	}
	for _, text := range s.Expect {
		if line, _ := expect.Parse(text); slices.ContainsFunc(line.Paths, deselected) {
			selected.skipped = append(selected.skipped, text)
		} else {
			selected.Expect = append(selected.Expect, text)
		}
	}
	return &selected
}

// On returns the scenario on a Redis that already runs, whose shape replaces the one that it asks for.
func (s *Scenario) On(topology string, shards, replicas int) *Scenario {
	placed := *s
	placed.found = &Redis{Topology: topology, Shards: shards, Replicas: &replicas}
	return &placed
}

// Overrides lists those that were applied when the scenario was loaded.
func (s *Scenario) Overrides() []Override { return slices.Clone(s.overrides) }

// Changes lists those of them that change the story, and not only how it is tested.
func (s *Scenario) Changes() (texts []string) {
	for _, o := range s.overrides {
		if !slices.Contains([]string{"seed", "repeats", "expect", "scale", "shrink_fleet"}, o.Path) {
			texts = append(texts, o.String())
		}
	}
	return texts
}

// Skipped lists the expect lines that Select set aside.
func (s *Scenario) Skipped() []string { return slices.Clone(s.skipped) }

func strategyName(s Strategy) string { return s.Name }
