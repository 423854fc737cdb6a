package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/internal/labtest"
)

// reviewGuide is docs/production.md, and a folder in which its commands work as they are written.
type reviewGuide struct {
	lab
	text string
}

func openReviewGuide(t *testing.T) reviewGuide {
	text, err := os.ReadFile("../../docs/production.md")
	if err != nil {
		t.Fatal(err)
	}
	g := reviewGuide{newLab(t, ""), string(text)}
	g.linkExamples()
	return g
}

// linkExamples lets the manual's commands find the examples where a clone has them.
func (l lab) linkExamples() {
	examples, err := filepath.Abs("../../examples")
	if err == nil {
		err = os.Symlink(examples, filepath.Join(l.work, "examples"))
	}
	if err != nil {
		l.t.Fatal(err)
	}
}

// follow runs the guide's commands whose verb matches, and returns what they print.
func (g reviewGuide) follow(verbs string) (printed string) {
	for _, command := range regexp.MustCompile(`(?m)^cachelab (`+verbs+`) .*`).FindAllString(g.text, -1) {
		shell := exec.Command("sh", "-c", command)
		shell.Dir, shell.Env = g.work, append(os.Environ(), "TMPDIR="+g.temp)
		out, err := shell.CombinedOutput()
		if err != nil {
			g.t.Fatalf("%s: %v\n%s", command, err, out)
		}
		printed += string(out)
	}
	return printed
}

func (g reviewGuide) read(path string, into any) {
	text, err := os.ReadFile(filepath.Join(g.work, path))
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		g.t.Fatal(err)
	}
}

func TestTheDesignReviewQuotesItsScenarioAndExplain(t *testing.T) {
	g := openReviewGuide(t)
	example, err := os.ReadFile("../../examples/design-review.yaml")
	if _, body, _ := strings.Cut(string(example), "\n"); err != nil || !strings.Contains(g.text, "```yaml\n"+body+"```") {
		t.Errorf("the guide's scenario is not the example's: %v", err)
	}
	printed := strings.Join(strings.Fields(g.follow("explain")), " ")
	quotes := regexp.MustCompile(`(?m)^> (.*)`).FindAllStringSubmatch(g.text, -1)
	if len(quotes) == 0 {
		t.Error("the guide quotes nothing")
	}
	for _, quote := range quotes {
		if !strings.Contains(printed, quote[1]) {
			t.Errorf("explain does not say %q, but:\n%s", quote[1], printed)
		}
	}
}

func TestTheDesignReviewsFourAnswers(t *testing.T) {
	labtest.In(t, labtest.Workshop)
	g := openReviewGuide(t)
	t.Log(g.follow("run|limit|report"))

	var review struct {
		Strategies []struct {
			Metrics struct {
				Success float64 `json:"success_ratio"`
				Load    float64 `json:"db_sustained_load"`
			}
		}
	}
	g.read("results/review/summary.json", &review)
	today, bulkhead, quick := review.Strategies[0].Metrics, review.Strategies[1].Metrics, review.Strategies[2].Metrics
	if today.Success > 0.8 || today.Load < 3 {
		t.Errorf("a lost shard should overload today's service: %+v", today)
	}
	if quick.Success < max(today.Success, bulkhead.Success)+0.05 || bulkhead.Load > 1.5 {
		t.Errorf("a quick failover should answer most (%+v), and a bulkhead hold the database at capacity (%+v)", quick, bulkhead)
	}

	var headroom struct {
		Edges []struct{ Holds, Fails struct{ Number float64 } }
	}
	g.read("results/headroom/summary.json", &headroom)
	const byArithmetic = 51_000
	if edge := headroom.Edges[0]; edge.Holds.Number < 0.75*byArithmetic || edge.Fails.Number > 1.2*byArithmetic {
		t.Errorf("the limit is %+v, far from the arithmetic's", edge)
	}

	chart, err := os.ReadFile(filepath.Join(g.work, "results/review/charts/summary.svg"))
	if !strings.Contains(string(chart), "A faster failover shortens the outage") {
		t.Errorf("the chart lacks its title: %v", err)
	}
}
