package scenarios

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

func page(t *testing.T, name string) string {
	text, err := os.ReadFile("../docs/reference/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestDocsNameEveryKeyAndMetric(t *testing.T) {
	s, stream := defaultScenario(), defaultStream()
	sections := []any{s, s.Redis, s.Database, s.App, s.Cache, s.SLO, stream, stream.Keys, CacheWriter{}, Strategy{}}
	var words, layerWords []string
	var layers []any
	for _, kind := range strategies.Kinds() {
		layerWords, layers = append(layerWords, kind.Name), append(layers, kind.New())
	}
	faultWords, faultSections := []string{}, []any{faults.Fault{}}
	for _, kind := range faults.Kinds() {
		faultWords, faultSections = append(faultWords, kind.Name), append(faultSections, kind.New())
	}
	for setting := range redisSettings {
		words = append(words, setting)
	}
	keys := func(sections []any) []string {
		return names(fieldsOf(sections...), func(f field) string { return f.key })
	}

	for name, words := range map[string][]string{
		"scenarios.md": append(words, keys(sections)...), "faults.md": append(faultWords, keys(faultSections)...), "records.md": record.MetricNames(),
		"layers.md": append(layerWords, keys(layers)...),
	} {
		for _, word := range words {
			if !regexp.MustCompile("`" + word + "[`:]").MatchString(page(t, name)) {
				t.Errorf("%s does not mention %s", name, word)
			}
		}
	}
}

// suggestions finds the values of --set on a line.
func suggestions(line string) (sets []string) {
	for _, match := range regexp.MustCompile(`--set (?:'([^']+)'|(\S+))`).FindAllStringSubmatch(line, -1) {
		sets = append(sets, match[1]+match[2])
	}
	return sets
}

func TestTheChangesThatALessonSuggestsLoad(t *testing.T) {
	for _, name := range Lessons() {
		text, _ := Source(name)
		for line := range strings.Lines(string(text)) {
			if sets := suggestions(line); len(sets) > 0 {
				mustParse(t, string(text), sets...)
			}
		}
	}
}
