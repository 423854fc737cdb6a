package web

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// recordings are real runs of the workshop's lessons, which make recordings plays again.
//
//go:embed recordings/*.zip
var recordings embed.FS

const recordingPrefix = "recording-"

func recordingOf(lesson string) string {
	if _, err := fs.Stat(recordings, "recordings/"+lesson+".zip"); err != nil {
		return ""
	}
	return recordingPrefix + lesson
}

// shelved is a run that can be opened. The page knows it by an id, and never by a path.
type shelved struct {
	ID        string    `json:"id"`
	Recording bool      `json:"recording"`
	Scenario  string    `json:"scenario"`
	Title     string    `json:"title"`
	Started   time.Time `json:"started"`
	Overrides []string  `json:"overrides"`

	dir   string
	files fs.FS
}

func idOf(dir string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(filepath.Clean(dir)))) }

// shelf lists the runs in the results, newest first, and then the recordings.
func (w *Workbench) shelf() (all []shelved) {
	add := func(s shelved) {
		var run record.Run
		if text, err := fs.ReadFile(s.files, "run.json"); err == nil && json.Unmarshal(text, &run) == nil {
			s.Scenario, s.Title, s.Started, s.Overrides = run.Scenario, run.Title, run.Started, append([]string{}, run.Overrides...)
			all = append(all, s)
		}
	}
	for _, pattern := range []string{"*/run.json", "*/*/run.json"} {
		found, _ := fs.Glob(os.DirFS(w.Results), pattern) // the pattern is a valid one
		// A clone's reference results were made on another machine.
		for _, path := range slices.DeleteFunc(found, func(path string) bool { return strings.HasPrefix(path, "reference/") && strings.Count(path, "/") == 2 }) {
			dir := filepath.Join(w.Results, filepath.Dir(path))
			add(shelved{ID: idOf(dir), dir: dir, files: os.DirFS(dir)})
		}
	}
	slices.SortFunc(all, func(a, b shelved) int { return b.Started.Compare(a.Started) })
	for _, lesson := range scenarios.Lessons() {
		packed, _ := recordings.ReadFile("recordings/" + lesson + ".zip")
		if files, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed))); err == nil {
			add(shelved{ID: recordingPrefix + lesson, Recording: true, dir: lesson, files: files})
		}
	}
	return all
}

func (w *Workbench) listRuns(r request) ([]shelved, error) {
	all := w.shelf()
	for i := range all {
		all[i].Title = message.Authored(all[i].Title).In(r.Language)
	}
	return all, nil
}

func (w *Workbench) find(id string) (shelved, bool) {
	for _, s := range w.shelf() {
		if s.ID == id {
			return s, true
		}
	}
	return shelved{}, false
}

func (w *Workbench) open(id string) (shelved, *record.Run, error) {
	s, found := w.find(id)
	if !found {
		return s, nil, refusal{http.StatusNotFound, message.New("web.refusal.run")}
	}
	run, err := record.OpenFS(s.files, s.dir)
	return s, run, err
}

func (s shelved) scenario() (text string, err error) {
	read, err := fs.ReadFile(s.files, record.ScenarioFile)
	return strings.ToValidUTF8(string(read), "?"), err
}
