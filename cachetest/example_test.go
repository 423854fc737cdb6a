package cachetest_test

import (
	"testing"

	"github.com/cachelab/cachelab/cachetest"
	"github.com/cachelab/cachelab/strategies"
)

// This plays the lesson in which a hot key expires, with your code beside the built-in mutex.
// Run needs a test's own t, so in your package the function below is a top-level TestHotKey.
func Example() {
	// Your code goes here. This stands in for it with a built-in layer.
	mine := strategies.Wrap(strategies.Coordination, strategies.Singleflight{Context: "caller"}.Install)

	testHotKey := func(t *testing.T) {
		cachetest.Run(t, cachetest.Config{
			Scenario: "breakdown",
			Own:      map[string]strategies.Custom{"mine": mine},
			Beside:   []string{"mutex"},
			Set:      []string{"slo=null"}, // judge by Expect alone
			Expect:   []string{"mine.db_demand <= 4 and mine.failed == 0"},
		})
	}
	_ = testHotKey
}
