package labtest

import (
	"os"
	"testing"
)

// engineVariable is set by make, from ENGINE.
const engineVariable = "CACHELAB_TEST_ENGINE"

// Engine is the database.engine on which the tests of the harness and of the servers run. It is empty for the default.
func Engine() string { return os.Getenv(engineVariable) }

// UseMySQL makes that the engine of a test and its subtests.
func UseMySQL(t *testing.T) { t.Setenv(engineVariable, "mysql") }
