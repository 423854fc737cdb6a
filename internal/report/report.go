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

	"github.com/cachelab/cachelab/plots"
	"github.com/cachelab/cachelab/record"
)

// Page is the file to open in a run's folder.
const Page = "report.html"

// Write makes, or makes again, every file that follows from the record.
func Write(dir string, run *record.Run, summary *record.Summary) error {
	save := func(name string, render func() ([]byte, error)) error {
		content, err := render()
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), content, 0o644)
	}
	err := errors.Join(
		save("summary.json", func() ([]byte, error) { return JSON(summary) }),
		save("series.csv", func() ([]byte, error) { return series(run, summary) }),
		save("nodes.csv", func() ([]byte, error) { return nodeSeries(run, summary) }),
		os.MkdirAll(filepath.Join(dir, "charts"), 0o755),
	)
	if err != nil {
		return err
	}

	doc := newDocument(run, summary)
	var drawing errgroup.Group
	drawing.SetLimit(2) // each holds a whole image in memory
	for _, chart := range plots.Charts(run, summary) {
		svg, err := chart.SVG()
		doc.Figures = append(doc.Figures, figure{chart, svg})
		drawing.Go(func() error {
			path := filepath.Join("charts", chart.Name)
			return errors.Join(save(path+".svg", func() ([]byte, error) { return svg, err }), save(path+".png", chart.PNG))
		})
	}
	return errors.Join(drawing.Wait(), save("report.md", doc.markdown), save(Page, doc.html))
}

// JSON is the text of summary.json.
func JSON(summary *record.Summary) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(summary)
	return out.Bytes(), err
}
