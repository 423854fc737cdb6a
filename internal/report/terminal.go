package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
)

// Terminal prints results for a person.
type Terminal struct {
	Out      io.Writer
	Color    bool
	Language language.Language
	// Explained, if not nil, remembers the lines of legend that were printed, so that several runs print each once.
	Explained map[string]bool
}

// ANSI styles.
const (
	bold  = "1"
	faint = "2"
	red   = "31"
	green = "32"
)

func (t Terminal) println(style, line string) {
	line = printable(line)
	if t.Color && style != "" {
		line = "\x1b[" + style + "m" + line + "\x1b[0m"
	}
	fmt.Fprintln(t.Out, line)
}

func (t Terminal) blank() { t.println("", "") }

// say prints one line, however long, so that it can be found with grep.
func (t Terminal) say(style string, m message.Message) {
	if !m.IsZero() {
		t.println(style, m.In(t.Language))
	}
}

// paragraph wraps a text. Its later lines are indented as far as its bullet.
func (t Terminal) paragraph(style, bullet, text string) {
	for _, line := range wrap(printable(text), lineWidth-columnsOf(bullet)) {
		t.println(style, bullet+line)
		bullet = strings.Repeat(" ", columnsOf(bullet))
	}
}

// Results prints a run's tables, and whatever went wrong.
func (t Terminal) Results(v View) {
	t.blank()
	t.println(bold, cmp.Or(v.choice.Title, heading(v.run.Scenario, v.run.Title).In(t.Language)))
	t.say("", message.Authored(v.run.Question))
	for _, notice := range v.notices() {
		t.say("", notice)
	}
	for i, table := range headlines(v.run, v.summary) {
		t.blank()
		t.table(table)
		if i == 0 {
			t.paragraph("", "", labels(v.summary).In(t.Language))
		} else { // the first has said it of them all
			table.legend = keep(table.legend, func(m message.Message) bool { return m.String() != v.run.ScaleNote().String() })
		}
		t.legend(table, sloText(v.run.SLO), v.run.ScaleNote(), asRunNote(v.run))
	}
	t.blank()
	for _, caution := range append(cautions(v.run, v.summary), unrequired(v.wholeSummary)...) {
		t.say("", caution)
	}
	t.mishaps(v.wholeSummary)
}

// labels ties the table's names to the words that the verdict uses.
func labels(summary *record.Summary) message.Message {
	var each []message.Message
	for _, s := range summary.Strategies {
		if s.Strategy.Label != "" {
			each = append(each, message.New("report.label", "name", s.Name, "label", s.Strategy.Called()))
		}
	}
	return message.Clauses(each...)
}

// legend states the SLO and the scale every time, and explains a column only once.
func (t Terminal) legend(table table, always ...message.Message) {
	for _, line := range allIn(t.Language, table.legend) {
		if slices.Contains(allIn(t.Language, always), line) {
			t.paragraph("", "", line)
		} else if !t.Explained[line] {
			t.paragraph(faint, "", line)
		}
		if t.Explained != nil {
			t.Explained[line] = true
		}
	}
}

// mishaps prints what sets the exit code.
func (t Terminal) mishaps(summary *record.Summary) {
	for _, s := range summary.Strategies {
		for _, trial := range s.Trials {
			if !trial.Valid {
				flaws := flawText(summary.Messages, trial.Flaws...)
				t.say(red, message.New("report.invalid_trial", "strategy", s.Name, "seed", trial.Seed, "flaws", flaws))
			}
		}
	}
	find := summary.Messages.Find
	for _, e := range withStatus(summary, record.Missed) {
		t.say(red, message.New("report.missed", "line", find(e.Line), "detail", find(e.Detail)))
	}
}

// Verdict prints the headline, the findings and the assumptions.
func (t Terminal) Verdict(v View) {
	verdict := VerdictIn(v.summary, t.Language)
	t.Headline(v)
	for _, finding := range verdict.Findings {
		t.paragraph("", "  - ", finding)
	}
	t.paragraph("", "", verdict.HowCertain)
	if len(verdict.Assumptions) > 0 {
		t.say("", message.New("report.assumptions.lead_in"))
	}
	for _, assumption := range verdict.Assumptions {
		t.paragraph("", "  - ", assumption)
	}
}

// Headline prints the finding in one line.
func (t Terminal) Headline(v View) {
	headline := v.summary.Messages.Find(v.summary.Verdict.Headline)
	t.say(bold, message.New("report.heading", "scenario", v.run.Scenario, "title", headline))
}

// Closing prints the count of expect lines, and where the report is.
func (t Terminal) Closing(v View, page string) {
	summary := v.wholeSummary
	var counts []message.Message
	for _, status := range []string{record.Held, record.Missed, record.Inconclusive, record.Skipped} {
		if n := len(withStatus(summary, status)); n > 0 {
			counts = append(counts, message.New("report.expect_count", "n", n, "status", message.New("report.expect."+status)))
		}
	}
	style := green
	if summary.Missed() || !summary.Valid {
		style = red
	}
	if len(counts) > 0 {
		t.say(style, message.New("report.expect_counts", "counts", message.Commas(counts...)))
	}
	t.say("", message.New("report.page", "path", page))
}

func (t Terminal) table(table table) {
	said := table.in(t.Language)
	widths := make([]int, len(said.Header))
	for _, row := range append([][]string{said.Header}, said.Rows...) {
		for i, cell := range row {
			widths[i] = max(widths[i], columnsOf(cell))
		}
	}
	t.println(bold, aligned(said.Header, widths, said.Words))
	for i, row := range said.Rows {
		style := ""
		if said.Styles[i].Winner {
			style = green
		}
		t.println(style, aligned(row, widths, said.Words))
	}
}

// aligned puts words to the left of their columns, and figures to the right.
func aligned(row []string, widths []int, words int) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		padding := strings.Repeat(" ", widths[i]-columnsOf(cell))
		if i < words {
			cells[i] = cell + padding
		} else {
			cells[i] = padding + cell
		}
	}
	return strings.TrimRight(strings.Join(cells, "  "), " ")
}
