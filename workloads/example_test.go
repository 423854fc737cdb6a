package workloads_test

import (
	"fmt"
	"time"

	"github.com/cachelab/cachelab/workloads"
)

// A crawler reads a table of three rows in order, four times a second for one second.
func Example() {
	crawler := workloads.Stream{
		Name:     "crawler",
		Stop:     time.Second,
		Rate:     workloads.Steady(4),
		Arrivals: workloads.Constant,
		Keys:     workloads.Keys{Pattern: workloads.Scan},
	}
	traffic := workloads.Traffic{Streams: []workloads.Stream{crawler}, Rows: 3, MaxID: 1000}
	schedule := workloads.NewSchedule(traffic, 1)
	for {
		if _, coming := schedule.Due(); !coming {
			break
		}
		arrival := schedule.Next()
		fmt.Println(arrival.At, "id", arrival.ID)
	}
	// Output:
	// 125ms id 1
	// 375ms id 2
	// 625ms id 3
	// 875ms id 1
}
