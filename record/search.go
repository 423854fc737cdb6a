package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The kinds of search.
const (
	Sweep = "sweep"
	Limit = "limit"
)

// What a limit asks of a strategy.
const (
	GoalSLO      = "slo"
	GoalRecovery = "recovery"
)

// Search is a scenario played many times, with one or two of its settings varied.
type Search struct {
	Format     int      `json:"format"`
	Kind       string   `json:"kind"`
	Scenario   string   `json:"scenario"`
	Title      string   `json:"title"`
	Overrides  []string `json:"overrides"`
	Scale      string   `json:"scale,omitempty"`
	Seed       int64    `json:"seed"`
	Repeats    int      `json:"repeats"`
	Strategies []string `json:"strategies"`
	Axes       []Axis   `json:"axes"`
	// Goal and Precision are those of a limit.
	Goal      string  `json:"goal,omitempty"`
	Precision float64 `json:"precision,omitempty"`
	// Resolved is the scenario before any setting is varied. Two folders hold the same search only if it is the same.
	Resolved string `json:"resolved"`

	// Probes holds the finished ones, in the order of their folders.
	Probes []*Probe `json:"-"`
}

// Axis is a setting that a search varies.
type Axis struct {
	Path   string  `json:"path"`
	Unit   string  `json:"unit,omitempty"` // where the values do not show it
	Values []Value `json:"values"`         // of a limit, the two ends
	// Step is, for a limit, the least by which the setting can change, or 0.
	Step Number `json:"step,omitempty"`
	// Unreached names the strategies for which it changes nothing.
	Unreached []string `json:"unreached,omitempty"`
}

// Label names the setting, with its unit.
func (a Axis) Label() string {
	if a.Unit == "" {
		return a.Path
	}
	return a.Path + " (" + a.Unit + ")"
}

// Value is one that a setting takes.
type Value struct {
	Text   string `json:"text"`
	Number Number `json:"number"` // in the smallest unit of its axis; unknown for a word
}

// Probe is one point of a search: an ordinary run, in a folder of its own.
type Probe struct {
	Values []Value `json:"values"` // one for each axis
	Folder string  `json:"folder"` // within the search's

	Duration    time.Duration `json:"-"`
	Environment Environment   `json:"-"`
	Standings   []Standing    `json:"-"` // without their trials' buckets
}

// Standing finds a strategy's result. It is false if the probe did not play it.
func (p *Probe) Standing(strategy string) (Standing, bool) {
	if i := slices.IndexFunc(p.Standings, func(s Standing) bool { return s.Name == strategy }); i >= 0 {
		return p.Standings[i], true
	}
	return Standing{}, false
}

const (
	searchFile = "search.json"
	probeFile  = "point.json"
	probesDir  = "points"
)

// IsSearch says whether a folder holds one.
func IsSearch(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, searchFile))
	return err == nil
}

func (s *Search) encoded() []byte {
	text, _ := json.MarshalIndent(s, "", "  ") // it holds nothing that JSON cannot
	return append(text, '\n')
}

// Same says whether the points of two searches can stand in one chart.
func (s *Search) Same(other *Search) bool { return bytes.Equal(s.encoded(), other.encoded()) }

// Claim makes a folder the home of the search, and reads the points that are already there.
// It must be new, empty or this search's own. The shards of a sweep may share one.
func (s *Search) Claim(dir string) error {
	entries, _ := os.ReadDir(dir)
	if !IsSearch(dir) {
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != probesDir }) {
			return fmt.Errorf("folder %s %w", dir, ErrOccupied)
		}
		if err := s.create(dir); err != nil {
			return fmt.Errorf("folder %s %w: %w", dir, ErrUnwritable, err)
		}
	}
	found, err := OpenSearch(dir)
	if err != nil {
		return err
	} else if !s.Same(found) {
		return fmt.Errorf("folder %s %w: it holds a %s with other settings, which its %s lists", dir, ErrOccupied, found.Kind, searchFile)
	}
	s.Probes = found.Probes
	return nil
}

// create writes by way of a rename, so that another shard never reads half of the file.
func (s *Search) create(dir string) error {
	draft, discard, err := DraftProbe(dir)
	if err != nil {
		return err
	}
	defer discard()
	if err := os.WriteFile(filepath.Join(draft, searchFile), s.encoded(), 0o644); err != nil {
		return err
	}
	return os.Rename(filepath.Join(draft, searchFile), filepath.Join(dir, searchFile))
}

// DraftProbe makes an empty folder for a run, which counts for nothing until Keep names it.
func DraftProbe(dir string) (draft string, discard func(), err error) {
	if err = os.MkdirAll(filepath.Join(dir, probesDir), 0o755); err == nil {
		draft, err = os.MkdirTemp(filepath.Join(dir, probesDir), ".partial-")
	}
	if err != nil {
		return "", nil, err
	}
	return draft, func() { _ = os.RemoveAll(draft) }, os.Chmod(draft, 0o755)
}

// Keep makes the finished run in a draft a point of the search.
func (s *Search) Keep(dir, draft, name string, values []Value) error {
	probe := &Probe{Values: values, Folder: probesDir + "/" + name}
	text, err := json.Marshal(probe)
	if err = errors.Join(err, os.WriteFile(filepath.Join(draft, probeFile), append(text, '\n'), 0o644)); err != nil {
		return err
	}
	// If another process has finished this point meanwhile, its result stands.
	if err := os.Rename(draft, filepath.Join(dir, probe.Folder)); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return s.read(dir, name)
}

// Has says whether the point of that name has been played.
func (s *Search) Has(name string) bool {
	return slices.ContainsFunc(s.Probes, func(p *Probe) bool { return p.Folder == probesDir+"/"+name })
}

// Adopt copies the points that it lacks from another folder of the same search.
func (s *Search) Adopt(dir string, other *Search, otherDir string) error {
	for _, probe := range other.Probes {
		name := filepath.Base(probe.Folder)
		if s.Has(name) {
			continue
		}
		draft, discard, err := DraftProbe(dir)
		if err != nil {
			return err
		}
		if err = os.CopyFS(draft, os.DirFS(filepath.Join(otherDir, probe.Folder))); err == nil {
			err = s.Keep(dir, draft, name, probe.Values)
		}
		if discard(); err != nil {
			return err
		}
	}
	return nil
}

// OpenSearch reads a search and its finished points.
func OpenSearch(dir string) (*Search, error) {
	s, path := &Search{}, filepath.Join(dir, searchFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not the folder of a sweep or a limit: %w", dir, err)
	}
	switch err = json.Unmarshal(text, s); {
	case s.Format > Format:
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d", dir, s.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case !s.wellFormed():
		return nil, fmt.Errorf("%s does not describe a search", path)
	}
	// An archive leaves out the empty folder of a shard that had no point.
	entries, err := os.ReadDir(filepath.Join(dir, probesDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			if err := s.read(dir, entry.Name()); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

func (s *Search) wellFormed() bool {
	if s.Format < 1 || len(s.Strategies) == 0 || len(s.Axes) == 0 || slices.ContainsFunc(s.Axes, func(a Axis) bool { return len(a.Values) == 0 }) {
		return false
	}
	return s.Kind == Sweep && len(s.Axes) <= 2 || s.Kind == Limit && len(s.Axes) == 1 && len(s.Axes[0].Values) == 2
}

func (s *Search) read(dir, name string) error {
	probe, folder := &Probe{}, filepath.Join(dir, probesDir, name)
	text, err := os.ReadFile(filepath.Join(folder, probeFile))
	if err != nil {
		return err
	} else if json.Unmarshal(text, probe) != nil || len(probe.Values) != len(s.Axes) {
		return fmt.Errorf("%s is damaged", filepath.Join(folder, probeFile))
	}
	run, err := Open(folder)
	if err != nil {
		return err
	}
	summary := run.Summarize()
	if !summary.Complete {
		return fmt.Errorf("%s is damaged: it lacks a trial; remove the folder to have it played again", folder)
	}
	probe.Folder, probe.Duration, probe.Environment, probe.Standings = probesDir+"/"+name, run.Duration, run.Environment, summary.Strategies
	for _, standing := range probe.Standings {
		for i := range standing.Trials {
			standing.Trials[i].Trial = nil // hundreds of points would not fit in memory
		}
	}
	s.Probes = append(s.Probes, probe)
	slices.SortFunc(s.Probes, func(a, b *Probe) int { return strings.Compare(a.Folder, b.Folder) })
	return nil
}
