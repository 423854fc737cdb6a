package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/scenarios"
)

var update = flag.Bool("update", false, "write the pages of the reference that come from the code")

func TestTheGeneratedReferenceIsUpToDate(t *testing.T) {
	for file, want := range map[string]string{
		"docs/reference/commands.md": commandsPage(), "docs/reference/keys.md": keysPage(t),
	} {
		if *update {
			if err := os.WriteFile("../../"+file, []byte(want), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile("../../" + file); string(got) != want {
			t.Errorf("%s is out of date; run: go test ./cmd/cachelab -run GeneratedReference -update", file)
		}
	}
}

var asText = strings.NewReplacer("<", `\<`, "|", `\|`, "*", `\*`, "$", `\$`).Replace

func commandsPage() string {
	var page strings.Builder
	page.WriteString("# Commands\n\nThis page is generated from the program, and says what `cachelab COMMAND --help` says.\n" +
		"[Installing, running and cleaning up](running.md) has more on how the commands behave.\n\n")
	fmt.Fprintf(&page, "## Exit codes\n\n```text\n%s\n```\n", exitCodes)
	root := rootCommand()
	for _, group := range root.Groups() {
		fmt.Fprintf(&page, "\n## %s\n", group.Title)
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID {
				describeCommand(&page, cmd)
			}
		}
	}
	return page.String()
}

func describeCommand(page *strings.Builder, cmd *cobra.Command) {
	fmt.Fprintf(page, "\n### %s\n\n`%s`\n\n%s.\n", cmd.Name(), cmd.UseLine(), cmd.Short)
	if cmd.Long != "" {
		fmt.Fprintf(page, "\n%s\n", asText(cmd.Long))
	}
	if cmd.HasAvailableFlags() {
		page.WriteString("\n| Flag | Meaning |\n|---|---|\n")
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "[]", "false", "0", "0s"}, f.DefValue) {
			usage += " (default " + f.DefValue + ")"
		}
		fmt.Fprintf(page, "| `%s` | %s |\n", asText(strings.TrimSpace("--"+f.Name+" "+value)), asText(usage))
	})
}

func keysPage(t *testing.T) string {
	var root jsonschema.Schema
	if err := json.Unmarshal(scenarios.JSONSchema(), &root); err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	page.WriteString("# Keys, ranges and defaults\n\nThis page is generated from the code. It lists the values that each key of a scenario accepts.\n" +
		"[Scenarios](scenarios.md), [Layers](layers.md) and [Faults](faults.md) say what the keys mean, and give the defaults that depend on other settings.\n")
	section := func(title string) { fmt.Fprintf(&page, "\n## %s\n\n| Key | Values |\n|---|---|\n", title) }

	section("The scenario")
	listKeys(&page, "", &root)
	section("Layers")
	listKeys(&page, "", root.Definitions["layer"].AnyOf[1])
	section("Faults")
	listKinds(&page, root.Properties["faults"])
	section("Actions")
	listKinds(&page, root.Properties["strategies"].Items.Properties["actions"])

	page.WriteString("\n## Other names for layers\n\n| Layer | Also accepted |\n|---|---|\n")
	for _, layer := range slices.Sorted(maps.Keys(alias.Layers)) {
		fmt.Fprintf(&page, "| `%s` | `%s` |\n", layer, strings.Join(alias.Layers[layer], "`, `"))
	}
	return page.String()
}

// listKinds gives the keys that every kind has once, without a kind's name.
func listKinds(page *strings.Builder, list *jsonschema.Schema) {
	kinds := list.Items.AllOf
	shared := maps.Clone(kinds[0].Then.Properties)
	for _, kind := range kinds {
		maps.DeleteFunc(shared, func(key string, s *jsonschema.Schema) bool { return !reflect.DeepEqual(s, kind.Then.Properties[key]) })
	}
	listKeys(page, "", &jsonschema.Schema{Properties: shared})
	for _, kind := range kinds {
		maps.DeleteFunc(kind.Then.Properties, func(key string, _ *jsonschema.Schema) bool { return shared[key] != nil })
		listKeys(page, fmt.Sprint(kind.If.Properties["type"].Enum[0], "."), kind.Then)
	}
}

// listKeys leaves out the keys that take any text.
func listKeys(page *strings.Builder, prefix string, object *jsonschema.Schema) {
	for _, key := range slices.Sorted(maps.Keys(object.Properties)) {
		s, path := object.Properties[key], prefix+key
		if path == "faults" || key == "actions" { // they have sections of their own
			continue
		}
		if len(s.AnyOf) > 0 {
			s = s.AnyOf[0]
		}
		if s.Items != nil {
			s, path = s.Items, path+"[]"
		}
		if len(s.Properties) > 0 {
			listKeys(page, path+".", s)
		} else if values := valuesOf(s); values != "" {
			fmt.Fprintf(page, "| `%s` | %s |\n", path, values)
		}
	}
}

func valuesOf(s *jsonschema.Schema) string {
	var choices []string
	for _, choice := range s.Enum {
		choices = append(choices, fmt.Sprint(choice))
	}
	switch {
	case s.Type == "boolean":
		return strings.TrimSpace("`true` or `false`. " + s.Description)
	case len(choices) > 0:
		return strings.TrimSpace("`" + strings.Join(choices, "`, `") + "`. " + s.Description)
	case strings.HasPrefix(s.Description, "Its price"):
		return "It has no parameters."
	}
	return s.Description
}
