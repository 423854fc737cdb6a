package scenarios

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// YAML writes the scenario with its overrides applied and its defaults spelled
// out, so that it repeats the run even if a later release changes a default.
func (s *Scenario) YAML() []byte {
	var out strings.Builder
	for _, section := range s.tree().children {
		out.WriteString(section.key + ":")
		if len(section.children) == 0 {
			out.WriteString(" " + section.flow())
		}
		for _, child := range section.children {
			if section.shape == list {
				out.WriteString("\n  - " + child.flow())
			} else {
				out.WriteString("\n  " + child.key + ": " + child.flow())
			}
		}
		out.WriteString("\n")
	}
	return []byte(out.String())
}

// DescribeLayer gives a layer as a scenario would write it, with all its parameters.
func DescribeLayer(layer strategies.Layer) string {
	kind, _ := strategies.KindOf(layer)
	return strings.TrimSuffix(kind.Name+" "+encodeFields(layerParameters(layer)).flow(), " {}")
}

// DescribeAction gives an action likewise.
func DescribeAction(action actions.Action) string { return encodeFields(actionFields(&action)).flow() }

func (s *Scenario) tree() *node {
	current := *s
	current.Focus = s.focusLeft()
	root := encodeFields(fieldsOf(&current))
	// Written out, the default size of the shared pool would contradict the instances' own, or undercut the capacity.
	if s.Database.Connections == defaultConnections && (s.hasOwnPools() || s.poolLeftOut && s.hasCapacity()) {
		database := root.get("database")
		database.children = slices.DeleteFunc(database.children, func(n *node) bool { return n.key == "connections" })
	}
	return root
}

func encodeFields(fields []field) *node {
	n := &node{shape: mapping}
	for _, f := range fields {
		if !f.omitEmpty || !f.value.IsZero() {
			n.add(f.key, encode(f.value, f.tag))
		}
	}
	return n
}

func encode(v reflect.Value, tag reflect.StructTag) *node {
	switch value := v.Interface().(type) {
	case strategies.Layer:
		kind, builtIn := strategies.KindOf(value)
		n := (&node{shape: mapping}).add(kind.Name, encodeFields(layerParameters(value)))
		return n.carrying(value, builtIn)
	case strategies.Span:
		if value.Share > 0 {
			return textNode(formatShare(value.Share))
		}
		return textNode(value.Fixed.String())
	case faults.Fault:
		if targets := value.Kind().Targets; value.Target == "" && len(targets) > 0 {
			value.Target = targets[0]
		}
		return encodeFields(faultFields(&value)).carrying(value.Action, value.Kind().New != nil)
	case actions.Action:
		return encodeFields(actionFields(&value)).carrying(value.Step, value.Kind().New != nil)
	case []Override:
		return encodeOverrides(value)
	case map[string]string:
		n := &node{shape: mapping}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			n.add(key, textNode(value[key]))
		}
		return n
	case workloads.Rate:
		if len(value) == 1 {
			return textNode(formatNumber(value[0].Rate))
		}
	}

	switch v.Kind() {
	case reflect.Struct:
		return encodeFields(fieldsOf(v.Interface()))
	case reflect.Interface: // a nil layer, which decoding refuses
		return &node{shape: empty}
	case reflect.Pointer:
		return encode(v.Elem(), tag)
	case reflect.Slice:
		n := &node{shape: list}
		for _, item := range v.Seq2() {
			n.add("", encode(item, ""))
		}
		return n
	case reflect.Bool:
		return textNode(strconv.FormatBool(v.Bool()))
	case reflect.String:
		return textNode(v.String())
	}
	return textNode(unitOf(v.Type(), tag).format(v.Convert(reflect.TypeFor[float64]()).Float()))
}

func encodeOverrides(overrides []Override) *node {
	n := &node{shape: mapping}
	for _, o := range overrides {
		value, err := parseTree([]byte(o.Value), o.place)
		if err != nil {
			value = textNode(o.Value) // decoding refuses it, with its key
		}
		n.add(o.Path, value)
	}
	return n
}

func textNode(text string) *node { return &node{shape: scalar, text: text} }

func (n *node) add(key string, child *node) *node {
	child.key = key
	n.children = append(n.children, child)
	return n
}

// flow writes a node as one line of YAML.
func (n *node) flow() string {
	switch n.shape {
	case empty:
		return "null"
	case scalar:
		return quote(n.text)
	case list:
		return "[" + strings.Join(names(n.children, (*node).flow), ", ") + "]"
	}
	return "{" + strings.Join(names(n.children, func(c *node) string { return quote(c.key) + ": " + c.flow() }), ", ") + "}"
}

var plain = regexp.MustCompile(`^\w[\w.%-]*$`)

// quote relies on Go's escapes being YAML's too.
func quote(text string) string {
	if plain.MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}
