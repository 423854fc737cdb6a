package scenarios

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/strategies"
	"github.com/cachelab/cachelab/workloads"
)

type schema = jsonschema.Schema

// JSONSchema describes a scenario file to an editor: its keys, their choices, ranges and
// defaults. It knows nothing of how settings bear on each other, which only Parse checks.
func JSONSchema() []byte {
	s := defaultScenario()
	root := objectSchema(fieldsOf(&s))
	root.Schema, root.Title = "http://json-schema.org/draft-07/schema#", "cachelab scenario"
	root.Type, root.Types, root.Required = "object", nil, []string{"traffic", "strategies"}
	root.Definitions = map[string]*schema{"layer": layerSchema()}
	text, err := json.MarshalIndent(root, "", "  ")
	if err != nil {
		panic(err) // it holds only the package's own tags
	}
	return append(text, '\n')
}

func objectSchema(fields []field) *schema {
	object := &schema{Types: []string{"object", "null"}, Properties: map[string]*schema{}, AdditionalProperties: &schema{Not: &schema{}}}
	for _, f := range fields {
		property := schemaOf(f.value, f.tag)
		if !f.value.IsZero() {
			if value := encode(f.value, f.tag); value.shape == scalar {
				property.Description = strings.TrimSpace(property.Description + " The default is " + value.text + ".")
			}
		}
		object.Properties[f.key], object.PropertyOrder = property, append(object.PropertyOrder, f.key)
	}
	return object
}

// schemaOf follows decode, case for case.
func schemaOf(v reflect.Value, tag reflect.StructTag) *schema {
	switch reflect.New(v.Type()).Interface().(type) {
	case *strategies.Layer:
		return &schema{Ref: "#/definitions/layer"}
	case *strategies.Span:
		return &schema{Type: "string", Description: "A time such as 30s, or a share of the TTL such as 10%."}
	case *faults.Fault:
		return typedSchema(faults.Kinds(), faultSchema)
	case *actions.Action:
		return typedSchema(actions.Kinds(), func(kind actions.Kind) (string, *schema) {
			return kind.Name, objectSchema(actionFields(&actions.Action{Step: kind.New()}))
		})
	case *[]Override:
		return &schema{Types: []string{"object", "null"}, Description: "Dotted paths and their values, as for --set."}
	case *map[string]string:
		return redisConfigSchema()
	case **CacheWriter:
		return objectSchema(fieldsOf(defaultCacheWriter()))
	case *workloads.Stream:
		return objectSchema(fieldsOf(defaultStream()))
	case *workloads.Part:
		return objectSchema(fieldsOf(defaultPart()))
	case *workloads.Rate:
		point := objectSchema(fieldsOf(workloads.Point{}))
		return &schema{AnyOf: []*schema{point.Properties["rate"].CloneSchemas(), {Type: "array", Items: point}}}
	}
	switch v.Kind() {
	case reflect.Struct:
		return objectSchema(fieldsOf(v.Interface()))
	case reflect.Slice:
		return &schema{Types: []string{"array", "null"}, Items: schemaOf(reflect.Zero(v.Type().Elem()), "")}
	case reflect.Pointer:
		return scalarSchema(v.Type().Elem(), tag)
	}
	return scalarSchema(v.Type(), tag)
}

func scalarSchema(t reflect.Type, tag reflect.StructTag) *schema {
	from, to, _ := strings.Cut(tag.Get("range"), "..")
	bounds := "From " + from + " to " + to + "."
	switch {
	case tag.Get("oneof") != "":
		return choiceSchema(strings.Fields(tag.Get("oneof")))
	case t.Kind() == reflect.String:
		return &schema{Type: "string"}
	case t.Kind() == reflect.Bool:
		return &schema{Type: "boolean"}
	case t == reflect.TypeFor[time.Duration]():
		return &schema{Type: "string", Description: "A duration. " + bounds}
	}
	// To an editor, 4kb, 10% and 10_000 are all strings.
	quantity := &schema{Types: []string{"number", "string"}, Description: bounds}
	u := unitOf(t, tag)
	low, _ := u.parse(from)
	high, _ := u.parse(to)
	quantity.Minimum, quantity.Maximum = &low, &high
	return quantity
}

func choiceSchema(words []string) *schema {
	choice := &schema{}
	for _, word := range words {
		choice.Enum = append(choice.Enum, word)
	}
	return choice
}

func layerSchema() *schema {
	long := objectSchema(nil)
	long.Type, long.Types, long.MinProperties, long.MaxProperties = "object", nil, new(1), new(1)
	for _, kind := range strategies.Kinds() {
		parameters := objectSchema(layerParameters(kind.New()))
		parameters.Description = "Its price: " + kind.Price + "."
		long.Properties[kind.Name], long.PropertyOrder = parameters, append(long.PropertyOrder, kind.Name)
		for _, other := range alias.Layers[kind.Name] {
			long.Properties[other] = &schema{Ref: "#/definitions/layer/anyOf/1/properties/" + kind.Name}
		}
	}
	return &schema{AnyOf: []*schema{choiceSchema(slices.Concat(long.PropertyOrder, alias.Layers.All())), long}}
}

func faultSchema(kind faults.Kind) (string, *schema) {
	keys := objectSchema(faultFields(&faults.Fault{Target: kind.Targets[0], Action: kind.New()}))
	keys.Properties["target"].Enum = choiceSchema(kind.Targets).Enum
	return kind.Name, keys
}

// typedSchema is for an item whose type decides which other keys it takes.
func typedSchema[Kind any](kinds []Kind, describe func(Kind) (name string, keys *schema)) *schema {
	types := &schema{}
	item := &schema{Type: "object", Required: []string{"at", "type"}, Properties: map[string]*schema{"type": types, "at": {Type: "string"}}}
	for _, kind := range kinds {
		name, keys := describe(kind)
		types.Enum, keys.Properties["type"] = append(types.Enum, name), &schema{}
		chosen := &schema{Required: []string{"type"}, Properties: map[string]*schema{"type": choiceSchema([]string{name})}}
		item.AllOf = append(item.AllOf, &schema{If: chosen, Then: keys})
	}
	return item
}

func redisConfigSchema() *schema {
	config := objectSchema(nil)
	for name, tag := range redisSettings {
		config.Properties[name] = &schema{Type: "string"}
		if tag != "" {
			config.Properties[name] = scalarSchema(reflect.TypeFor[int64](), tag)
		}
	}
	for other, name := range otherNames {
		if setting, allowed := config.Properties[name]; allowed {
			config.Properties[other] = setting
		}
	}
	return config
}
