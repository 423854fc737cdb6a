package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/record"
)

// Terminal prints results for a person.
type Terminal struct {
	Out      io.Writer
	Color    bool
	Language language.Language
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

func (t Terminal) say(style, english string) { t.println(style, t.Language.Say(english)) }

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
	t.say(bold, heading(run.Scenario, run.Title))
	if changed := changes(run.Overrides); changed != "" {
		t.say("", changed)
	}
	for _, table := range headlines(run, summary) {
		t.println("", "")
		t.table(table)
	}
	t.println("", "")
	for _, caution := range cautions(run, summary) {
		t.say("", caution)
	}
	for _, s := range summary.Strategies {
		for _, trial := range s.Trials {
			if !trial.Valid {
				t.say(red, fmt.Sprintf("Invalid trial of %s, seed %d: %s.", s.Name, trial.Seed, flawText(trial.Flaws)))
			}
		}
	}
	for _, e := range summary.Expect {
		if e.Status == record.Missed {
			t.say(red, fmt.Sprintf("Missed: %s   (%s)", e.Line, e.Detail))
		}
	}
}

// Verdict prints the sentence, the count of expect lines, and where the report is.
func (t Terminal) Verdict(summary *record.Summary, page string) {
	t.println(bold, summary.Scenario+": "+t.Language.Say(summary.Verdict.Sentence))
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
		t.say(style, "Expect lines: "+strings.Join(counts, ", "))
	}
	t.say("", "Report: "+page)
}

func (t Terminal) table(table table) {
	table = translateTables(t.Language, []Table{table})[0]
	rows := append([][]string{table.Header}, table.Rows...)
	widths := make([]int, len(table.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], columnsOf(cell))
		}
	}
	for r, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			padding := strings.Repeat(" ", widths[i]-columnsOf(cell))
			if cells[i] = padding + cell; i < table.Words {
				cells[i] = cell + padding
			}
		}
		style := ""
		if r == 0 {
			style = bold
		}
		t.println(style, strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}

// columnsOf counts a Chinese character as two.
func columnsOf(text string) (columns int) {
	for _, r := range text {
		if columns++; slices.Contains([]width.Kind{width.EastAsianWide, width.EastAsianFullwidth}, width.LookupRune(r).Kind()) {
			columns++
		}
	}
	return columns
}
