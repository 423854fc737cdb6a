package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

const repository = "../../.."

// recipes prints what a target would run, and runs none of it.
func recipes(t *testing.T, target string) string {
	cmd := exec.Command("make", "--dry-run", target)
	cmd.Dir = repository
	cmd.Env = append(os.Environ(), "MAKEFLAGS=")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return string(out)
}

func TestNoTestFallsBetweenTiers(t *testing.T) {
	found, err := scan(os.DirFS(repository))
	if err != nil || len(found.tests) == 0 {
		t.Fatalf("found %d tests: %v", len(found.tests), err)
	}
	want := map[string]int{dockerTier: 1}
	for _, declared := range found.tests {
		if declared.tier != "" {
			want[declared.tier] = 1
		}
	}
	all := recipes(t, "test-all") + recipes(t, "soak")
	got := map[string]int{}
	for _, match := range regexp.MustCompile(`runtier (\w+)`).FindAllStringSubmatch(all, -1) {
		got[match[1]]++
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("make test-all and make soak must run each tier once (-want +got):\n%s", diff)
	}
	for _, module := range found.modules {
		if !strings.Contains(all, "go test -C "+module+" ") {
			t.Errorf("make test-all does not test the module in %s", module)
		}
	}
}

func packageWith(source string) fstest.MapFS {
	return fstest.MapFS{"p/p_test.go": {Data: []byte("package p\n" + source)}}
}

func TestATierSelectsOnlyItsOwnTests(t *testing.T) {
	found, err := scan(packageWith(`
		func TestQuick(t *testing.T) {}
		func TestSlow(t *testing.T) { labtest.In(t, labtest.Long) }
		func TestSlower(t *testing.T) { labtest.In(t, labtest.Long) }
		func TestConformsInThis(t *testing.T) { labtest.In(t, labtest.Conformance) }`))
	if err != nil {
		t.Fatal(err)
	}
	for tier, want := range map[string][][]string{
		"Long":        {{"./p", "-run=^(TestSlow|TestSlower)$", "-skip=" + dockerHalves}},
		"Conformance": {{"./p", "-run=^(TestConformsInThis)$", "-skip=" + dockerHalves}},
		"Docker":      {{"./p", "-run=" + dockerHalves}},
		"Browser":     nil,
	} {
		if diff := cmp.Diff(want, selectTier(found.tests, tier)); diff != "" {
			t.Errorf("%s: %s", tier, diff)
		}
	}
}

func TestASkipThatJoinsNoTierIsRefused(t *testing.T) {
	for _, source := range []string{
		`func TestLate(t *testing.T) { t.Parallel(); labtest.In(t, labtest.Long) }`,
		`func helper(t *testing.T) { labtest.In(t, labtest.Long) }`,
		`func TestShort(t *testing.T) { if testing.Short() { t.Skip() } }`,
		`import renamed "example.com/internal/labtest"`,
	} {
		if _, err := scan(packageWith(source)); err == nil || !strings.HasPrefix(err.Error(), "p/p_test.go:2:") {
			t.Errorf("%s: error %v", source, err)
		}
	}
}
