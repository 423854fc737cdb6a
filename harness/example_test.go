package harness_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/scenarios"
)

// This starts a real Redis and a real PostgreSQL, and removes them again.
func Example() {
	scenario, err := scenarios.Parse("example", []byte(`
duration: 500ms
database: {rows: 100, connections: 4}
app: {instances: 1, timeout: 10s, redis_timeout: 5s}
traffic: [{name: users, rate: 100, arrivals: constant}]
strategies: [{name: guarded, use: [singleflight]}]`))
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	run, err := harness.Run(context.Background(), scenario, harness.Options{Dir: dir})
	if err != nil {
		fmt.Println(err)
		return
	}
	strategy := run.Summarize().Strategies[0]
	fmt.Println(strategy.Name, "answered", strategy.Trials[0].Metrics.OK, "requests rightly")
	// Output: guarded answered 50 requests rightly
}
