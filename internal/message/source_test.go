package message_test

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

	"github.com/cachelab/cachelab/internal/language"
)

const moduleRoot = "../.."

// sources lists the module's files with an extension, but for tests.
func sources(t *testing.T, extension string) (paths []string) {
	err := filepath.WalkDir(moduleRoot, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == moduleRoot {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && (strings.HasPrefix(name, ".") || slices.Contains([]string{"testdata", "results"}, name)) {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, extension) && !strings.HasSuffix(name, "_test.go") {
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d %s files: %v", len(paths), extension, err)
	}
	return paths
}

func inspectGo(t *testing.T, visit func(node ast.Node, where token.Position)) {
	files := token.NewFileSet()
	for _, path := range sources(t, ".go") {
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if node != nil {
				visit(node, files.Position(node.Pos()))
			}
			return true
		})
	}
}

func stringOf(node ast.Node) (text string, isString bool) {
	literal, isLiteral := node.(*ast.BasicLit)
	if !isLiteral || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

func makesMessage(call *ast.CallExpr) bool {
	function, qualified := call.Fun.(*ast.SelectorExpr)
	if !qualified {
		return false
	}
	from, isName := function.X.(*ast.Ident)
	return isName && from.Name == "message" && slices.Contains([]string{"New", "NewError"}, function.Sel.Name)
}

func TestEveryCallGivesTheValuesOfItsMessage(t *testing.T) {
	english := readCatalog(t, language.English)
	var checked int
	inspectGo(t, func(node ast.Node, where token.Position) {
		call, isCall := node.(*ast.CallExpr)
		if !isCall || !makesMessage(call) {
			return
		}
		id, isLiteral := stringOf(call.Args[0])
		if !isLiteral {
			return
		}
		e, found := english[id]
		if !found {
			t.Errorf("%s: the catalog lacks %s", where, id)
		}
		if !found || call.Ellipsis.IsValid() {
			return
		}
		var given []string
		for pair := range slices.Chunk(call.Args[1:], 2) {
			name, _ := stringOf(pair[0])
			given = append(given, name)
		}
		slices.Sort(given)
		if len(call.Args)%2 == 0 || !slices.Equal(given, e.values()) {
			t.Errorf("%s: %s needs the values %q, and is given %q", where, id, e.values(), given)
		}
		checked++
	})
	if checked < 150 {
		t.Errorf("found only %d calls, so the search has lost some of the source", checked)
	}
}

// An id is in use if the source has it whole, or has a beginning such as "metric." to which a name is added.
func TestEveryIDIsUsed(t *testing.T) {
	quoted := map[string]bool{}
	inspectGo(t, func(node ast.Node, _ token.Position) {
		if text, isString := stringOf(node); isString {
			quoted[text] = true
		}
	})
	for _, path := range sources(t, ".tmpl") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, found := range regexp.MustCompile(`"([a-z_]+\.[\w.]+)"`).FindAllSubmatch(text, -1) {
			quoted[string(found[1])] = true
		}
	}
	released, err := os.ReadFile("../released/wordings.txt") // which old runs still need
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range regexp.MustCompile(`(?m)^([\w.]+) = `).FindAllSubmatch(released, -1) {
		quoted[string(found[1])] = true
	}
	for id, e := range readCatalog(t, language.English) {
		used := quoted[id] || strings.HasPrefix(id, "series.") && quoted[strings.TrimSuffix(id, ".last")]
		for end := strings.LastIndex(id, ".") + 1; end < len(id) && !used; end++ {
			used = quoted[id[:end]] && strings.ContainsAny(id[end-1:end], "._")
		}
		if !used {
			t.Errorf("%s: nothing uses %s", e.file, id)
		}
	}
}
