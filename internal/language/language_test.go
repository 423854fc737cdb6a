package language

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/image/font/sfnt"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/hanzi"
	"github.com/cachelab/cachelab/scenarios"
)

func TestVerdictsAreTranslatedWhole(t *testing.T) {
	for english, want := range map[string]string{
		"jitter wins, with 100% success against 28.1% and peak database demand of 20/s against 2,070/s (104× lower) for naive; its price is " +
			"<0.1% of requests stale, by up to 450 ms; and a replication slot, a relay and consumers to run (one trial per strategy, so the noise is unknown).": "" +
			"jitter 胜出：与 naive 相比，成功率 100% 对 28.1%，数据库需求峰值每秒 20 次对 2,070 次（降至 1/104）。" +
			"代价：<0.1% 的请求读到旧值（最多滞后 450 毫秒）；要运维复制槽、转发程序和消费者（每种策略只试验一次，波动范围未知）。",
		"Varying rate: naive recovers up to 800–900 requests/s; bulkhead recovers at both 400 and 4000 requests/s, so any edge is outside that range (one trial at each point).": "" +
			"改变 rate：naive 能恢复的上限在 800–900 次请求/秒；bulkhead 能恢复（400 和 4000 次请求/秒 两端都是如此），临界点即使存在也在此范围之外（每个点试验一次）。",
		"A title of the user's own, and 3 failed": "A title of the user's own, and 3 failed",
	} {
		if got := Chinese.Say(english); got != want || English.Say(english) != english {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	if long := strings.Repeat("a, b and c: ", 5000); Chinese.Say(long) != long {
		t.Error("a long text of the user's was changed")
	}
}

func TestEveryLessonIsTranslated(t *testing.T) {
	for _, name := range scenarios.Lessons() {
		s, _ := scenarios.Load(name)
		for _, text := range []string{s.Title, s.Story} {
			if Chinese.Say(text) == text {
				t.Errorf("%s: %q", name, text)
			}
		}
	}
}

func TestEveryFaultsLabelIsTranslated(t *testing.T) {
	for _, kind := range faults.Kinds() {
		for _, target := range kind.Targets {
			if label := kind.Name + " " + target; Chinese.Say(label) == label {
				t.Errorf("zh/evidence.txt lacks %q", label)
			}
		}
	}
}

func TestEachPairIsWholeAndCanBeDrawn(t *testing.T) {
	font, err := sfnt.Parse(hanzi.Font)
	if err != nil {
		t.Fatal(err)
	}
	for _, pair := range pairsIn(files) {
		if strings.ContainsFunc(pair[0], func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			t.Fatalf("a line is missing before %q", pair[0])
		}
		for _, ref := range reference.FindAllString(pair[1], -1) {
			if n, _ := strconv.Atoi(strings.Trim(ref, "{}")); n < 1 || n > len(blank.FindAllString(pair[0], -1)) {
				t.Errorf("%q has no blank %d", pair[0], n)
			}
		}
		for _, r := range pair[1] {
			if glyph, _ := font.GlyphIndex(nil, r); glyph == 0 {
				t.Errorf("the font of the charts lacks %c", r)
			}
		}
	}
}

// These are where the words of reports and charts are written.
var speakers = []string{
	"plots/*.go", "internal/report/*.go", "internal/theory/theory.go", "faults/*.go", "actions/*.go", "strategies/catalog.go", "harness/describe*.go",
	"record/sentence.go", "record/validity.go", "record/expectations.go", "record/edge.go", "record/search_summary.go", "record/compare.go", "record/trial.go",
}

// What is said only in English: errors, and the output of import and JUnit.
var (
	englishFiles = []string{"import.go", "junit.go"}
	errorMakers  = []string{"Errorf", "New", "require", "MustCompile"}
)

func TestEveryPhraseInTheSourceIsInTheCatalog(t *testing.T) {
	var known strings.Builder
	for _, pair := range pairsIn(files) {
		known.WriteString(pair[0] + "\n")
	}
	// Sentences are put together from pieces, so it is their runs of words that are looked for.
	verbs, phrases := regexp.MustCompile(`%[-+.\d]*[a-z]|%%`), regexp.MustCompile(`[A-Za-z']{2,}( [A-Za-z']+)+`)
	joints := regexp.MustCompile(`^(and|with|for) | (and|with|for)$`)
	for _, pattern := range speakers {
		paths, _ := filepath.Glob("../../" + pattern)
		for _, path := range paths {
			if strings.HasSuffix(path, "_test.go") || slices.Contains(englishFiles, filepath.Base(path)) {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.CallExpr:
					name, _ := node.Fun.(*ast.Ident)
					if selector, ok := node.Fun.(*ast.SelectorExpr); ok {
						name = selector.Sel
					}
					return name == nil || !slices.Contains(errorMakers, name.Name)
				case *ast.BasicLit:
					if text, err := strconv.Unquote(node.Value); err == nil && node.Value[0] == '"' {
						for _, phrase := range phrases.FindAllString(verbs.ReplaceAllString(text, "|"), -1) {
							if !strings.Contains(known.String(), joints.ReplaceAllString(phrase, "")) {
								t.Errorf("%s: %q has no translation", path, phrase)
							}
						}
					}
				}
				return true
			})
		}
	}
}
