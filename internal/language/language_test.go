package language

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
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

// The whole module is searched, so that code which moves to a new package is still read.
const moduleRoot = "../.."

// What is said only in English: errors, the command line, the output of import and JUnit, and what servers are told.
// The workbench's page has a catalog of its own.
var (
	englishPaths = []string{
		"cachetest", "cmd", "examples", "scenarios", "workloads",
		"internal/capture", "internal/docker", "internal/labtest", "internal/servers", "internal/web",
		"internal/report/import.go", "internal/report/junit.go",
	}
	errorMakers = []string{"Errorf", "New", "require", "MustCompile"}
)

// englishPhrases lists the pieces of errors that are put together outside a call to one of errorMakers.
const englishPhrases = "testdata/english.txt"

// fewestPhrases is a little under the count of translated phrases, so that a search which loses a package fails.
const fewestPhrases = 740

func TestEveryPhraseInTheSourceIsInTheCatalog(t *testing.T) {
	var known strings.Builder
	for _, pair := range pairsIn(files) {
		known.WriteString(pair[0] + "\n")
	}
	listed, err := os.ReadFile(englishPhrases)
	if err != nil {
		t.Fatal(err)
	}
	english := strings.Split(string(listed), "\n")
	joints := regexp.MustCompile(`^(and|with|for) | (and|with|for)$`)

	translated := 0
	for _, path := range translatedSources(t) {
		for _, phrase := range phrasesIn(t, path) {
			if strings.Contains(known.String(), joints.ReplaceAllString(phrase, "")) {
				translated++
			} else if !slices.Contains(english, phrase) {
				t.Errorf("%s: %q has no translation; if it is part of an error, list it in %s", path, phrase, englishPhrases)
			}
		}
	}
	if translated < fewestPhrases {
		t.Errorf("found %d translated phrases in the source, want at least %d", translated, fewestPhrases)
	}
}

// translatedSources lists the module's non-test Go files, but for englishPaths.
func translatedSources(t *testing.T) (paths []string) {
	err := fs.WalkDir(os.DirFS(moduleRoot), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name := entry.Name()
		skipped := slices.Contains(englishPaths, path) || name == "testdata" || strings.HasPrefix(name, ".")
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if !skipped && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d source files under %s: %v", len(paths), moduleRoot, err)
	}
	return paths
}

var (
	formatVerb = regexp.MustCompile(`%[-+.\d]*[a-z]|%%`)
	runOfWords = regexp.MustCompile(`[A-Za-z']{2,}( [A-Za-z']+)+`)
)

// phrasesIn returns the runs of words in a file's strings, since sentences are put together from pieces.
func phrasesIn(t *testing.T, path string) (phrases []string) {
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(moduleRoot, path), nil, 0)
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
				phrases = append(phrases, runOfWords.FindAllString(formatVerb.ReplaceAllString(text, "|"), -1)...)
			}
		}
		return true
	})
	return phrases
}
