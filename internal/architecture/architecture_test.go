// Package architecture holds the table of packages in docs/reference/architecture.md to the source and to the linter's rules.
package architecture

import (
	"flag"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the depguard rules in .golangci.yml from the table")

const (
	module     = "github.com/cachelab/cachelab/"
	pageFile   = "docs/reference/architecture.md"
	linterFile = ".golangci.yml"

	tableHead  = "| Package | Job | Imports, of ours |\n|---|---|---|\n"
	rulesStart = "        # From the table in docs/reference/architecture.md, by: go test ./internal/architecture -update\n"
	rulesEnd   = "        # End of the table's rules.\n"
)

// row is one package, and those of ours that it imports.
type row struct {
	name       string
	imports    []string
	importsAny bool
}

func TestTheTableListsEveryPackageAndItsImports(t *testing.T) {
	t.Chdir("../..")
	actual := importsByPackage(t)
	for _, row := range table(t) {
		imports, exists := actual[row.name]
		delete(actual, row.name)
		if !exists {
			t.Errorf("%s has a row for %s, which is not a package or has a row already", pageFile, row.name)
		} else if !row.importsAny && !slices.Equal(row.imports, imports) {
			t.Errorf("%s imports %s\nbut its row in %s says %s", row.name, cell(imports), pageFile, cell(row.imports))
		}
	}
	for name, imports := range actual {
		t.Errorf("%s lacks the row: | `%s` | its job | %s |", pageFile, name, cell(imports))
	}
}

func TestTheLintersRulesAreTheTable(t *testing.T) {
	t.Chdir("../..")
	before, rest, started := strings.Cut(read(t, linterFile), rulesStart)
	got, after, ended := strings.Cut(rest, rulesEnd)
	if !started || !ended {
		t.Fatalf("%s lacks the lines:\n%s%s", linterFile, rulesStart, rulesEnd)
	}
	want := depguardRules(table(t))
	if *update {
		if err := os.WriteFile(linterFile, []byte(before+rulesStart+want+rulesEnd+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if got != want {
		t.Errorf("%s differs from the table in %s; run: go test ./internal/architecture -update", linterFile, pageFile)
	}
}

// depguardRules denies each package the whole module, then allows what its row lists. A $ makes a match exact.
func depguardRules(rows []row) string {
	var rules strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&rules, "        "+format+"\n", args...) }
	for _, row := range rows {
		if row.importsAny {
			continue
		}
		line("%s:", row.name)
		line(`  files: ["${base-path}/%s/*.go", "!$test"]`, row.name)
		line("  list-mode: lax")
		line("  deny: [{pkg: %s, desc: see %s}]", module, pageFile)
		if len(row.imports) > 0 {
			line("  allow:")
		}
		for _, name := range row.imports {
			line("    - %s%s$", module, name)
		}
	}
	return rules.String()
}

var (
	tableRow = regexp.MustCompile("^\\| `([^`]+)` \\|.*\\|([^|]*)\\|$")
	quoted   = regexp.MustCompile("`([^`]+)`")
)

func table(t *testing.T) (rows []row) {
	_, text, found := strings.Cut(read(t, pageFile), tableHead)
	if !found {
		t.Fatalf("%s has no table that begins:\n%s", pageFile, tableHead)
	}
	text, _, _ = strings.Cut(text, "\n\n")
	for line := range strings.SplitSeq(text, "\n") {
		cells := tableRow.FindStringSubmatch(line)
		if cells == nil {
			t.Fatalf("%s: a row must name one package, in backticks: %s", pageFile, line)
		}
		row := row{name: cells[1], importsAny: strings.TrimSpace(cells[2]) == "any"}
		for _, name := range quoted.FindAllStringSubmatch(cells[2], -1) {
			row.imports = append(row.imports, name[1])
		}
		slices.Sort(row.imports)
		rows = append(rows, row)
	}
	return rows
}

// importsByPackage gives what each package's non-test files import of this module, sorted.
func importsByPackage(t *testing.T) map[string][]string {
	packages := map[string][]string{}
	err := fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		// The scoreboard is a module of its own, which uses the lab only through its command line.
		if entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".") || name == "scoreboard") {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports := packages[path.Dir(name)]
		for _, spec := range file.Imports {
			if ours, ok := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), module); ok {
				imports = append(imports, ours)
			}
		}
		slices.Sort(imports)
		packages[path.Dir(name)] = slices.Compact(imports)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return packages
}

func cell(imports []string) string {
	if len(imports) == 0 {
		return ""
	}
	return "`" + strings.Join(imports, "`, `") + "`"
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
