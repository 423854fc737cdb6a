package record_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

var update = flag.Bool("update", false, "write the golden summaries again")

func TestReferenceRunsKeepTheirGoldenSummaries(t *testing.T) {
	goldens, _ := filepath.Glob("testdata/golden/*.txt")
	if lessons := len(scenarios.Lessons()); len(goldens) != lessons && !*update {
		t.Errorf("%d golden summaries for %d lessons", len(goldens), lessons)
	}
	for _, lesson := range scenarios.Lessons() {
		t.Run(lesson, func(t *testing.T) {
			t.Parallel()
			run, err := record.Open(filepath.Join("../results/reference", lesson))
			if err != nil {
				t.Fatal(err)
			}
			got := flatten(t, run.Summarize())
			golden := filepath.Join("testdata/golden", lesson+".txt")
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			const advice = "if the lesson was recorded again or the change is meant, run: go test ./record -run Golden -update"
			want, err := os.ReadFile(golden)
			if err != nil {
				t.Fatalf("%v\n%s", err, advice)
			}
			if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("(-golden +now)\n%s\n%s", diff, advice)
			}
		})
	}
}

// flatten writes summary.json with one line for each object. To stay small it leaves out zeros,
// and gives an object that repeats an earlier one as that one's path.
func flatten(t *testing.T, summary *record.Summary) string {
	text, err := json.Marshal(summary)
	if err != nil {
		t.Fatal(err)
	}
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		t.Fatal(err)
	}
	return strings.Join(lines("summary", tree, map[string]string{}), "\n") + "\n"
}

func lines(path string, node any, firstPath map[string]string) []string {
	var fields, nested []string
	add := func(name string, child any) {
		switch child := child.(type) {
		case map[string]any, []any:
			nested = append(nested, lines(path+"."+name, child, firstPath)...)
		case float64:
			if child != 0 {
				fields = append(fields, name+"="+number(child))
			}
		default:
			fields = append(fields, fmt.Sprintf("%s=%#v", name, child))
		}
	}
	switch node := node.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(node)) {
			add(name, node[name])
		}
	case []any:
		for i, child := range node {
			add(strconv.Itoa(i), child)
		}
	}
	if len(fields) == 0 {
		return nested
	}
	line := strings.Join(fields, " ")
	if first, seen := firstPath[line]; seen && len(first) < len(line) {
		line = "as " + first
	} else {
		firstPath[line] = path
	}
	return append([]string{path + ": " + line}, nested...)
}

// number rounds a fraction, whose last bits differ on processors that fuse a multiplication with an addition.
func number(x float64) string {
	if x == math.Trunc(x) {
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'g', 8, 64)
}
