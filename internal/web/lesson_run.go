package web

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/internal/servers"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

func (w *Workbench) startLesson(r request) (done, error) {
	var e edit
	if err := r.decode(&e); err != nil {
		return done{}, err
	}
	s, err := w.scenarioOf(e)
	if err != nil {
		return done{}, err
	}
	lanes, err := plannedLanes(s)
	if err != nil {
		return done{}, err
	} else if e.Prediction != "" && !slices.ContainsFunc(lanes, func(l lane) bool { return l.Name == e.Prediction }) {
		return done{}, refusal{http.StatusBadRequest, message.New("web.refusal.prediction")}
	}
	view := sessionView{Lesson: s.Name, Prediction: e.Prediction, Seconds: s.Duration.Seconds(), Lanes: lanes}
	return w.begin(view, func(ctx context.Context, session *session) error { return w.playLesson(ctx, session, s, r.Language) })
}

// plannedLanes marks the faults where they are due. The finished run marks them where they fell.
func plannedLanes(s *scenarios.Scenario) (lanes []lane, _ error) {
	for i, strategy := range s.Strategies {
		variant, err := s.For(i)
		if err != nil {
			return nil, err
		}
		l := newLane(i, record.Strategy{
			Name: strategy.Name, Label: strategy.Label, Control: strategy.Control,
			Capacity: variant.Database.Capacity(), Timeout: variant.App.Timeout, Expiry: variant.Expiry(),
		})
		for _, f := range variant.Faults {
			due := record.Fault{Name: f.Name, Caption: f.Label, Type: f.Kind().Name, Target: f.Target, Every: f.Every}
			m := mark{At: f.At.Seconds(), label: due.Called()}
			if f.For > 0 {
				m.Until = (f.At + f.For).Seconds()
			}
			l.Marks = append(l.Marks, m)
		}
		for _, action := range variant.Strategies[i].Actions {
			l.Marks = append(l.Marks, mark{At: action.At.Seconds(), label: action.Called()})
		}
		lanes = append(lanes, l)
	}
	return lanes, nil
}

func (w *Workbench) playLesson(ctx context.Context, session *session, s *scenarios.Scenario, lang language.Language) error {
	dir := filepath.Join(w.Results, s.Name, time.Now().Format("2006-01-02T15-04-05.000"))
	var played time.Duration
	run, err := harness.Run(ctx, s, harness.Options{Dir: dir, Runtime: w.Runtime, Notice: session.notice, Progress: func(now harness.Progress) {
		session.change(func(v *sessionView) {
			v.Playing = slices.IndexFunc(v.Lanes, func(l lane) bool { return l.Name == now.Strategy })
			switch l := &v.Lanes[v.Playing]; {
			case now.Ended != nil:
				l.noteFlaw(now.Ended)
			case now.Bucket == nil:
				played, v.scaled = 0, now.Run.ScaleNote()
				l.describe(now.Run.Strategies[v.Playing], now.Run.Magnification())
			case played < s.Duration:
				v.Phase, v.notice, l.flaw = running, message.Message{}, message.Message{}
				v.Points = append(v.Points, l.point(v.Playing, played, record.BucketWidth, l.strategy.Glance(*now.Bucket)))
				played += record.BucketWidth
			}
		})
	}})
	if ctx.Err() != nil {
		err = servers.LeftBehind(err)
	}
	if run == nil {
		return err
	}
	writing := report.Write(dir, run, run.Summarize(), lang)
	session.change(func(v *sessionView) { v.Run = idOf(dir) })
	return errors.Join(err, writing)
}
