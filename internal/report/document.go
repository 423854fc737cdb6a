package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	htmltemplate "html/template"
	"regexp"
	"slices"
	"strings"
	texttemplate "text/template"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/plots"
	"github.com/cachelab/cachelab/record"
)

// document is the content of report.md and report.html.
type document struct {
	Language        language.Language
	Heading, Byline string
	Story           []string // paragraphs
	Changes         string
	Status, Verdict string
	Valid           bool
	Results         []table // before the charts
	Figures         []figure
	Timelines       []group // after them
	Details         []table

	strategies []string // in the order of their colours
}

type figure struct {
	plots.Chart
	svg []byte
}

// DataURL keeps the page whole in one file.
func (f figure) DataURL() htmltemplate.URL {
	return htmltemplate.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(f.svg))
}

func heading(scenario, title string) string { return strings.TrimSuffix(scenario+": "+title, ": ") }

func changes(overrides []string) string {
	if len(overrides) == 0 {
		return ""
	}
	return "Changed, so its title and story may no longer fit: " + strings.Join(overrides, ", ")
}

func withRows(tables ...table) []table {
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.Rows) == 0 })
}

func newDocument(run *record.Run, summary *record.Summary) *document {
	var streams, windows []string
	if len(run.Streams) > 1 {
		streams = run.Streams
	}
	for _, w := range run.Windows {
		windows = append(windows, w.Name)
	}
	var strategies []string
	for _, s := range run.Strategies {
		strategies = append(strategies, s.Name)
	}
	return &document{
		Heading: heading(run.Scenario, run.Title), Changes: changes(run.Overrides), Status: buildStatus(summary), Verdict: summary.Verdict.Sentence, Valid: summary.Valid, strategies: strategies,
		Byline:  fmt.Sprintf("%s, %v a trial, seed %d", run.Started.Format("2006-01-02 15:04 -07:00"), run.Duration, run.Seed),
		Story:   slices.DeleteFunc(strings.Split(run.Story, "\n"), func(p string) bool { return strings.TrimSpace(p) == "" }),
		Results: withRows(append(headlines(run, summary), expectations(summary))...), Timelines: anomalies(summary),
		Details: withRows(
			parts("By stream", "stream", streams, summary, func(s record.Standing) map[string]record.Metrics { return s.Traffic }),
			parts("By window", "window", windows, summary, func(s record.Standing) map[string]record.Metrics { return s.Windows }),
			cacheWritesByWindow(windows, summary), timeline(summary), nodes(summary), slowLog(summary), checks(summary), contenders(run), scaledSettings(run), settings(run),
		),
	}
}

var (
	//go:embed report.html.tmpl
	htmlSource string
	//go:embed report.md.tmpl
	markdownSource string
)

func (d *document) html() ([]byte, error) {
	page := htmltemplate.Must(htmltemplate.New("").Funcs(htmltemplate.FuncMap{"color": d.colorOf}).Parse(htmlSource))
	var out bytes.Buffer
	err := page.Execute(&out, d)
	return out.Bytes(), err
}

// bareName is a strategy's, without the mark of a control in any language.
func bareName(cell string) string { return controlSuffix.ReplaceAllString(cell, "") }

var controlSuffix = regexp.MustCompile(`( \(|（).*`)

// colorOf is a strategy's colour for a cell that holds its name, and otherwise empty.
func (d *document) colorOf(cell string) string {
	i := slices.Index(d.strategies, bareName(cell))
	if i < 0 {
		return ""
	}
	c := plots.Color(i)
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}

func (d *document) markdown() ([]byte, error) {
	page := texttemplate.Must(texttemplate.New("").Funcs(texttemplate.FuncMap{"text": markdownText}).Parse(markdownSource))
	var out bytes.Buffer
	err := page.Execute(&out, d)
	return out.Bytes(), err
}

// markup matches what could start a link, a tag, emphasis, a cell or a block.
// An underscore inside a word is none of these.
var markup = regexp.MustCompile("[\\\\`*\\[\\]|~#$]|\\b_+|_+\\b|^[-+=]")

var tags = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func markdownText(text string) string {
	return markup.ReplaceAllStringFunc(tags.Replace(strings.TrimSpace(printable(text))), func(marks string) string {
		return `\` + strings.Join(strings.Split(marks, ""), `\`)
	})
}
