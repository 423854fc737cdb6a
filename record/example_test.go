package record_test

import (
	"fmt"
	"log"

	"github.com/cachelab/cachelab/record"
)

// A stored run is judged again, with no server.
func Example() {
	run, err := record.Open("testdata/format1")
	if err != nil {
		log.Fatal(err)
	}
	summary := run.Summarize()
	for _, strategy := range summary.Strategies {
		fmt.Printf("%s: %.0f queries asked for\n", strategy.Name, strategy.Metrics.DBDemand)
	}
	fmt.Println("winners:", summary.Verdict.Winners)
	// Output:
	// naive: 22 queries asked for
	// strict: 11 queries asked for
	// winners: [naive]
}
