package web

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// The phases of a session.
const (
	starting = "starting"
	running  = "running"
	finished = "finished"
	stopped  = "stopped"
	failed   = "failed"
)

// session is a lesson or a free play, as far as it has got. It lives here and not
// in the page, so that a reload, or a second browser, joins it.
type session struct {
	stop context.CancelFunc
	over chan struct{}

	mu    sync.Mutex
	view  sessionView
	first int // points that have been forgotten
	board *board
}

type sessionView struct {
	ID         string  `json:"id"` // empty if nothing has been played
	Lesson     string  `json:"lesson"`
	Phase      string  `json:"phase"`
	Notice     string  `json:"notice"`
	Scaled     string  `json:"scaled"` // says that rates are in production's units, if they are
	Error      string  `json:"error"`
	Prediction string  `json:"prediction"`
	Seconds    float64 `json:"seconds"`
	Playing    int     `json:"playing"` // the lane
	Run        string  `json:"run"`     // its id, once it has a record
	Lanes      []lane  `json:"lanes"`
	// Points are those after the one that was asked for, and Next is what to ask for then.
	Points []point    `json:"points"`
	Next   int        `json:"next"`
	Board  *boardView `json:"board"` // in free play

	notice, scaled message.Message // from which Notice and Scaled are made for each reader
}

func (s *session) change(edit func(*sessionView)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(&s.view)
}

var errBusy = refusal{http.StatusConflict, message.New("web.refusal.busy")}

func (w *Workbench) isBusy() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.busy()
}

// busy needs w.mu.
func (w *Workbench) busy() bool {
	if w.session == nil {
		return false
	}
	select {
	case <-w.session.over:
		return false
	default:
		return true
	}
}

// begin plays a session in the background, unless one is going.
func (w *Workbench) begin(view sessionView, play func(context.Context, *session) error) (done, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.busy() || w.serving.Err() != nil {
		return done{}, errBusy
	}
	view.ID, view.Phase = rand.Text(), starting
	ctx, stop := context.WithCancel(w.serving)
	s := &session{stop: stop, over: make(chan struct{}), view: view}
	w.session = s
	w.playing.Go(func() {
		defer stop()
		err := play(ctx, s)
		s.change(func(v *sessionView) {
			switch close(s.over); {
			case ctx.Err() != nil && (err == nil || errors.Is(err, context.Canceled)):
				v.Phase = stopped
			case err != nil:
				v.Phase, v.Error = failed, err.Error()
				if errors.Is(err, record.ErrUnwritable) {
					v.Error += "; start cachelab serve with --results and a folder that can"
				}
			default:
				v.Phase = finished
			}
		})
	})
	return done{}, nil
}

func (s *session) notice(text string) {
	s.change(func(v *sessionView) { v.notice = message.Literal(text) })
}

func (w *Workbench) latest() *session {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.session
}

// stop returns once the servers are gone, so that another run can start.
func (w *Workbench) stop(r request) (done, error) {
	if s := w.latest(); s != nil {
		s.stop()
		select {
		case <-s.over:
		case <-r.Context().Done():
		}
	}
	return done{}, nil
}

// watch only copies what the trial has already worked out, so that a room of watchers costs it next to nothing.
func (w *Workbench) watch(r request) (sessionView, error) {
	s := w.latest()
	if s == nil {
		return sessionView{}, nil
	}
	s.mu.Lock()
	view := s.view
	seen, _ := strconv.Atoi(r.URL.Query().Get("after"))
	if r.URL.Query().Get("id") != view.ID {
		seen = 0
	}
	view.Next = s.first + len(view.Points)
	view.Points, view.Lanes = slices.Clone(view.Points[min(max(0, seen-s.first), len(view.Points)):]), slices.Clone(view.Lanes)
	for i := range view.Lanes {
		view.Lanes[i].Marks = slices.Clone(view.Lanes[i].Marks)
	}
	if s.board != nil {
		view.Board = s.board.snapshot()
	}
	s.mu.Unlock()
	view.Lanes, view.Notice = lanesIn(r.Language, view.Lanes), view.notice.In(r.Language)
	view.Scaled = view.scaled.In(r.Language)
	return view, nil
}
