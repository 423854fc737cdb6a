package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cachelab/cachelab/record"
)

// Terminal prints results for a person.
type Terminal struct {
	Out   io.Writer
	Color bool
}

// ANSI styles.
const (
	bold  = "1"
	red   = "31"
	green = "32"
)

func (t Terminal) println(style, line string) {
	if line = printable(line); t.Color && style != "" {
		line = "\x1b[" + style + "m" + line + "\x1b[0m"
	}
	fmt.Fprintln(t.Out, line)
}

// printable keeps a scenario's text from moving the cursor or breaking a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Results prints a run's tables, and whatever went wrong.
func (t Terminal) Results(run *record.Run, summary *record.Summary) {
	t.println("", "")
	t.println(bold, heading(run.Scenario, run.Title))
	if changed := changes(run.Overrides); changed != "" {
		t.println("", changed)
	}
	for _, table := range headlines(run, summary) {
		t.println("", "")
		t.table(table)
	}
	t.println("", "")
	for _, caution := range cautions(run, summary) {
		t.println("", caution)
	}
	for _, s := range summary.Strategies {
		for _, trial := range s.Trials {
			if !trial.Valid {
				t.println(red, fmt.Sprintf("Invalid trial of %s, seed %d: %s.", s.Name, trial.Seed, flawText(trial.Flaws)))
			}
		}
	}
	for _, e := range summary.Expect {
		if e.Status == record.Missed {
			t.println(red, fmt.Sprintf("Missed: %s   (%s)", e.Line, e.Detail))
		}
	}
}

// Verdict prints the sentence, the count of expect lines, and where the report is.
func (t Terminal) Verdict(summary *record.Summary, page string) {
	t.println(bold, summary.Scenario+": "+summary.Verdict.Sentence)
	var counts []string
	for _, status := range []string{record.Held, record.Missed, record.Inconclusive, record.Skipped} {
		having := slices.DeleteFunc(slices.Clone(summary.Expect), func(e record.Expectation) bool { return e.Status != status })
		if len(having) > 0 {
			counts = append(counts, fmt.Sprint(len(having), " ", status))
		}
	}
	if style := green; len(counts) > 0 {
		if summary.Missed() || !summary.Valid {
			style = red
		}
		t.println(style, "Expect lines: "+strings.Join(counts, ", "))
	}
	t.println("", "Report: "+page)
}

func (t Terminal) table(table table) {
	rows := append([][]string{table.Header}, table.Rows...)
	widths := make([]int, len(table.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for r, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = fmt.Sprintf("%*s", widths[i], cell); i < table.Words {
				cells[i] = fmt.Sprintf("%-*s", widths[i], cell)
			}
		}
		style := ""
		if r == 0 {
			style = bold
		}
		t.println(style, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}
