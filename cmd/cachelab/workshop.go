package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/scenarios"
)

// hardestTrial has the workshop's highest rate, with room to spare, and its costliest moment: a collapse.
const hardestTrial = `
name: workshop-check
duration: 3s
database: {query_time: 40ms}
app: {timeout: 300ms}
traffic: [{rate: 4000, keys: {pattern: uniform, count: 1000}}]
faults: [{at: 1s, type: flush}]
strategies: [{name: naive}]
scale: `

// checkForWorkshop finds the largest scale at which this machine's trials are valid. Each divides the lessons' pools.
func checkForWorkshop(ctx context.Context, lang language.Language) error {
	dir, err := os.MkdirTemp("", "workshop-check-")
	if err != nil {
		return blameServers(err)
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	for i, scale := range []string{"1", "1/2", "1/5"} {
		s, err := scenarios.Parse("workshop-check", []byte(hardestTrial+scale))
		if err != nil {
			return err
		}
		notice(message.New("doctor.trial", "scale", scale).In(lang))
		run, err := harness.Run(ctx, s, harness.Options{Dir: fmt.Sprint(dir, "/", i), Notice: notice})
		switch {
		case err != nil:
			return blameServers(err)
		case !run.Summarize().Valid:
			cause := run.Trials[len(run.Trials)-1].Flaws()[0].Cause
			notice(message.New("doctor.invalid", "cause", run.Summarize().Messages.Find(cause)).In(lang))
		case i == 0:
			fmt.Println("ready")
			return nil
		default:
			fmt.Println(message.New("doctor.scale", "scale", scale).In(lang))
			return nil
		}
	}
	return failure{exitInconclusive, errors.New("this machine is too slow or too busy for trials; close other programs, or use the recordings of cachelab serve")}
}
