// Package expect reads and evaluates the lines under a scenario's expect key:
// arithmetic and comparisons over dotted metric names, and nothing else.
package expect

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/cachelab/cachelab/internal/lru"
)

// Line is one parsed line.
type Line struct {
	Text  string
	Paths []string // the dotted names in it, each once
	Words []string // its quoted strings
}

// Values gives each path a float64 or a string.
type Values map[string]any

var (
	operators = strings.Fields("+ - * / ** < <= > >= == != and or not && || ! in")
	functions = []string{"abs", "min", "max"}
)

// che(keys, skew, room) is the hit ratio that theory gives an LRU cache.
const che = "che"

// Parse refuses whatever could do more than compare figures.
func Parse(text string) (Line, error) {
	if strings.Contains(text, "%") {
		return Line{}, errors.New("write a ratio as a number here: 0.99 for 99%")
	}
	tree, err := parser.Parse(text)
	if err != nil {
		return Line{}, brief(err)
	}
	ast.Walk(&tree.Node, joinDots{})
	reader := &reader{line: Line{Text: text}}
	ast.Walk(&tree.Node, reader)
	reader.line.Paths = slices.DeleteFunc(reader.line.Paths, func(path string) bool { return path == che })
	if reader.err == nil && len(reader.line.Paths) == 0 {
		reader.err = errors.New("it names no metric, so it would prove nothing")
	}
	return reader.line, reader.err
}

// Holds evaluates the line.
func (l Line) Holds(values Values) (bool, error) {
	env := map[string]any{che: lru.HitRatio}
	maps.Copy(env, values)
	program, err := expr.Compile(l.Text, expr.Env(env), expr.Patch(joinDots{}))
	if err != nil {
		return false, brief(err)
	}
	result, err := expr.Run(program, env)
	if err != nil {
		return false, brief(err)
	}
	holds, ok := result.(bool)
	if !ok {
		return false, errors.New("it compares nothing; end it with a test such as < 100")
	}
	return holds, nil
}

// brief drops the source excerpt that expr puts under its messages.
func brief(err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return errors.New(located.Message)
	}
	return err
}

// joinDots turns a.b.c into one identifier.
type joinDots struct{}

func (joinDots) Visit(node *ast.Node) {
	member, ok := (*node).(*ast.MemberNode)
	if !ok {
		return
	}
	owner, isName := member.Node.(*ast.IdentifierNode)
	field, isField := member.Property.(*ast.StringNode)
	if isName && isField {
		ast.Patch(node, &ast.IdentifierNode{Value: owner.Value + "." + field.Value})
	}
}

type reader struct {
	line Line
	err  error
}

func (r *reader) Visit(node *ast.Node) {
	allowed := true
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		if !slices.Contains(r.line.Paths, n.Value) {
			r.line.Paths = append(r.line.Paths, n.Value)
		}
	case *ast.StringNode:
		r.line.Words = append(r.line.Words, n.Value)
	case *ast.BinaryNode:
		allowed = slices.Contains(operators, n.Operator)
	case *ast.CallNode:
		allowed = n.Callee.String() == che
	case *ast.BuiltinNode:
		allowed = slices.Contains(functions, n.Name)
	case *ast.IntegerNode, *ast.FloatNode, *ast.UnaryNode, *ast.ArrayNode:
	default:
		allowed = false
	}
	if !allowed && r.err == nil {
		r.err = fmt.Errorf("%s is not allowed; a line holds metrics, numbers, %s and %s",
			*node, strings.Join(append(functions, che), ", "), strings.Join(operators, " "))
	}
}
