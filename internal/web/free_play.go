package web

import (
	"context"
	_ "embed"
	"errors"
	"net/http"
	"runtime"
	"slices"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

//go:embed free_play.yaml
var freePlayText []byte

const (
	freePlayWindow = 30 * time.Second
	rateRoom       = 2 // the slider goes to so many times the first rate
)

// board is the state of free play. The session's lock guards it.
type board struct {
	boardView
	live     *harness.Live
	scenario *scenarios.Scenario
	recent   []record.Bucket
	buckets  int
	packed   [keptSlices][]byte // the latest slices of the sample, each at its number modulo the size
}

type boardView struct {
	Now         float64       `json:"now"`
	Rate        float64       `json:"rate"`
	MaxRate     float64       `json:"max_rate"`
	Instances   int           `json:"instances"`
	Connections int           `json:"connections"`
	Running     int64         `json:"running"`
	Waiting     int64         `json:"waiting"`
	Nodes       []nodeView    `json:"nodes"`
	Layers      []layerSwitch `json:"layers"`
	Slices      int           `json:"slices"` // of sampled requests, so far
}

type nodeView struct {
	Name   string `json:"name"`
	Role   string `json:"role"`
	Keys   int64  `json:"keys"`
	Struck string `json:"struck"` // the type of the fault that is on it
}

type layerSwitch struct {
	Type string `json:"type"`
	On   bool   `json:"on"`
}

func (b *board) snapshot() *boardView {
	view := b.boardView
	view.Nodes, view.Layers = slices.Clone(view.Nodes), slices.Clone(view.Layers)
	return &view
}

func (w *Workbench) startFreePlay(request) (done, error) {
	lanes, err := plannedLanes(w.freePlay)
	if err != nil {
		return done{}, err
	}
	return w.begin(sessionView{Seconds: freePlayWindow.Seconds(), Lanes: lanes}, w.playFreely)
}

func (w *Workbench) playFreely(ctx context.Context, s *session) error {
	variant, err := w.freePlay.For(0)
	if err != nil {
		return err
	}
	chosen, _, err := harness.ChooseRuntime(ctx, w.freePlay, w.Runtime)
	if err != nil {
		return err
	}
	lab, err := harness.OpenLab(ctx, harness.Options{Runtime: chosen, Notice: s.notice})
	if err != nil {
		return err
	}
	err = lab.Play(journey.Watched(ctx, s.keepSlice), w.freePlay, func(live *harness.Live) { s.setBoard(live, variant) }, s.observe)
	if ctx.Err() != nil {
		err = nil // being stopped is how it ends, and what matters then is whether the servers went
	}
	return errors.Join(err, lab.Close())
}

func (s *session) setBoard(live *harness.Live, variant *scenarios.Scenario) {
	rate := variant.Workload().PeakRate()
	b := &board{live: live, scenario: variant, boardView: boardView{
		Rate: rate, MaxRate: rateRoom * rate, Instances: variant.App.Instances, Connections: variant.Database.Connections,
	}}
	for _, name := range live.Nodes() {
		b.Nodes = append(b.Nodes, nodeView{Name: name, Role: record.Silent})
	}
	for _, l := range variant.Strategies[0].Use {
		b.Layers = append(b.Layers, layerSwitch{Type: layerOf(l).Type})
	}
	s.change(func(v *sessionView) { s.board, v.Phase, v.notice = b, running, message.Message{} })
}

func (s *session) observe(bucket record.Bucket) {
	s.change(func(v *sessionView) {
		b, l := s.board, &v.Lanes[0]
		at := time.Duration(b.buckets) * record.BucketWidth
		v.Points = append(v.Points, l.point(0, at, record.BucketWidth, l.strategy.Glance(bucket)))
		if b.buckets++; len(v.Points) > int(freePlayWindow/record.BucketWidth) {
			v.Points, s.first = v.Points[1:], s.first+1
		}
		l.Marks = slices.DeleteFunc(l.Marks, func(m mark) bool { return max(m.At, m.Until) < (at - freePlayWindow).Seconds() })

		b.Now = b.live.Now().Seconds()
		b.Running, b.Waiting = b.live.Pool()
		for i, sample := range bucket.Nodes {
			if b.Nodes[i].Role = record.Silent; sample != nil {
				b.Nodes[i].Role, b.Nodes[i].Keys = sample.Role, sample.Keys
			}
		}
		// The lab checks itself here too, over the last three seconds.
		if b.recent = append(b.recent[max(0, len(b.recent)-29):], bucket); b.buckets%10 == 0 {
			recent := record.Trial{Opening: record.Opening{Cores: runtime.GOMAXPROCS(0)}, Buckets: b.recent}
			l.noteFlaw(&recent)
		}
	})
}

// action is a button, the slider or a switch.
type action struct {
	Type  string  `json:"type"`
	Node  string  `json:"node"`
	Rate  float64 `json:"rate"`
	Layer string  `json:"layer"`
	On    bool    `json:"on"`
}

// buttons are all the faults that the page can ask for. Each ends by itself.
var buttons = map[string]faults.Fault{
	"kill":    {Target: faults.Master, For: 6 * time.Second, Action: &faults.Kill{}},
	"pause":   {Target: faults.Master, For: 4 * time.Second, Action: &faults.Pause{}},
	"flush":   {Target: faults.Redis, Action: &faults.Flush{}},
	"expire":  {Target: faults.Redis, Action: &faults.Delete{Hottest: 1}},
	"latency": {Target: faults.Redis, For: 4 * time.Second, Action: &faults.Latency{Delay: 150 * time.Millisecond}},
}

func (w *Workbench) act(r request) (_ done, err error) {
	var a action
	if err := r.decode(&a); err != nil {
		return done{}, err
	}
	err = refusal{http.StatusConflict, message.New("web.refusal.not_playing")}
	if s := w.latest(); s != nil {
		s.change(func(v *sessionView) {
			if s.board != nil && v.Phase == running {
				err = s.apply(a)
			}
		})
	}
	return done{}, err
}

// apply needs s.mu.
func (s *session) apply(a action) error {
	b, l := s.board, &s.view.Lanes[0]
	m := mark{At: b.live.Now().Seconds()}
	fault, isFault := buttons[a.Type]
	switch {
	case a.Type == "rate" && a.Rate >= 1 && a.Rate <= b.MaxRate:
		for _, stream := range b.scenario.Traffic {
			if err := b.live.SetRate(stream.Name, a.Rate*stream.PeakRate()/b.scenario.Workload().PeakRate()); err != nil {
				return err
			}
		}
		b.Rate = a.Rate
		return nil
	case a.Type == "layer" && b.live.Switch(a.Layer, a.On) == nil:
		b.Layers[slices.IndexFunc(b.Layers, func(l layerSwitch) bool { return l.Type == a.Layer })].On = a.On
		m.label = message.New("web.mark.off", "layer", a.Layer)
		if a.On {
			m.label = message.New("web.mark.on", "layer", a.Layer)
		}
	case isFault && (fault.Target == faults.Master) == (a.Node != ""):
		if err := s.strike(fault, a.Node); err != nil {
			return err
		}
		m.Until, m.label = m.At+fault.For.Seconds(), record.Fault{Type: fault.Kind().Name, Target: fault.Target}.Called()
		if a.Node != "" {
			m.label = message.New("web.mark."+a.Type, "node", a.Node)
		}
	default:
		return refusal{http.StatusBadRequest, message.New("web.refusal.action")}
	}
	l.Marks = append(l.Marks[max(0, len(l.Marks)-50):], m)
	return nil
}

func (s *session) strike(fault faults.Fault, node string) error {
	b := s.board
	i := slices.IndexFunc(b.Nodes, func(n nodeView) bool { return n.Name == node })
	if i >= 0 && b.Nodes[i].Struck != "" {
		return refusal{http.StatusConflict, message.New("web.refusal.node_down")}
	}
	err := b.live.Strike(fault, node, func(happened record.Fault) {
		var notice message.Message
		if happened.Failure != "" {
			notice = message.New("web.no_effect", "why", b.live.Messages().Find(happened.Failure))
		}
		s.change(func(v *sessionView) {
			v.notice = notice
			if i >= 0 {
				b.Nodes[i].Struck = ""
			}
		})
	})
	if err == nil && i >= 0 {
		b.Nodes[i].Struck = fault.Kind().Name
	}
	return err
}
