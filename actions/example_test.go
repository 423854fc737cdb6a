package actions_test

import (
	"context"
	"fmt"
	"time"

	"github.com/cachelab/cachelab/actions"
)

// An operator enlarges the database pool 5 s into a trial. In a run, the lab supplies the controls.
func Example() {
	action := actions.Action{At: 5 * time.Second, Step: &actions.Pool{Connections: 40}}
	fmt.Printf("%s at %v\n", action.Step.Label(), action.At)

	controls := actions.Controls{ResizePool: func(context.Context, int) error { return nil }}
	fmt.Println(action.Step.Take(context.Background(), controls))
	// Output:
	// pool of 40 at 5s
	// the app has 40 connections from here on
}
