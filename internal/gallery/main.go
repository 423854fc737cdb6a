// Command gallery writes the manual's page of lessons, in both languages and with its charts, from the
// course's notes and the records in results/reference. Run it at the root of the repository.
package main

import (
	"fmt"
	"log"
	"os"
	"path"
	"slices"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/plots"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

const referenceDir = "results/reference"

var pageFiles = map[language.Language]string{language.English: "docs/lessons.md", language.Chinese: "docs/lessons.zh-CN.md"}

func chartFile(lesson string, lang language.Language) string {
	if lang == language.Chinese {
		return path.Join(referenceDir, lesson, "headline.zh-CN.png")
	}
	return path.Join(referenceDir, lesson, "headline.png")
}

// reference is the stored run of a lesson.
type reference struct {
	run     *record.Run
	summary *record.Summary
}

func openAll() (map[string]reference, error) {
	all := map[string]reference{}
	for _, lesson := range scenarios.Lessons() {
		run, err := record.Open(path.Join(referenceDir, lesson))
		if err != nil {
			return nil, fmt.Errorf("%w; run: make reference NAME=%s", err, lesson)
		}
		summary := run.Summarize()
		if !summary.Valid || summary.Missed() {
			return nil, fmt.Errorf("the record of %s is inconclusive, or misses an expect line; run: make reference NAME=%[1]s", lesson)
		}
		all[lesson] = reference{run, summary}
	}
	return all, nil
}

func (r reference) chart(lang language.Language) ([]byte, error) {
	charts := plots.Charts(r.run, r.summary)
	i := slices.IndexFunc(charts, func(c plots.Chart) bool { return c.Name == "summary" })
	return charts[i].Localized(lang).PNG()
}

func write() error {
	all, err := openAll()
	if err != nil {
		return err
	}
	for lang, file := range pageFiles {
		for lesson, r := range all {
			if err := save(chartFile(lesson, lang), func() ([]byte, error) { return r.chart(lang) }); err != nil {
				return err
			}
		}
		if err := save(file, func() ([]byte, error) { return page(all, lang) }); err != nil {
			return err
		}
	}
	return nil
}

func save(file string, render func() ([]byte, error)) error {
	content, err := render()
	if err != nil {
		return err
	}
	return os.WriteFile(file, content, 0o644)
}

func main() {
	log.SetFlags(0)
	if err := write(); err != nil {
		log.Fatal(err)
	}
}
