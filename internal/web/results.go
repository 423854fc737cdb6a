package web

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// result is a stored run, ready to be drawn or replayed.
type result struct {
	shelved
	Question  string   `json:"question"`
	Story     string   `json:"story"`
	Hardware  string   `json:"hardware"`
	Seconds   float64  `json:"seconds"`
	Repeats   int      `json:"repeats"`
	Scale     string   `json:"scale"`  // empty at full size
	Scaled    string   `json:"scaled"` // says that counts and rates are in production's units, if they are
	Layers    []string `json:"layers"`
	Valid     bool     `json:"valid"`
	Winners   []string `json:"winners"`
	Certainty string   `json:"certainty"`
	Sentence  string   `json:"verdict"`
	report.Verdict
	Tables  []report.Table `json:"tables"`
	Lanes   []lane         `json:"lanes"`
	Points  []point        `json:"points"`
	YAML    string         `json:"yaml"`
	Panels  []panel        `json:"panels"`
	Debrief *debrief       `json:"debrief"`
}

const maxPoints = 600 // of a lane

func (w *Workbench) showRun(r request) (result, error) {
	s, run, err := w.open(r.PathValue("id"))
	if err != nil {
		return result{}, err
	}
	summary := run.Summarize()
	lang := r.Language
	s.Title = authored(s.Title, lang)
	shown := result{
		shelved: s, Question: authored(run.Question, lang), Story: authored(run.Story, lang),
		Hardware: report.HardwareMessage(run.Environment).In(lang), Repeats: run.Repeats,
		Valid: summary.Valid, Winners: summary.Verdict.Winners, Certainty: summary.Verdict.Certainty,
		Sentence: summary.Messages.Find(summary.Verdict.Sentence).In(lang), Verdict: report.VerdictIn(summary, lang),
		Tables: report.Whole(run, summary).Tables(lang), Layers: []string{}, Points: []point{},
	}
	if run.Scale != nil {
		shown.Scale, shown.Scaled = run.Scale.Text, run.ScaleNote().In(lang)
	}
	charted := make([]drawn, len(summary.Strategies))
	for i, standing := range summary.Strategies {
		for _, used := range standing.Strategy.Layers {
			if builtIn := slices.ContainsFunc(strategies.Kinds(), func(k strategies.Kind) bool { return k.Name == used.Type }); builtIn && !slices.Contains(shown.Layers, used.Type) {
				shown.Layers = append(shown.Layers, used.Type)
			}
		}
		l := newLane(i, standing.Strategy)
		l.describe(standing.Strategy, run.Magnification())
		l.Sample = sampleOf(s.files, run, summary, i, lang)
		if trial, played := standing.Typical(); played {
			end := cmp.Or(trial.Trial.Stopped, run.Duration)
			shown.Seconds = max(shown.Seconds, end.Seconds())
			l.markTrial(trial, summary.Messages, end)
			charted[i] = drawn{standing.Strategy, trial.Trial, int((end/record.BucketWidth + maxPoints - 1) / maxPoints)}
			for _, p := range run.Series(standing.Strategy, trial.Trial, charted[i].bucketsPerPoint, false) {
				shown.Points = append(shown.Points, l.point(i, p.Start, p.Width, p.Metrics))
			}
		}
		shown.Lanes = append(shown.Lanes, l)
	}
	shown.Seconds = cmp.Or(shown.Seconds, run.Duration.Seconds())
	shown.Lanes = lanesIn(lang, shown.Lanes)
	shown.Panels = panelsOf(run, summary, charted, lang)
	shown.YAML, err = s.scenario()
	shown.Debrief = debriefOf(summary, shown.YAML, lang)
	return shown, err
}

func (l *lane) markTrial(trial record.TrialResult, glossary record.Glossary, end time.Duration) {
	for _, f := range trial.Faults {
		m := mark{At: f.At.Seconds()}
		if f.Strike == 0 {
			m.label = f.Called()
		}
		if f.Lasting {
			m.Until = cmp.Or(f.Undone, end).Seconds()
		}
		l.Marks = append(l.Marks, m)
	}
	for _, a := range trial.Actions {
		l.Marks = append(l.Marks, mark{At: a.At.Seconds(), label: glossary.Find(a.Label)})
	}
	l.markEarlyEnd(trial.Trial)
	if !trial.Valid {
		l.flaw = glossary.Find(trial.Flaws[0].Cause)
	}
}

// showReport waits for no run: drawing every chart takes a core for a second.
func (w *Workbench) showReport(out http.ResponseWriter, r *http.Request) {
	if w.isBusy() {
		http.Error(out, message.New("web.refusal.report").In(w.languageOf(r)), http.StatusConflict)
		return
	}
	var page []byte
	_, run, err := w.open(r.PathValue("id"))
	if err == nil {
		page, err = report.Whole(run, run.Summarize()).HTML(w.languageOf(r))
	}
	if err != nil {
		w.refuse(out, r, err)
		return
	}
	out.Header().Set("Content-Security-Policy", "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'")
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = out.Write(page) // the reader has gone
}

type comparison struct {
	Sentence string         `json:"sentence"`
	Tables   []report.Table `json:"tables"`
}

func (w *Workbench) compareRuns(r request) (comparison, error) {
	var summaries [2]*record.Summary
	var settings [2]*scenarios.Scenario
	for i, id := range []string{r.PathValue("id"), r.PathValue("other")} {
		s, run, err := w.open(id)
		if err != nil {
			return comparison{}, err
		}
		text, err := s.scenario()
		if err == nil {
			settings[i], err = scenarios.Parse(filepath.Join(s.dir, record.ScenarioFile), []byte(text))
		}
		if summaries[i] = run.Summarize(); err != nil {
			return comparison{}, err
		}
	}
	c := record.Compare(summaries[0], summaries[1], "A", "B", scenarios.Differences(settings[0], settings[1]))
	if len(c.Changes) == 0 {
		return comparison{}, refusal{http.StatusBadRequest, message.New("web.refusal.compare")}
	}
	return comparison{report.ComparisonSentence(c).In(r.Language), report.ComparisonTables(c, r.Language)}, nil
}
