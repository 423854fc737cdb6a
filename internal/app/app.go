// Package app says what a trial needs of the app that it puts to the test, and balances
// the traffic over that app's instances. Packages fleet and service are the two apps.
package app

import (
	"context"
	"errors"
	"time"

	"github.com/cachelab/cachelab/actions"
	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/internal/warm"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/strategies"
)

// Env is what a trial gives any app, besides its servers.
type Env struct {
	Seed     int64
	Recorder *engine.Recorder
	Ledger   *checker.Ledger // gives each write its version
	Abort    func(error)     // ends the trial
	Settling time.Duration   // how long the trial waits after its last write
}

// App is the lab's own fleet, or a user's service.
type App interface {
	Lifecycle
	checker.Caches
	Instances() []Instance
	// KeysOf names the copies of a row in Redis.
	KeysOf(id int64) []string
	// Controls is zero for an app that the lab cannot reach into. A plan asks no action of such an app.
	Controls() Controls
}

// Lifecycle is the steps of a trial, in their order.
type Lifecycle interface {
	// Warm fills the cache in the way that suits the app.
	Warm(ctx context.Context, warmer *warm.Warmer) (warm.Result, error)
	// StartBackground is called at 0s. It may block until the app is drained or closed.
	StartBackground()
	// Sample is called several times a bucket, to record what no request tells.
	Sample()
	// Disconnect ends the calls that still wait on Redis when every caller has left.
	Disconnect()
	StopBackground()
	// Drain ends the instances in good order, waits for the queries in flight, and notes the counts.
	Drain(ctx context.Context, closing *record.Closing) error
	Close()
}

// Controls are what an operator, or a player in the workbench, can do to a running app.
type Controls struct {
	Actions actions.Controls
	// Switch turns a layer that was deployed behind a switch on or off.
	Switch func(layer strategies.Layer, on bool)
	// Pool counts the statements that hold a connection to the database, and those that wait for one.
	Pool func() (running, waiting int64)
}

// Instance is one place behind the load balancer. Faults ask it for the abilities that they need.
type Instance interface {
	faults.Server
	// Running is the process that fills the place now, or nil while it is down.
	Running() Process
}

// ErrTooMany is for a request that the lab has no room to keep. It is dropped, and the trial says so.
var ErrTooMany = errors.New("too many requests in progress")

// Process serves requests, and judges none. An error that is strategies.ErrShed is a refusal on purpose.
type Process interface {
	Read(ctx context.Context, id int64) (checker.Reply, error)
	// ReadMany is one request for several rows. The batches are as in a workloads.Arrival.
	ReadMany(ctx context.Context, ids []int64, batches []int) ([]checker.Reply, error)
	// Write stores a new version of the row, or deletes it, and returns what it stored.
	Write(ctx context.Context, id int64, deletes bool) (checker.Copy, error)
}
