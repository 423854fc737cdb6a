package report

import (
	"slices"

	"github.com/cachelab/cachelab/internal/language"
)

func (d *document) translate(lang language.Language) {
	d.Language = lang
	for _, text := range []*string{&d.Heading, &d.Byline, &d.Changes, &d.Status, &d.Verdict} {
		*text = lang.Say(*text)
	}
	d.Story, d.Results, d.Details = sayAll(lang, d.Story), translateTables(lang, d.Results), translateTables(lang, d.Details)
	for i, g := range d.Timelines {
		d.Timelines[i] = group{lang.Say(g.Title), translateTables(lang, g.Tables)}
	}
}

func translateTables(lang language.Language, tables []table) (translated []table) {
	for _, t := range tables {
		// A strategy may be called "stale" or "keys", and stays so.
		names := slices.IndexFunc(t.Header, func(title string) bool { return title == "strategy" })
		said := table{Title: lang.Say(t.Title), Note: lang.Say(t.Note), Header: sayAll(lang, t.Header), Words: t.Words}
		for _, row := range t.Rows {
			cells := sayAll(lang, row)
			for i, title := range t.Header {
				if i == names && row[i] == bareName(row[i]) || slices.Contains([]string{"stream", "window", "metric", "command"}, title) {
					cells[i] = row[i]
				}
			}
			said.add(cells...)
		}
		translated = append(translated, said)
	}
	return translated
}

func sayAll(lang language.Language, texts []string) []string {
	said := make([]string, len(texts))
	for i, text := range texts {
		said[i] = lang.Say(text)
	}
	return said
}
