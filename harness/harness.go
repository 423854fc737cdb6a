// Package harness runs a scenario on real servers: one trial for each strategy
// and repeat, each recorded into the run's folder. It names no layer and no fault.
package harness

import (
	"context"
	"errors"
	"time"

	"github.com/cachelab/cachelab/internal/stack"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

// Options are the choices that a scenario does not hold.
type Options struct {
	// Dir receives the record and the resolved scenario. It must be new or empty.
	Dir string
	// Progress, if set, is called as each trial starts and ends, and for each
	// bucket between. Calls do not overlap, and should return quickly.
	Progress func(Progress)
}

// Progress says where a run has got to.
type Progress struct {
	record.Opening
	Trial, Trials int // from 1; a second attempt keeps its number

	Played time.Duration  // of the trial's duration
	Bucket *record.Bucket // the one that has just closed, if any
	Ended  *record.Trial  // the trial that has just ended, if any
}

// attempts is how often a trial is played before its flaws are reported.
const attempts = 2

// Run plays the scenario. After an error, or when the context ends, it still
// returns the run if any trial had finished. A scenario that cannot be run as
// written gives a *scenarios.Error, and a bad folder the error of record.Claim.
func Run(ctx context.Context, s *scenarios.Scenario, options Options) (_ *record.Run, err error) {
	if options.Progress == nil {
		options.Progress = func(Progress) {}
	}
	variants := make([]*scenarios.Scenario, len(s.Strategies))
	for i := range variants {
		if variants[i], err = s.For(i); err != nil {
			return nil, err
		}
	}
	release, err := record.Claim(options.Dir)
	if err != nil {
		return nil, err
	}
	lab, err := stack.Open()
	if err != nil {
		release()
		return nil, err
	}
	run := describe(s, variants, lab.Programs())
	if err = run.Save(options.Dir, s.YAML()); err == nil {
		err = playAll(ctx, run, variants, lab, options)
	}
	if err = errors.Join(err, lab.Close()); len(run.Trials) == 0 {
		release()
		return nil, err
	}
	return run, err
}

func playAll(ctx context.Context, run *record.Run, variants []*scenarios.Scenario, lab *stack.Lab, options Options) error {
	connections := 0
	for _, variant := range variants {
		connections = max(connections, variant.Database.Connections)
	}
	postgres, err := lab.StartPostgres(ctx, connections)
	if err != nil {
		return err
	}
	defer postgres.Close()

	// Repeats are the outer loop, so that a slow spell of the machine does not fall on one strategy.
	progress := Progress{Trials: run.Repeats * len(variants)}
	for repeat := range run.Repeats {
		for i, variant := range variants {
			progress.Trial++
			for attempt := range attempts {
				progress.Opening = record.Opening{
					Strategy: variant.Strategies[i].Name, Repeat: repeat, Attempt: attempt,
					Seed: run.Seed + int64(repeat), Cores: run.Environment.Cores,
				}
				t := trial{Scenario: variant, layers: variant.Strategies[i].Use, lab: lab, postgres: postgres, options: options, progress: progress}
				played, err := t.run(ctx)
				if err != nil {
					return err
				}
				if run.Trials = append(run.Trials, played); len(played.Flaws()) == 0 {
					break
				}
			}
		}
	}
	return nil
}
