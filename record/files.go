package record

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// The record within a run's folder. All else there can be made again from it.
const (
	runFile   = "run.json"
	trialsDir = "trials"
)

// ScenarioFile is the scenario that repeats a run, in its folder.
const ScenarioFile = "scenario.yaml"

// Why a folder cannot be claimed.
var (
	ErrOccupied   = errors.New("is not empty, and a run never overwrites anything")
	ErrUnwritable = errors.New("cannot be written")
)

// Claim makes a folder the home of a new run. It must be new or empty. Release
// puts it back as it was, for a run that recorded nothing.
func Claim(dir string) (release func(), err error) {
	_, absent := os.Stat(dir)
	if err = os.MkdirAll(dir, 0o755); err == nil {
		if err = claimEmpty(dir); errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("folder %s %w", dir, ErrOccupied)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("folder %s %w: %w", dir, ErrUnwritable, err)
	}
	return func() {
		for _, name := range []string{runFile, ScenarioFile, trialsDir} {
			_ = os.Remove(filepath.Join(dir, name))
		}
		if absent != nil {
			_ = os.Remove(dir)
		}
	}, nil
}

func claimEmpty(dir string) error {
	if entries, err := os.ReadDir(dir); err != nil {
		return err
	} else if len(entries) > 0 {
		return fs.ErrExist
	}
	// Of two runs that both find the folder empty, only one can make this.
	return os.Mkdir(filepath.Join(dir, trialsDir), 0o755)
}

// Save writes the description of the run, and the scenario that repeats it, into a claimed folder.
func (r *Run) Save(dir string, scenario []byte) error {
	text, err := json.MarshalIndent(r, "", "  ")
	return errors.Join(err,
		os.WriteFile(filepath.Join(dir, runFile), append(text, '\n'), 0o644),
		os.WriteFile(filepath.Join(dir, ScenarioFile), scenario, 0o644))
}

// line is one line of a trial's file: an opening, then buckets, then a closing.
type line struct {
	Opening *Opening `json:"opening,omitempty"`
	Bucket  *Bucket  `json:"bucket,omitempty"`
	Closing *Closing `json:"closing,omitempty"`
}

// TrialWriter streams a trial to disk. The file takes its real name only when
// it is whole, so a crash leaves nothing that could pass for a result.
type TrialWriter struct {
	path string
	file *os.File
	err  error // the first, which Finish reports
}

// NewTrialWriter opens a trial's file.
func NewTrialWriter(dir string, opening Opening) (*TrialWriter, error) {
	path := filepath.Join(dir, trialsDir, fmt.Sprintf("%s.%d.%d.jsonl", opening.Strategy, opening.Repeat, opening.Attempt))
	file, err := os.Create(path + ".partial")
	if err != nil {
		return nil, err
	}
	w := &TrialWriter{path: path, file: file}
	w.write(line{Opening: &opening})
	return w, nil
}

// Add appends the next bucket.
func (w *TrialWriter) Add(b Bucket) { w.write(line{Bucket: &b}) }

// Err is the first failure to write, after which the trial cannot be finished.
func (w *TrialWriter) Err() error { return w.err }

// Finish completes the file and reads the trial back from it.
func (w *TrialWriter) Finish(closing Closing) (*Trial, error) {
	w.write(line{Closing: &closing})
	if err := errors.Join(w.err, w.file.Close()); err != nil {
		return nil, err
	}
	if err := os.Rename(w.file.Name(), w.path); err != nil {
		return nil, err
	}
	return readTrial(os.DirFS(filepath.Dir(w.path)), filepath.Base(w.path), w.path)
}

// Discard removes a file that was not finished. After Finish it does nothing.
func (w *TrialWriter) Discard() {
	_ = w.file.Close()
	_ = os.Remove(w.file.Name())
}

func (w *TrialWriter) write(l line) {
	if w.err == nil {
		w.err = json.NewEncoder(w.file).Encode(l)
	}
}

// Open reads a run and its finished trials.
func Open(dir string) (*Run, error) { return OpenFS(os.DirFS(cmp.Or(dir, ".")), dir) }

// OpenFS is Open for a folder that may not be on disk. Dir names it in errors.
func OpenFS(files fs.FS, dir string) (*Run, error) {
	text, err := fs.ReadFile(files, runFile)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("%s is not the folder of a run: it has no %s", dir, runFile)
	} else if err != nil {
		return nil, err
	}
	run := &Run{}
	err = json.Unmarshal(text, run)
	switch {
	case run.Format > Format:
		return nil, fmt.Errorf("%s has format %d, and this release reads up to %d", dir, run.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", filepath.Join(dir, runFile), err)
	case run.Format < 1 || run.Repeats < 1 || run.Duration < BucketWidth || len(run.Strategies) == 0 || !run.windowsFit():
		return nil, fmt.Errorf("%s does not describe a run", filepath.Join(dir, runFile))
	}

	entries, err := fs.ReadDir(files, trialsDir)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", dir, err)
	}
	for _, entry := range entries {
		if !strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".gz"), ".jsonl") || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(dir, trialsDir, entry.Name())
		trial, err := readTrial(files, trialsDir+"/"+entry.Name(), path)
		if err != nil {
			return nil, err
		}
		if !run.fits(trial) {
			return nil, fmt.Errorf("%s is damaged: its buckets do not fit the run", path)
		}
		run.Trials = append(run.Trials, trial)
	}
	run.recoverMessages()
	return run, nil
}

func (r *Run) windowsFit() bool {
	return !slices.ContainsFunc(r.Windows, func(w Window) bool { return w.Start < 0 || w.Stop <= w.Start || w.Stop > r.Duration })
}

func (r *Run) fits(t *Trial) bool {
	end := cmp.Or(t.Stopped, r.Duration)
	cutsWindow := slices.ContainsFunc(r.Windows, func(w Window) bool { return w.Stop > end })
	return end >= BucketWidth && end <= r.Duration && !cutsWindow && len(t.Buckets) >= int(end/BucketWidth) &&
		!slices.ContainsFunc(t.Buckets, func(b Bucket) bool {
			return len(b.Streams) != len(r.Streams) || b.Writes != nil && len(b.Writes) != len(r.Streams)
		})
}

func (r *Run) buckets() int { return int(r.Duration / BucketWidth) }

func readTrial(files fs.FS, name, path string) (*Trial, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s is damaged: %w", path, err)
		}
	}
	trial := &Trial{}
	for decoder := json.NewDecoder(text); ; {
		var l line
		switch err := decoder.Decode(&l); {
		case errors.Is(err, io.EOF):
			return nil, fmt.Errorf("%s is damaged: it is cut short", path)
		case err != nil:
			return nil, fmt.Errorf("%s is damaged: %w", path, err)
		case l.Opening != nil:
			trial.Opening = *l.Opening
		case l.Bucket != nil:
			trial.Buckets = append(trial.Buckets, *l.Bucket)
		case l.Closing != nil:
			trial.Closing = *l.Closing
			return trial, nil
		}
	}
}
