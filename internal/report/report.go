// Package report turns a record into what people read: the terminal's table,
// and the files of a run's folder.
package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/plots"
	"github.com/cachelab/cachelab/record"
)

// Page is the file to open in a run's folder.
const Page = "report.html"

// folder is where a report goes.
type folder string

func (dir folder) save(name string, render func() ([]byte, error)) error {
	content, err := render()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(string(dir), name), content, 0o644)
}

// Write makes, or makes again, every file that follows from the record.
func Write(dir string, run *record.Run, summary *record.Summary, lang language.Language) error {
	out := folder(dir)
	err := errors.Join(
		out.save("summary.json", func() ([]byte, error) { return JSON(summary) }),
		out.save("series.csv", func() ([]byte, error) { return series(run, summary) }),
		out.save("nodes.csv", func() ([]byte, error) { return nodeSeries(run, summary) }),
	)
	if err != nil {
		return err
	}
	return out.saveDocument(newDocument(run, summary), plots.Charts(run, summary), lang)
}

func (dir folder) saveDocument(doc *document, charts []plots.Chart, lang language.Language) error {
	doc.translate(lang)
	if err := os.MkdirAll(filepath.Join(string(dir), "charts"), 0o755); err != nil {
		return err
	}
	var drawing errgroup.Group
	drawing.SetLimit(2) // each holds a whole image in memory
	for _, chart := range charts {
		chart = chart.In(lang.Say)
		svg, err := chart.SVG()
		doc.Figures = append(doc.Figures, figure{chart, svg})
		drawing.Go(func() error {
			path := filepath.Join("charts", chart.Name)
			return errors.Join(dir.save(path+".svg", func() ([]byte, error) { return svg, err }), dir.save(path+".png", chart.PNG))
		})
	}
	return errors.Join(drawing.Wait(), dir.save("report.md", doc.markdown), dir.save(Page, doc.html))
}

// JSON is the text of summary.json, and of whatever else --json prints.
func JSON[T any](summary T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(summary)
	return out.Bytes(), err
}
