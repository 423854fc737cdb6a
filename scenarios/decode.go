package scenarios

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/internal/naming"
	"github.com/cachelab/cachelab/internal/suggest"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

// field is a struct field that a scenario key sets.
type field struct {
	key       string
	omitEmpty bool
	value     reflect.Value
	tag       reflect.StructTag
}

func fieldsOf(structs ...any) []field {
	var fields []field
	for _, s := range structs {
		for meta, value := range reflect.Indirect(reflect.ValueOf(s)).Fields() {
			if key, option, _ := strings.Cut(meta.Tag.Get("yaml"), ","); key != "" && key != "-" {
				fields = append(fields, field{key, option == "omitempty", value, meta.Tag})
			}
		}
	}
	return fields
}

func (n *node) need(wanted shape, label string) error {
	if n.shape != wanted {
		return n.errorf("%s needs %s, and has %s", label, wanted, n.shape)
	}
	return nil
}

// decodeFields fills fields from a mapping. Keys that it lacks keep their defaults.
func decodeFields(n *node, label string, fields []field) error {
	if n.shape == empty {
		return nil
	}
	if err := n.need(mapping, label); err != nil {
		return err
	}
	for _, child := range n.children {
		i := slices.IndexFunc(fields, func(f field) bool { return f.key == child.key })
		if i < 0 && len(child.key) == 3 && strings.Trim(child.key, "0123456789") == "" {
			return child.errorf("in %s: a comma ends a value, so write a number as 10000 or 10_000", label)
		} else if i < 0 {
			keys := names(fields, func(f field) string { return f.key })
			return child.errorf("in %s: %v", label, suggest.Unknown("key", child.key, keys))
		}
		if err := decode(child, child.key, fields[i].value, fields[i].tag); err != nil {
			return err
		}
	}
	return nil
}

func decode(n *node, label string, v reflect.Value, tag reflect.StructTag) error {
	switch target := v.Addr().Interface().(type) {
	case *strategies.Layer:
		return decodeLayer(n, target)
	case *strategies.Span:
		return decodeSpan(n, target)
	case *faults.Fault:
		return decodeFault(n, target)
	case *actions.Action:
		return decodeAction(n, target)
	case *[]Override:
		return decodeOverrides(n, target)
	case *map[string]string:
		return decodeRedisConfig(n, target)
	case **CacheWriter:
		if n.shape == empty {
			return nil
		}
		*target = defaultCacheWriter()
		return decodeFields(n, label, fieldsOf(*target))
	case *workloads.Stream:
		*target = defaultStream()
	case *workloads.Part:
		*target = defaultPart()
	case *workloads.Rate:
		if n.shape != list {
			*target = workloads.Steady(0)
			rate := fieldsOf(&(*target)[0])[1]
			return decodeScalar(n, label, rate.value, rate.tag)
		}
	}

	switch v.Kind() {
	case reflect.Struct:
		return decodeFields(n, label, fieldsOf(v.Addr().Interface()))
	case reflect.Slice:
		return decodeList(n, label, v)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	return decodeScalar(n, label, v, tag)
}

func decodeList(n *node, label string, v reflect.Value) error {
	if n.shape == empty {
		return nil
	}
	if err := n.need(list, label); err != nil {
		return err
	}
	for i, item := range n.children {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		if err := decode(item, "an item of "+label, v.Index(i), ""); err != nil {
			return err
		}
	}
	return nil
}

func decodeScalar(n *node, label string, v reflect.Value, tag reflect.StructTag) error {
	if err := n.need(scalar, label); err != nil {
		return err
	}
	if v.Kind() == reflect.Bool {
		value, known := map[string]bool{"true": true, "yes": true, "false": false, "no": false}[strings.ToLower(n.text)]
		if v.SetBool(value); !known {
			return n.errorf("%s needs true or false, and has %.60q", label, n.text)
		}
		return nil
	}
	if v.Kind() == reflect.String {
		v.SetString(n.text)
		if choices := strings.Fields(tag.Get("oneof")); len(choices) > 0 {
			word, err := choose(label, n.text, choices, func(choice string) string { return choice })
			if v.SetString(word); err != nil {
				return n.errorf("%v", err)
			}
		}
		return nil
	}
	value, err := unitOf(v.Type(), tag).within(n.text, tag.Get("range"))
	switch {
	case err != nil:
		return n.errorf("%s: %v", label, err)
	case v.CanFloat():
		v.SetFloat(value)
	case value != math.Trunc(value):
		return n.errorf("%s: %s is not a whole number", label, n.text)
	default:
		v.SetInt(int64(value))
	}
	return nil
}

func decodeSpan(n *node, span *strategies.Span) error {
	*span = strategies.Span{}
	if _, err := parseNumber(n.text); err == nil {
		return n.errorf("%s: %s could be a time or a share of the TTL; add a unit, as in 30s or 10%%", n.key, n.text)
	}
	if strings.HasSuffix(n.text, "%") {
		return decodeScalar(n, n.key, reflect.ValueOf(&span.Share).Elem(), `unit:"share" range:"0%..10000%"`)
	}
	return decodeScalar(n, n.key, reflect.ValueOf(&span.Fixed).Elem(), `range:"0s..8760h"`)
}

// decodeLayer reads "jitter" or "{jitter: {spread: 10%}}".
func decodeLayer(n *node, layer *strategies.Layer) error {
	if n.shape != scalar && (n.shape != mapping || len(n.children) != 1) {
		return n.errorf("a layer is a name, or one name with its parameters under it, as in {jitter: {spread: 10%%}}")
	}
	parameters := n.parameters()
	if own, ok := n.code.(strategies.Layer); ok {
		*layer = own
		return decodeFields(parameters, parameters.key, nil)
	}
	parameters.key = alias.Layers.Resolve(parameters.key)
	kind, err := choose("layer", parameters.key, strategies.Kinds(), func(k strategies.Kind) string { return k.Name })
	if err != nil {
		return n.errorf("%v", err)
	}
	confined := strategies.Confined{Layer: kind.New()}
	err = decodeFields(parameters, kind.Name, fieldsOf(confined.Layer, &confined))
	*layer = confined
	if confined.Keyspace == "" && confined.Stream == "" {
		*layer = confined.Layer
	}
	return err
}

// parameters returns a layer's parameters, under its name. It turns a bare name into the long form.
func (n *node) parameters() *node {
	if n.shape != mapping || len(n.children) == 0 {
		n.shape, n.children = mapping, []*node{{place: n.place, shape: empty, key: n.text}}
	}
	return n.children[0]
}

// decodeFault reads the keys that all faults share and, beside them, those of its type.
func decodeFault(n *node, fault *faults.Fault) error {
	if err := n.need(mapping, "a fault"); err != nil {
		return err
	}
	if n.get("type") == nil || n.get("at") == nil {
		return n.errorf("a fault needs a time and a type, as in {at: 2s, type: flush}")
	}
	// A strategy's set may have put another type in the place of a user's own.
	if own, ok := n.code.(faults.Action); ok && n.textOf("type") == (faults.Fault{Action: own}).Kind().Name {
		*fault = faults.Fault{Action: own}
		return decodeFields(n, "a "+n.textOf("type")+" fault", faultFields(fault))
	}
	kind, err := choose("fault", n.textOf("type"), faults.Kinds(), func(k faults.Kind) string { return k.Name })
	if err != nil {
		return n.get("type").errorf("%v", err)
	}
	*fault = faults.Fault{Target: kind.Targets[0], Action: kind.New()}
	return decodeFields(n, "a "+kind.Name+" fault", faultFields(fault))
}

func faultFields(fault *faults.Fault) []field {
	return append(fieldsOf(&typed{fault.Kind().Name}, fault), faultParameters(fault)...)
}

type typed struct {
	Type string `yaml:"type"`
}

func decodeAction(n *node, action *actions.Action) error {
	if n.shape != mapping || n.get("type") == nil || n.get("at") == nil {
		return n.errorf("an action needs a time and a type, as in {at: 3s, type: backfill, rate: 200}")
	}
	if own, ok := n.code.(actions.Step); ok {
		*action = actions.Action{Step: own}
		return decodeFields(n, "the "+n.textOf("type")+" action", actionFields(action))
	}
	kind, err := choose("action", n.textOf("type"), actions.Kinds(), func(k actions.Kind) string { return k.Name })
	if err != nil {
		return n.get("type").errorf("%v", err)
	}
	*action = actions.Action{Step: kind.New()}
	return decodeFields(n, "the "+kind.Name+" action", actionFields(action))
}

func actionFields(action *actions.Action) []field {
	return append(fieldsOf(&typed{action.Kind().Name}, action), stepParameters(action)...)
}

// choose takes a word in any case, since all that there are to choose from are in lower case.
func choose[T any](what, name string, from []T, nameOf func(T) string) (chosen T, err error) {
	valid := names(from, nameOf)
	if i := slices.Index(valid, strings.ToLower(name)); i >= 0 {
		return from[i], nil
	}
	if naming.IsOwn(name) && slices.Contains([]string{"layer", "fault", "action"}, what) {
		return chosen, fmt.Errorf("the %s %.60q is code in a Go program, so only that program can play it", what, name)
	}
	return chosen, suggest.Unknown(what, name, valid)
}

func names[T any](items []T, nameOf func(T) string) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = nameOf(item)
	}
	return all
}
