package report

import (
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/plots"
	"github.com/cachelab/cachelab/record"
)

// These give the workbench what the files hold, without writing any.

// Table is one of a report's, as plain text.
type Table = table

// Tables are those that a report begins with.
func Tables(run *record.Run, summary *record.Summary, lang language.Language) []Table {
	return translateTables(lang, newDocument(run, summary).Results)
}

// ComparisonTables are the settings that differ, and the figures.
func ComparisonTables(c *record.Comparison, lang language.Language) []Table {
	return translateTables(lang, comparisonTables(c))
}

// HTML is report.html.
func HTML(run *record.Run, summary *record.Summary, lang language.Language) ([]byte, error) {
	doc := newDocument(run, summary)
	doc.translate(lang)
	for _, chart := range plots.Charts(run, summary) {
		chart = chart.In(lang.Say)
		svg, err := chart.SVG()
		if doc.Figures = append(doc.Figures, figure{chart, svg}); err != nil {
			return nil, err
		}
	}
	return doc.html()
}
