package web

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/plots"
)

var (
	// prose is three plain words in a row, or two that are the whole text. Names and expect lines have neither.
	prose = regexp.MustCompile(`(^|[ >])[A-Za-z]+ [a-z]+ [a-z]+[ ,.<]|(^|>)[A-Za-z]+ [a-z]+($|<)`)
	style = regexp.MustCompile(`(?s)<head>.*</head>|src="[^"]*"`)
)

// The recordings are real records, with the sentences that real runs put together.
func TestReportsOfTheRecordingsAreAllInChinese(t *testing.T) {
	labtest.In(t, labtest.Browser)
	b := serve(t)
	for _, s := range b.shelf() {
		_, run, err := b.open(s.ID)
		if err != nil {
			t.Fatal(err)
		}
		summary := run.Summarize()
		page, err := report.HTML(run, summary, language.Chinese)
		if err != nil {
			t.Fatal(err)
		}
		said := strings.Split(style.ReplaceAllString(string(page), ""), "\n")
		for _, chart := range plots.Charts(run, summary) {
			_, _ = chart.In(func(english string) string { said = append(said, language.Chinese.Say(english)); return english }).SVG()
		}
		for _, text := range said {
			if prose.MatchString(text) {
				t.Errorf("%s: %s", s.Scenario, text)
			}
		}
	}
}
