package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/plots"
	"github.com/cachelab/cachelab/record"
)

// WriteSearch makes, or makes again, every file that follows from a search's points.
func WriteSearch(dir string, search *record.Search, summary *record.SearchSummary, lang language.Language) error {
	out := folder(dir)
	err := errors.Join(
		out.save("summary.json", func() ([]byte, error) { return JSON(summary) }),
		out.save("points.csv", func() ([]byte, error) { return pointSheet(summary) }),
	)
	if err != nil {
		return err
	}
	doc := &document{
		Heading: heading(search.Scenario, search.Title), Changes: changes(search.Overrides), Verdict: summary.Sentence, Valid: summary.Valid,
		Byline: fmt.Sprintf("A %s, from seed %d", search.Kind, search.Seed), Story: caveats(search, summary),
		Details: withRows(points(search, summary, true), environments(summary)), strategies: search.Strategies,
	}
	return out.saveDocument(doc, plots.SearchCharts(search, summary), lang)
}

// Search prints a search's points, and what they come to.
func (t Terminal) Search(search *record.Search, summary *record.SearchSummary, page string) {
	t.println("", "")
	t.say(bold, heading(search.Scenario, search.Title))
	if changed := changes(search.Overrides); changed != "" {
		t.say("", changed)
	}
	for _, table := range withRows(points(search, summary, false)) {
		t.println("", "")
		t.table(table)
	}
	t.println("", "")
	for _, caveat := range caveats(search, summary) {
		t.say("", caveat)
	}
	t.println(bold, search.Scenario+": "+t.Language.Say(summary.Sentence))
	t.say("", "Report: "+page)
}

// Brief says in a line how a point went.
func Brief(search *record.Search, readings []record.Reading) string {
	var each []string
	for _, r := range readings {
		ending := ending(r)
		if r.Valid && search.Goal == record.GoalSLO {
			ending = "SLO " + sloCell(r.MeetsSLO)
		}
		each = append(each, r.Strategy+" "+ending)
	}
	return strings.Join(each, "; ")
}

func ending(r record.Reading) string {
	text := cmp.Or(string(r.Metrics.Recovery), human.NotKnown)
	if !r.Valid {
		return "invalid"
	} else if r.Metrics.Recovery == record.Recovered {
		text += " in " + human.Number(r.Metrics.RecoverySeconds) + " s"
	}
	if survivors := r.Survivors(); survivors > 0 && survivors < len(r.Recoveries) {
		text += fmt.Sprintf(" (%d of %d recovered)", survivors, len(r.Recoveries))
	}
	return text
}

// caveats are what a reader must know before trusting the sentence.
func caveats(search *record.Search, summary *record.SearchSummary) (all []string) {
	for _, axis := range search.Axes {
		if len(axis.Unreached) > 0 && search.Kind == record.KindSweep {
			all = append(all, fmt.Sprintf("%s changes nothing for %s, so any difference along it is chance.", axis.Path, strings.Join(axis.Unreached, ", ")))
		}
	}
	if i := slices.IndexFunc(summary.Points, func(r record.Reading) bool { return !r.Valid }); i >= 0 {
		r := summary.Points[i]
		all = append(all, fmt.Sprintf("An invalid point says nothing of the cache. For %s in %s, %s.", r.Strategy, r.Folder, r.Flaws[0]))
	}
	if slices.ContainsFunc(summary.Points, func(r record.Reading) bool { return r.Valid && r.Metrics.Recovery == record.Recovering }) && search.Goal != record.GoalSLO {
		all = append(all, "A point that is still recovering counts as not recovered. A longer run, with --set duration, may see it through.")
	}
	if len(summary.Environments) > 1 {
		all = append(all, "The points come from different machines or versions, which the report lists.")
	}
	if search.Scale != "" && len(search.Probes) > 0 {
		all = append(all, "The varied settings are at full size, and counts are the lab's; each point's own report has both. "+distortions)
	}
	rounded := map[string]bool{}
	for _, probe := range search.Probes {
		for _, s := range cmp.Or(probe.Scale, &record.Scale{}).Settings {
			if s.Rounded {
				rounded[fmt.Sprintf("%s from %s to %s", s.Path, s.Written, s.Run)] = true
			}
		}
	}
	if len(rounded) > 0 {
		all = append(all, "Scaling rounded these by over 5%: "+strings.Join(slices.Sorted(maps.Keys(rounded)), "; ")+".")
	}
	return all
}

// ordered groups the readings by strategy, and puts those of a limit in the order of their values.
func ordered(search *record.Search, summary *record.SearchSummary) []record.Reading {
	return slices.SortedStableFunc(slices.Values(summary.Points), func(a, b record.Reading) int {
		byStrategy := cmp.Compare(slices.Index(search.Strategies, a.Strategy), slices.Index(search.Strategies, b.Strategy))
		if search.Kind == record.KindSweep {
			return byStrategy
		}
		return cmp.Or(byStrategy, cmp.Compare(a.Values[0].Number, b.Values[0].Number))
	})
}

func points(search *record.Search, summary *record.SearchSummary, withFolders bool) table {
	t := table{
		Title: "Points", Words: 1 + len(search.Axes), Header: []string{"strategy"},
		Note: "Each point is an ordinary run: cachelab report FOLDER draws its charts over time.",
	}
	for _, axis := range search.Axes {
		t.Header = append(t.Header, axis.Path)
	}
	type column struct {
		title string
		cell  func(record.Reading) string
	}
	columns := []column{
		{"success", func(r record.Reading) string { return human.Percent(r.Metrics.SuccessRatio) }},
		{"stale", func(r record.Reading) string { return human.Number(r.Metrics.Stale) }},
		{"wrong", func(r record.Reading) string { return human.Number(r.Metrics.Wrong) }},
		{"lost writes", func(r record.Reading) string { return human.Number(r.Metrics.LostWrites) }},
		{"shed", func(r record.Reading) string { return human.Number(r.Metrics.Shed) }},
		{"hit ratio", func(r record.Reading) string { return human.Percent(r.Metrics.HitRatio) }},
		{"peak ×capacity", func(r record.Reading) string { return human.Number(r.Metrics.DBPeakLoad) }},
		{"p99 ms", func(r record.Reading) string { return human.Number(r.Metrics.P99Millis) }},
		{"recovery", ending},
		{"SLO", func(r record.Reading) string { return sloCell(r.MeetsSLO) }},
	}
	if withFolders {
		columns = append(columns, column{"folder", func(r record.Reading) string { return r.Folder }})
	}
	columns = slices.DeleteFunc(columns, func(c column) bool {
		return !slices.ContainsFunc(summary.Points, func(r record.Reading) bool { return c.cell(r) != "0" && c.cell(r) != human.NotKnown })
	})
	for _, c := range columns {
		t.Header = append(t.Header, c.title)
	}
	for _, r := range ordered(search, summary) {
		row := []string{r.Strategy}
		for _, v := range r.Values {
			row = append(row, v.Text)
		}
		for _, c := range columns {
			row = append(row, c.cell(r))
		}
		t.add(row...)
	}
	return t
}

func environments(summary *record.SearchSummary) table {
	t := table{
		Title: "Where it ran", Words: 2, Header: []string{"versions", "hardware"},
		Note: "Ratios transfer to other machines, and rates do not: a query's cost here is time holding a connection, not CPU.",
	}
	for _, env := range summary.Environments {
		t.add(versions(env), Hardware(env))
	}
	return t
}

func pointSheet(summary *record.SearchSummary) ([]byte, error) {
	header := []string{"strategy"}
	for _, axis := range summary.Axes {
		header = append(header, inert(axis.Path))
	}
	rows := [][]string{slices.Concat(header, []string{"folder", "valid", "meets_slo"}, record.MetricNames())}
	for _, r := range summary.Points {
		row := []string{r.Strategy}
		for _, v := range r.Values {
			row = append(row, inert(v.Text))
		}
		if row = append(row, r.Folder, fmt.Sprint(r.Valid), ""); r.MeetsSLO != nil {
			row[len(row)-1] = fmt.Sprint(*r.MeetsSLO)
		}
		for _, name := range record.MetricNames() {
			row = append(row, r.Metrics.Text(name))
		}
		rows = append(rows, row)
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes(), err
}

// inert keeps a spreadsheet from taking a user's text for a formula.
func inert(text string) string {
	if strings.IndexAny(text, "=+-@\t\r") == 0 {
		return "'" + text
	}
	return text
}
