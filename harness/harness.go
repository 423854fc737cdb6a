// Package harness runs a scenario on real servers: one trial for each strategy
// and repeat, each recorded into the run's folder. It names no layer and no fault.
package harness

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	labdb "github.com/cachelab/cachelab/internal/servers/db"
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
	// Service, if set, plays as the strategy named service.
	Service *Service
	// Own is the caller's code, by the name of its strategy. One that the scenario lacks is added to it.
	Own map[string]strategies.Custom
	// Notice, if set, is told of a long wait before the trials, such as for an image to be built.
	Notice func(string)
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
func Run(ctx context.Context, s *scenarios.Scenario, options Options) (*record.Run, error) {
	s, err := options.supply(s)
	if err != nil {
		return nil, err
	}
	if options.Runtime, _, err = ChooseRuntime(ctx, s, options.Runtime); err != nil {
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
	run, err := lab.runClaimed(ctx, s, options, release)
	return run, errors.Join(err, lab.Close())
}

// runClaimed releases the folder if it records no trial.
func (l *Lab) runClaimed(ctx context.Context, s *scenarios.Scenario, options Options, release func()) (run *record.Run, err error) {
	defer func() {
		if run == nil || len(run.Trials) == 0 {
			for _, stream := range s.Traffic {
				if stream.Keys.Trace != nil {
					_ = os.Remove(filepath.Join(options.Dir, stream.Keys.File))
				}
			}
			release()
			run = nil
		}
	}()
	if options.Progress == nil {
		options.Progress = func(Progress) {}
	}
	variants, err := variantsOf(l.placed(s))
	if err != nil {
		return nil, err
	}
	if run, err = describe(ctx, s, variants, l.servers, options); err != nil {
		return nil, err
	}
	run.Environment.Runtime = string(l.runtime)
	if err := errors.Join(run.Save(options.Dir, s.YAML()), saveTraces(options.Dir, s)); err != nil {
		return nil, err
	}
	return run, l.playAll(ctx, run, variants, options)
}

// saveTraces lets the folder's scenario repeat the run wherever the folder goes.
func saveTraces(dir string, s *scenarios.Scenario) (err error) {
	for _, stream := range s.Traffic {
		if keys := stream.Keys; keys.Trace != nil {
			err = errors.Join(err, os.WriteFile(filepath.Join(dir, keys.File), keys.Trace.Bytes(), 0o644))
		}
	}
	return err
}

func variantsOf(s *scenarios.Scenario) (variants []*scenarios.Scenario, err error) {
	variants = make([]*scenarios.Scenario, len(s.Strategies))
	for i := range variants {
		if variants[i], err = s.For(i); err != nil {
			return nil, err
		}
	}
	return variants, nil
}

func (l *Lab) playAll(ctx context.Context, run *record.Run, variants []*scenarios.Scenario, options Options) (err error) {
	connections := map[string]int{} // by image
	for i, variant := range variants {
		connections[variant.Database.Image] = max(connections[variant.Database.Image], variant.Strategies[i].MostConnections(variant.Database))
	}
	// A gate changes how a dead container looks to its peers, so all strategies have them or none.
	cuttable := slices.ContainsFunc(variants, func(s *scenarios.Scenario) bool { return redisSpec(s, scenarios.Strategy{}).Cuttable })
	databases := map[string]labdb.Server{}
	for image, most := range connections {
		if databases[image], err = l.database(ctx, image, most); err != nil {
			return err
		}
	}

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
				t := trial{
					Scenario: variant, strategy: variant.Strategies[i], cuttable: cuttable,
					lab: l.servers, redis: l.redis, postgres: databases[variant.Database.Image], options: options, progress: progress,
				}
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
