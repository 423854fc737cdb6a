package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path"
	"strings"
)

// test is a test function that is not quick, or that may have a Docker half.
type test struct {
	dir, name string
	tier      string // empty if it declares none
}

// tree is what a scan finds.
type tree struct {
	tests   []test
	modules []string // nested ones, which go test ./... does not enter
}

// scan reads the tests' declarations. It fails on anything that would leave a test in no tier.
func scan(root fs.FS) (found tree, err error) {
	var mistakes []error
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && ignored(name):
			return fs.SkipDir
		case entry.IsDir():
			if _, err := fs.Stat(root, path.Join(name, "go.mod")); err == nil {
				found.modules = append(found.modules, name)
				return fs.SkipDir
			}
		case strings.HasSuffix(name, "_test.go"):
			tests, err := scanFile(root, name)
			found.tests = append(found.tests, tests...)
			mistakes = append(mistakes, err)
		}
		return nil
	})
	return found, errors.Join(err, errors.Join(mistakes...))
}

// ignored is true of the folders that go itself ignores, and of those that hold output.
func ignored(dir string) bool {
	base := path.Base(dir)
	hidden := strings.HasPrefix(base, ".") || strings.HasPrefix(base, "_")
	return hidden || base == "testdata" || dir == "bin" || dir == "dist" || dir == "results"
}

func scanFile(root fs.FS, name string) (tests []test, err error) {
	source, err := fs.ReadFile(root, name)
	if err != nil {
		return nil, err
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}

	declarations := map[ast.Node]bool{}
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok || function.Recv != nil || !strings.HasPrefix(function.Name.Name, "Test") {
			continue
		}
		t := test{dir: path.Dir(name), name: function.Name.Name}
		if call := firstCall(function); call != nil && types.ExprString(call.Fun) == "labtest.In" {
			t.tier = strings.TrimPrefix(types.ExprString(call.Args[len(call.Args)-1]), "labtest.")
			declarations[call.Fun] = true
		}
		if t.tier != "" || strings.HasPrefix(t.name, conformance) {
			tests = append(tests, t)
		}
	}

	for node := range ast.Preorder(file) {
		if mistake := mistakeIn(node); mistake != "" && !declarations[node] {
			err = errors.Join(err, fmt.Errorf("%s: %s", positions.Position(node.Pos()), mistake))
		}
	}
	return tests, err
}

// firstCall is a function's first statement, if that is a call with arguments.
func firstCall(function *ast.FuncDecl) *ast.CallExpr {
	if function.Body == nil || len(function.Body.List) == 0 {
		return nil
	}
	statement, ok := function.Body.List[0].(*ast.ExprStmt)
	if !ok {
		return nil
	}
	call, ok := statement.X.(*ast.CallExpr)
	if !ok || len(call.Args) == 0 {
		return nil
	}
	return call
}

// mistakeIn finds the ways to leave the quick tests without joining a tier.
func mistakeIn(node ast.Node) string {
	switch node := node.(type) {
	case *ast.ImportSpec:
		if node.Name != nil && strings.HasSuffix(node.Path.Value, `/labtest"`) {
			return "labtest must be imported under its own name"
		}
	case *ast.SelectorExpr:
		switch types.ExprString(node) {
		case "labtest.In":
			return "labtest.In must be the first line of a top-level test"
		case "testing.Short":
			return "a test that skips under -short is in no tier; declare one with labtest.In"
		}
	}
	return ""
}
