// Package harness runs a scenario on real servers: one trial for each strategy
// and repeat, each recorded into the run's folder.
//
// Call [Run] with [Options]. For several runs in a row, [OpenLab] keeps the database between
// them. [LoadApp] and [Service] put an HTTP service of your own on trial. [Live], [Bench] and [ChooseRuntime]
// are what the workbench and the command line are built on, and few other programs need them.
package harness

import (
	"context"
	"errors"
	"time"

	"github.com/cachelab/cachelab/internal/app/service"
	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// Options are the choices that a scenario does not hold.
type Options struct {
	// Dir receives the record and the resolved scenario. It must be new or empty.
	Dir string
	// Runtime is where the servers run. Empty means Auto.
	Runtime Runtime
	// Redis and Database are the URLs of the servers, for the External runtime.
	Redis, Database string
	// RedisModules are files that each Redis loads, such as RedisBloom's. Only the Local runtime takes them.
	RedisModules []string
	// Service, if set, plays as the strategy named service.
	Service *Service
	// App does the same for an application that was not written for the lab. Set one of the two at most.
	App *App
	// Own is the caller's code, by the name of its strategy. One that the scenario lacks is added to it.
	Own map[string]strategies.Custom
	// Budget, if set, takes the place of the scenario's repeats, as --repeats auto does. Every strategy
	// is played in rounds until the verdict is clear or level, or another round would not fit in this time.
	// The first round is always played.
	Budget time.Duration
	// Notice, if set, is told of a long wait before the trials, such as for an image to be built.
	Notice func(string)
	// Progress, if set, is called as each trial starts and ends, and for each
	// bucket between. Calls do not overlap, and should return quickly.
	Progress func(Progress)
}

// Progress says where a run has got to.
type Progress struct {
	record.Opening
	// Run describes the scenario and its strategies. It must not be changed, and its Trials must not be read.
	Run *record.Run
	// Trial counts from 1, and a second attempt keeps its number.
	// With a Budget, Trials counts up to the end of the round that is being played.
	Trial, Trials int

	Played time.Duration  // of the trial's duration
	Bucket *record.Bucket // the one that has just closed, if any
	Ended  *record.Trial  // the trial that has just ended, if any
}

// Service is a user's own HTTP service. docs/reference/apps.md says what it is given and asked.
type Service struct {
	// Command starts one copy, by way of sh.
	Command string
	// URL is the path of a row, and Key its key in Redis, each with {id} in it. An empty Key means item:{id}.
	URL, Key string
	// Schema is SQL that makes a database of its own. With none, it reads the lab's table.
	Schema string
	// Wait is how long a copy may take to listen. Zero means 30 s.
	Wait time.Duration
}

// Run plays the scenario. After an error, or when the context ends, it still
// returns the run if any trial had finished. A scenario that cannot be run as
// written gives a *scenarios.Error, and a bad folder the error of record.Claim.
func Run(ctx context.Context, s *scenarios.Scenario, options Options) (*record.Run, error) {
	planned, err := options.plan(s)
	if err != nil {
		return nil, err
	}
	options.Runtime, _, err = chooseRuntime(ctx, planned, options.Runtime)
	if err != nil {
		return nil, err
	}
	release, err := record.Claim(options.Dir)
	if err != nil {
		return nil, err
	}
	lab, err := OpenLab(ctx, options)
	if err != nil {
		release()
		return nil, err
	}
	run, err := lab.runClaimed(ctx, planned, options, release)
	return run, errors.Join(err, lab.Close())
}

func (o Options) plan(s *scenarios.Scenario) (*plan.Run, error) {
	if o.Budget < 0 {
		return nil, &scenarios.Error{Source: s.Name, Cause: "the budget must not be negative"}
	}
	if o.Budget > 0 {
		s = withRepeats(s, 1)
	}
	supplied := plan.Supplied{Service: (*service.Flags)(o.Service), Code: o.Own}
	if o.App != nil {
		supplied.App = o.App.file
	}
	return plan.New(s, supplied)
}
