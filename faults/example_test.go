package faults_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/scenarios"
)

// dropHotKey deletes every copy of the most popular row.
type dropHotKey struct{}

func (dropHotKey) Kind() faults.Kind {
	return faults.Kind{
		Name: "drop_hot_key", Targets: []string{faults.Master}, Course: faults.Instant,
		CanTarget: func(server faults.Server) bool {
			_, able := server.(faults.Keyspace)
			return able
		},
	}
}

func (dropHotKey) Inject(ctx context.Context, stage faults.Stage) (faults.Effect, error) {
	removed, err := stage.Servers[0].(faults.Keyspace).Delete(ctx, stage.KeysOf(1))
	prove := func(context.Context) (string, error) {
		if removed == 0 {
			return "", faults.ErrNothingLeft
		}
		return fmt.Sprint("keys removed: ", removed), nil
	}
	return faults.Effect{Prove: prove}, err
}

func Example() {
	scenario, err := scenarios.Parse("mine", []byte(`{traffic: [{rate: 500}], strategies: [{name: naive}]}`))
	if err != nil {
		log.Fatal(err)
	}
	scenario.Faults = []faults.Fault{
		{At: time.Second, Target: faults.Master, Action: dropHotKey{}},
		{At: 2 * time.Second, For: time.Second, Target: faults.Database, Action: &faults.Pause{}},
	}
	// The scenario is ready for harness.Run, which checks it as For does.
	checked, err := scenario.For(0)
	if err != nil {
		log.Fatal(err)
	}
	for _, fault := range checked.Faults {
		fmt.Println(fault.At, fault.Kind().Name, fault.Target)
	}
	// Output:
	// 1s drop_hot_key master
	// 2s pause database
}
