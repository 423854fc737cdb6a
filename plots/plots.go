// Package plots draws the charts of a record. Each strategy gets a panel of its
// own, on axes that all share, so that no line hides another.
//
// The names meant for use are [Charts] for a run and [SearchCharts] for a search,
// then [Chart.SVG] or [Chart.PNG].
package plots

import (
	"bytes"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// Chart is a figure that can be drawn in either format.
type Chart struct {
	Name    string // for its files
	Title   string
	Caption string // how to read it

	frame frame
	voice voice
	draw  func(body draw.Canvas)
}

func newChart(name string, f frame, drawBody func(draw.Canvas)) Chart {
	return Chart{Name: name, frame: f, draw: drawBody}.spoken(voice{})
}

func (c Chart) spoken(v voice) Chart {
	c.voice, c.Title, c.Caption = v, c.frame.titleIn(v), v.say(c.frame.caption)
	return c
}

// In returns the chart with each of its English lines passed through a translator. It can draw Chinese.
func (c Chart) In(say func(english string) string) Chart { return c.spoken(voice{translate: say}) }

// Localized returns the chart in a language.
func (c Chart) Localized(lang language.Language) Chart { return c.spoken(voice{lang: lang}) }

// Titled returns the chart with another title, which is drawn as it is in every language.
// An empty one changes nothing.
func (c Chart) Titled(text string) Chart {
	if text != "" {
		c.Title, c.frame.ownTitle = text, text
	}
	return c
}

// Options adjusts the charts of a run. The zero value changes nothing.
type Options struct {
	// Title replaces that of the summary chart. It is plain text.
	Title string
	// Order is the names of all the run's strategies, in the order that gives their colours.
	// It keeps the colours of a summary that has only some of them.
	Order []string
}

// Charts returns every chart of a run. The last is named "summary", and shows the finding on one slide.
func Charts(run *record.Run, summary *record.Summary) []Chart { return Options{}.Charts(run, summary) }

// Charts is like the function [Charts], with the options applied.
func (o Options) Charts(run *record.Run, summary *record.Summary) []Chart {
	run, summary = upToLongest(run, summary), summary.Magnified()
	s := subject{run, summary, rowsOf(run, summary, o.Order)}
	rows := s.rows
	usual := []view{
		databaseView(run, rows), latencyView(rows, true), outcomesView(rows), hitRatioView(rows), memoryView(rows),
	}
	views := slices.Concat(
		anomaliesViews(rows), stalenessViews(rows), cacheWritesViews(rows), usual,
		appViews(rows), poolViews(rows), writeLatencyViews(run, rows), keyLoadsViews(rows), nodeViews(rows),
	)
	charts := []Chart{s.comparison()}
	for _, v := range views {
		charts = append(charts, s.overTime(v))
	}
	return append(charts, s.slide().Titled(o.Title))
}

// subject is the run that is drawn.
type subject struct {
	run     *record.Run
	summary *record.Summary
	rows    []row
}

// text gives the message behind a text of the record.
func (s subject) text(english string) message.Message { return s.summary.Messages.Find(english) }

// PNG draws the chart 1,600 pixels wide.
func (c Chart) PNG() ([]byte, error) {
	canvas := vgimg.NewWith(vgimg.UseWH(width, c.frame.height(c.voice)), vgimg.UseDPI(160))
	c.paint(canvas)
	var out bytes.Buffer
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(&out)
	return out.Bytes(), err
}

func (c Chart) paint(canvas vg.CanvasSizer) {
	whole := draw.New(voiced{canvas, c.voice})
	fillRect(whole, whole.Rectangle, paper)
	c.draw(c.frame.draw(draw.Crop(whole, margin, -margin, margin, -margin)))
}
