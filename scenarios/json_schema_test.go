package scenarios

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/goccy/go-yaml"
)

func TestPublishedSchemaIsCurrent(t *testing.T) {
	if page(t, "../scenario.schema.json") != string(JSONSchema()) {
		t.Error("run: go run ./cmd/cachelab schema > docs/scenario.schema.json")
	}
}

func TestSchemaAgreesWithTheLoader(t *testing.T) {
	var published schema
	if err := json.Unmarshal(JSONSchema(), &published); err != nil {
		t.Fatal(err)
	}
	resolved, err := published.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text []byte) error {
		var document any
		converted, err := yaml.YAMLToJSON(text)
		if err = errors.Join(err, json.Unmarshal(converted, &document)); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(document)
	}
	for _, name := range Lessons() {
		text, _ := Source(name)
		if err := errors.Join(validate(text), validate(mustParse(t, string(text)).YAML())); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	const traffic = "traffic: [{rate: 1}]\n"
	for _, mistake := range []string{
		traffic, minimal + "duraton: 5s", minimal + "duration: 5", minimal + "redis: {topology: sentinal}", minimal + "app: {instances: 100001}",
		minimal + "redis: {config: {dir: x}}", minimal + "faults: [{at: 1s, type: flush, delay: 1s}]", minimal + "faults: [{at: 1s, type: flush, target: database}]",
		traffic + "strategies: [{name: a, use: [singleflite]}]", traffic + "strategies: [{name: a, use: [{jitter: {limit: 1}}]}]",
	} {
		if _, err := parse(mistake); err == nil || validate([]byte(mistake)) == nil {
			t.Errorf("the loader (%v) and the schema must both refuse:\n%s", err, mistake)
		}
	}
}
