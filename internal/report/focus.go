package report

import (
	"slices"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/record"
)

// Figures is one metric of every strategy, in the units that people are shown.
type Figures struct {
	Path   string          `json:"path"`
	Title  string          `json:"title"`
	Values []record.Number `json:"values"`
	Texts  []string        `json:"texts"`
}

// FocusIn gives the figures that a run is about, and any loss of data that they would hide.
func FocusIn(run *record.Run, summary *record.Summary, lang language.Language) (all []Figures) {
	shown := summary.Magnified()
	for _, path := range overviewMetrics(summary) {
		if !slices.Contains(summary.Focus, path) && path != "lost_writes" && path != "lost_cache_writes" {
			continue
		}
		column := metricColumn(run, path)
		figures := Figures{Path: path, Title: column.title.In(lang)}
		for _, s := range shown.Strategies {
			figures.Values = append(figures.Values, s.Figure(path))
			figures.Texts = append(figures.Texts, column.cell(s).In(lang))
		}
		all = append(all, figures)
	}
	return all
}

// OverviewIn is the small table of a report's first screen.
func OverviewIn(run *record.Run, summary *record.Summary, lang language.Language) Table {
	return overview(run, summary).in(lang)
}

// SLOIn states an SLO in a sentence, or nothing if it asks for nothing.
func SLOIn(slo record.SLO, lang language.Language) string { return sloText(slo).In(lang) }
