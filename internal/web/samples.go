package web

import (
	"cmp"
	"io/fs"
	"net/http"
	"path"
	"strconv"

	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// This file serves samples of requests. They are sent as they are packed, so that a room of watchers costs a run nothing.

// sampled describes the trial whose requests were followed. With repeats, the charts may draw another.
type sampled struct {
	File  string `json:"file"`
	Marks []mark `json:"marks"`
	Flaw  string `json:"flaw"`
}

// sampleOf is nil for a run that has no sample.
func sampleOf(files fs.FS, run *record.Run, summary *record.Summary, position int, lang language.Language) *sampled {
	standing := summary.Strategies[position]
	if len(standing.Trials) == 0 {
		return nil
	}
	first := standing.Trials[0]
	file := journey.File(standing.Name, first.Trial.Attempt)
	if _, err := fs.Stat(files, file); err != nil {
		return nil
	}
	l := newLane(position, standing.Strategy)
	l.markTrial(first, summary.Messages, cmp.Or(first.Trial.Stopped, run.Duration))
	said := lanesIn(lang, []lane{l})[0]
	return &sampled{path.Base(file), said.Marks, said.Flaw}
}

func (w *Workbench) showSample(out http.ResponseWriter, r *http.Request) {
	var packed []byte
	if s, found := w.find(r.PathValue("id")); found {
		packed, _ = fs.ReadFile(s.files, "requests/"+r.PathValue("file")) // an fs.FS refuses a path that leads elsewhere
	}
	w.sendSample(out, r, packed)
}

// keptSlices of free play are for a watcher whose connection has stalled. The page keeps the older ones itself.
const keptSlices = 20

// keepSlice takes the next half second of free play.
func (s *session) keepSlice(sample journey.Sample) {
	packed, _ := sample.Packed() // it is only numbers and names, written to memory
	s.change(func(*sessionView) {
		s.board.packed[s.board.Slices%keptSlices] = packed
		s.board.Slices++
	})
}

func (w *Workbench) showSlice(out http.ResponseWriter, r *http.Request) {
	var packed []byte
	n, err := strconv.Atoi(r.PathValue("slice"))
	if s := w.latest(); s != nil && err == nil {
		s.change(func(*sessionView) {
			if b := s.board; b != nil && n >= max(0, b.Slices-keptSlices) && n < b.Slices {
				packed = b.packed[n%keptSlices]
			}
		})
	}
	w.sendSample(out, r, packed)
}

func (w *Workbench) sendSample(out http.ResponseWriter, r *http.Request, packed []byte) {
	if len(packed) == 0 {
		w.refuse(out, r, refusal{http.StatusNotFound, message.New("web.refusal.sample")})
		return
	}
	out.Header().Set("Content-Type", "application/json")
	out.Header().Set("Content-Encoding", "gzip")
	_, _ = out.Write(packed) // the reader has gone
}
