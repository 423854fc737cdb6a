package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
)

// Error is the refusal of a scenario.
type Error struct {
	Source string // a file, or the override that is at fault
	Line   int    // 0 if there is none
	Cause  string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Source + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.Source, e.Line, e.Cause)
}

// place is where a value was written.
type place struct {
	source string
	line   int
}

func (p place) errorf(format string, args ...any) error {
	return &Error{p.source, p.line, fmt.Sprintf(format, args...)}
}

type shape string

const (
	empty   shape = "nothing"
	scalar  shape = "a single value"
	mapping shape = "keys and values"
	list    shape = "a list"
)

// node is a YAML value. Scalars stay text, because only their key knows what they mean.
type node struct {
	place
	shape    shape
	key      string // in the mapping that holds it
	text     string
	children []*node
	code     any // a user's own layer, fault or step, which text cannot hold
}

func (n *node) get(key string) *node {
	if i := slices.IndexFunc(n.children, func(c *node) bool { return c.key == key }); i >= 0 {
		return n.children[i]
	}
	return nil
}

func (n *node) textOf(key string) string {
	if child := n.get(key); child != nil {
		return child.text
	}
	return ""
}

func (n *node) clone() *node {
	copied := *n
	copied.children = nil
	for _, child := range n.children {
		copied.children = append(copied.children, child.clone())
	}
	return &copied
}

// These stop a small file of nested aliases from growing without bound.
const maxNodes, maxTextBytes = 50_000, 1 << 20

// maxOpeners bounds the nesting, since the parser's memory grows with its square.
const maxOpeners = 5000

var opener = regexp.MustCompile(`[\[{]|[-?]\s`)

type treeBuilder struct {
	placeOf func(line int) place
	anchors map[string]ast.Node
	nodes   int
	bytes   int
}

func parseTree(text []byte, placeOf func(line int) place) (*node, error) {
	if len(opener.FindAllIndex(text, maxOpeners+1)) > maxOpeners {
		return nil, placeOf(0).errorf("more than %d lists, list items and { } in one scenario", maxOpeners)
	}
	file, err := parser.ParseBytes(text, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		line := syntax.GetToken().Position.Line
		return nil, placeOf(line).errorf("not valid YAML: %s", cmp.Or(slipOn(text, line), syntax.GetMessage()))
	} else if err != nil {
		return nil, placeOf(0).errorf("not valid YAML: %v", err)
	}
	docs := slices.DeleteFunc(file.Docs, func(doc *ast.DocumentNode) bool {
		return doc.Body == nil || doc.Body.Type() == ast.DirectiveType
	})
	switch len(docs) {
	case 0:
		return &node{place: placeOf(1), shape: empty}, nil
	case 1:
		return (&treeBuilder{placeOf: placeOf, anchors: map[string]ast.Node{}}).build(docs[0].Body)
	}
	return nil, placeOf(docs[1].Body.GetToken().Position.Line).errorf("a second YAML document begins here; a file holds one scenario")
}

// slipOn names a mistake that is hard to see, and that the parser words badly.
func slipOn(text []byte, number int) string {
	lines := strings.Split(string(text), "\n")
	switch line := strings.TrimLeft(lines[min(max(number, 1), len(lines))-1], " "); {
	case strings.HasPrefix(line, "\t"):
		return "this line is indented with a tab, and YAML takes only spaces"
	case strings.Contains(line, "：") && !strings.Contains(line, ":"):
		return "this line has a full-width colon, and YAML takes only : and a space"
	}
	return ""
}

func (b *treeBuilder) build(source ast.Node) (*node, error) {
	n := &node{place: b.placeOf(source.GetToken().Position.Line), shape: scalar}
	if b.nodes++; b.nodes > maxNodes {
		return nil, n.errorf("more than %d values once aliases are expanded", maxNodes)
	}
	if b.bytes > maxTextBytes {
		return nil, n.errorf("more than %d MB of text once aliases are expanded", maxTextBytes>>20)
	}
	switch source := source.(type) {
	case *ast.AnchorNode:
		b.anchors[source.Name.GetToken().Value] = source.Value
		return b.build(source.Value)
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if b.anchors[name] == nil {
			return nil, n.errorf("alias *%s has no anchor before it", name)
		}
		return b.build(b.anchors[name])
	case *ast.MappingNode:
		n.shape = mapping
		return n, b.addFields(n, source.Values)
	case *ast.SequenceNode:
		n.shape = list
		for _, value := range source.Values {
			item, err := b.build(value)
			if err != nil {
				return nil, err
			}
			n.children = append(n.children, item)
		}
	case *ast.NullNode:
		n.shape = empty
	case *ast.LiteralNode:
		n.text = source.Value.Value
	case *ast.TagNode:
		return nil, n.errorf("YAML tags such as %s have no meaning here; quote text that begins with !", source.Start.Value)
	case ast.ScalarNode:
		n.text = source.GetToken().Value
	default:
		return nil, n.errorf("a YAML %s has no meaning here", source.Type().YAMLName())
	}
	b.bytes += len(n.text)
	return n, nil
}

func (b *treeBuilder) addFields(n *node, fields []*ast.MappingValueNode) error {
	var inherited []*node
	for _, field := range fields {
		value, err := b.build(field.Value)
		switch {
		case err != nil:
			return err
		case !field.Key.IsMergeKey():
			value.key, value.place = field.Key.GetToken().Value, b.placeOf(field.Key.GetToken().Position.Line)
			n.children, b.bytes = append(n.children, value), b.bytes+len(value.key)
		case value.shape == mapping:
			inherited = append(inherited, value.children...)
		default:
			return value.errorf("<< takes one alias of keys and values")
		}
	}
	for _, value := range inherited {
		if n.get(value.key) == nil {
			n.children = append(n.children, value)
		}
	}
	return nil
}
