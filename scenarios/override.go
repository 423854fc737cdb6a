package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/internal/suggest"
)

// Override sets one dotted path, as --set and a strategy's set do.
type Override struct {
	Path  string
	Value string // in YAML

	written place
}

// ParseOverride reads "path=value".
func ParseOverride(text string) (Override, error) {
	path, value, _ := strings.Cut(text, "=")
	o := Override{Path: strings.TrimSpace(path), Value: strings.TrimSpace(value)}
	if o.Path == "" || o.Value == "" {
		return o, &Error{Source: "--set " + text, Cause: "write path=value, as in traffic.users.rate=4000"}
	}
	return o, nil
}

func (o Override) String() string { return o.Path + "=" + o.Value }

func (o Override) place(int) place { return cmp.Or(o.written, place{source: "--set " + o.String()}) }

func decodeOverrides(n *node, overrides *[]Override) error {
	if n.shape == empty {
		return nil
	}
	if err := n.need(mapping, "set"); err != nil {
		return err
	}
	for _, value := range n.children {
		*overrides = append(*overrides, Override{value.key, value.flow(), value.place})
	}
	return nil
}

func (o Override) apply(root *node) error {
	value, err := parseTree([]byte(o.Value), o.place)
	if err != nil {
		return err
	}
	steps := strings.Split(o.Path, ".")
	if len(steps) > 3 && steps[0] == "strategies" && steps[2] == "set" {
		steps = append(steps[:3], strings.Join(steps[3:], ".")) // the keys of a set are whole paths
	}
	at := root
	for _, step := range steps {
		at.outdateLabel(step)
		if at, err = at.descend(step, value.place); err != nil {
			return value.errorf("%v", err)
		}
	}
	at.merge(value)
	return nil
}

// descend finds a child, or makes it. Decoding will refuse a made key that means nothing.
func (n *node) descend(step string, written place) (*node, error) {
	if n.shape == list || n.shape == empty && slices.Contains(namedLists, n.key) {
		return n.item(step)
	}
	if n.shape == scalar && n.key == "layer" {
		n.parameters()
	} else if n.shape == scalar {
		return nil, fmt.Errorf("%s is a single value, with no %s in it", n.key, step)
	}
	if n.get(step) == nil {
		n.shape = mapping
		n.children = append(n.children, &node{place: written, shape: empty, key: step})
	}
	return n.get(step), nil
}

var namedLists = []string{"traffic", "faults", "windows", "strategies", "use", "actions", "keyspaces", "reads"}

// item finds an item of a list by its name, a layer or an unnamed fault or action by its type, and a read by its keyspace.
func (n *node) item(name string) (*node, error) {
	if !slices.Contains(namedLists, n.key) {
		return nil, fmt.Errorf("the items of %s have no names; set the whole list", n.key)
	}
	var known []string
	var found []*node
	for i, item := range n.children {
		id := cmp.Or(item.textOf("name"), item.textOf("type"), streamName(i))
		if n.key == "reads" {
			id = cmp.Or(item.textOf("keyspace"), rowid.SoleKeyspace)
		}
		if n.key == "use" {
			item = item.parameters()
			id, name = alias.Layers.Resolve(item.key), alias.Layers.Resolve(name)
		}
		if known = append(known, id); strings.EqualFold(id, name) {
			found = append(found, item)
		}
	}
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("in %s: %w (to add an item, set the whole list)", n.key, suggest.Unknown("name", name, known))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%d items of %s go by %q; give each a name", len(found), n.key, name)
}

// merge keeps the keys that a mapping does not mention, and replaces anything else.
func (n *node) merge(value *node) {
	if n.shape != mapping || value.shape != mapping {
		value.key = n.key
		*n = *value
		return
	}
	for _, child := range value.children {
		if old := n.get(child.key); old != nil {
			old.merge(child)
		} else {
			n.children = append(n.children, child)
		}
	}
}
