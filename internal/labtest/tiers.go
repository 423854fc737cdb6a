package labtest

import "testing"

// Tier is a set of tests that one make target runs. docs/reference/testing.md describes them.
type Tier int

// The tiers. A test that declares none is quick: make test runs it, beside other tests.
const (
	Smoke       Tier = iota // whole runs through the command line, which end make test
	Race                    // runs and failovers under the race detector, which starve beside other tests
	Browser                 // the workbench in Chromium
	Services                // a user's own service, code and servers
	Conformance             // what each fault does on the local runtime, and the checks against theory
	MySQL                   // what is different on MySQL, and the part of Conformance that depends on the database
	DockerSmoke             // one whole run in containers
	Long                    // the other measurements, and what goes wrong with the lab itself
	Workshop                // the commands that the handout, the design review and the lessons' pages give
	Soak                    // a hundred strikes of each slow fault
)

// In declares a test's tier. It must be the test's first line, where the runtier command reads it.
// The quick tests run under -short, so that flag skips the test.
func In(t *testing.T, _ Tier) {
	t.Helper()
	if testing.Short() {
		t.Skip("is not a quick test; see docs/reference/testing.md")
	}
}
