package scenarios_test

import (
	"fmt"
	"log"

	"github.com/cachelab/cachelab/scenarios"
)

func Example() {
	text := `
database: {connections: 20, query_time: 20ms}
traffic: [{name: users, rate: 500}]
strategies:
  - {name: today}
  - {name: larger_pool, set: {database.connections: 40}}`
	scenario, err := scenarios.Parse("mine", []byte(text), scenarios.Override{Path: "database.query_time", Value: "40ms"})
	if err != nil {
		log.Fatal(err)
	}
	for i, strategy := range scenario.Strategies {
		variant, err := scenario.For(i)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(strategy.Name, "can make", variant.Database.Capacity(), "queries a second")
	}
	// Output:
	// today can make 500 queries a second
	// larger_pool can make 1000 queries a second
}
