package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/internal/search"
	"github.com/cachelab/cachelab/internal/suggest"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

type runFlags struct {
	strategies, sets, expect []string
	runtime, out, redisConf  string
	redisModules             []string
	repeats                  repeatsFlags
	own                      ownFlags
	output                   output

	overrides []scenarios.Override // from all the flags, once they are settled
}

func runCommand(f *runFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "run NAME|FILE...", Short: "Run scenarios and write their reports",
		Example: "  cachelab run breakdown\n" +
			"  cachelab run avalanche --strategy naive,jitter --set traffic.shoppers.rate=1000 --repeats 3\n" +
			"  cachelab run failover --repeats auto --budget 3m\n" +
			"  cachelab run breakdown --app app.yaml\n" +
			"  cachelab run breakdown --service 'node app.js' --url '/items/{id}'",
		Args: needs("a file, or a scenario that cachelab list names", cobra.MinimumNArgs(1)), ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			all, err := f.load(cmd, args)
			if err == nil {
				err = f.runAll(cmd.Context(), all)
			}
			return f.output.withJUnit(err)
		},
	}
	f.add(cmd, "write to `DIR` (default results/<scenario>/<time>)")
	f.repeats.allowAuto(cmd)
	cmd.Flags().StringArrayVar(&f.expect, "expect", nil, "add an expect `LINE`, such as 'service.db_queries < 10'; may be repeated")
	f.output.addJUnitFlag(cmd)
	return cmd
}

// add gives a command the flags that run, sweep and limit share.
func (f *runFlags) add(cmd *cobra.Command, aboutOut string) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.strategies, "strategy", nil, "run only these strategies, as `a,b`")
	addSetFlag(cmd, &f.sets)
	f.repeats.add(cmd)
	flags.Int64("seed", 0, "seed the first repeat with `N` (default: the scenario's, or 1)")
	addScaleFlag(cmd)
	flags.StringVar(&f.runtime, "runtime", "auto", "where servers run: local, docker, external, or auto for local if it can do the job")
	addRedisConfFlag(cmd, &f.redisConf)
	flags.StringArrayVar(&f.redisModules, "redis-module", nil, "have local servers load this module `FILE`, such as redisbloom.so; may be repeated")
	f.own.add(cmd)
	flags.StringVar(&f.out, "out", "", aboutOut)
	f.output.addFlag(cmd)
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("strategy", completeStrategies),
		cmd.RegisterFlagCompletionFunc("runtime", cobra.FixedCompletions(runtimeNames(), cobra.ShellCompDirectiveNoFileComp)),
		cmd.MarkFlagDirname("out"),
	))
}

// settle checks the flags, and reads the files that they name.
func (f *runFlags) settle(cmd *cobra.Command) (err error) {
	if !slices.Contains(runtimeNames(), f.runtime) {
		return suggest.Unknown("runtime", f.runtime, runtimeNames())
	}
	for i, name := range f.strategies {
		f.strategies[i] = strings.TrimSpace(name)
	}
	if err := f.repeats.check(cmd); err != nil {
		return err
	}
	if f.overrides, err = overridesWith(f.redisConf, cmd, f.sets); err != nil {
		return err
	}
	if f.own.strategies() == nil && slices.Contains(f.strategies, scenarios.Service) {
		return errors.New("the strategy named service needs a command: --app app.yaml, or --service 'node app.js' --url '/items/{id}'")
	}
	return f.own.settle(cmd, harness.Runtime(f.runtime))
}

// source reads a scenario's text once, so that editing the file cannot change a search midway.
func (f *runFlags) source(nameOrFile string) (search.Source, error) {
	text, err := scenarios.Source(nameOrFile)
	return func(extra ...scenarios.Override) (*scenarios.Scenario, error) {
		s, err := scenarios.Parse(nameOrFile, text, slices.Concat(f.overrides, extra)...)
		if err == nil && f.own.app != nil { // now, so that a runtime which has that database is chosen
			s = plan.OnEngine(s, f.own.app.Engine())
		}
		if err == nil {
			s, err = s.Supply(f.own.strategies()...)
		}
		if err == nil && len(f.strategies) > 0 {
			s, err = s.Select(slices.Concat(f.strategies, f.own.strategies()))
		}
		if err != nil {
			return nil, err
		}
		return s.Expecting(f.expect...)
	}, err
}

func (f *runFlags) options(runtime harness.Runtime) harness.Options {
	options := harness.Options{Dir: f.out, Runtime: runtime, Redis: f.own.redis, Database: f.own.database, Notice: notice}
	options.Budget, options.App = f.repeats.autoBudget(), f.own.app
	options.RedisModules = f.redisModules
	if f.own.service.Command != "" {
		options.Service = &f.own.service
	}
	return options
}

// load reads every scenario before the first runs, so that a mistake in the last costs no time.
func (f *runFlags) load(cmd *cobra.Command, names []string) (all []*scenarios.Scenario, _ error) {
	if err := f.settle(cmd); err != nil {
		return nil, err
	}
	for _, name := range names {
		source, err := f.source(name)
		if err != nil {
			return nil, err
		}
		s, err := source()
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

func (f *runFlags) runAll(ctx context.Context, all []*scenarios.Scenario) error {
	runtimes, err := chooseRuntimes(ctx, all, harness.Runtime(f.runtime))
	if err != nil {
		return blameServers(err)
	}
	progress := newProgress(all, f.repeats.autoBudget())
	for i, s := range all {
		options := f.options(runtimes[i])
		options.Progress = progress.followRun(s)
		run, dir, err := f.runOne(ctx, s, len(all) == 1, options)
		progress.clear()
		if err = blameServers(err); run != nil {
			err = cmp.Or(err, f.output.publish(dir, run))
		}
		if err != nil {
			return err
		}
	}
	ending := f.output.conclude()
	f.output.printNextStep(all[len(all)-1])
	return ending
}

func (f *runFlags) runOne(ctx context.Context, s *scenarios.Scenario, alone bool, options harness.Options) (*record.Run, string, error) {
	if alone && f.out != "" {
		run, err := harness.Run(ctx, s, options)
		return run, options.Dir, err
	}
	stem := datedFolder(cmp.Or(f.out, "results"), s.Name, "")
	options.Dir = stem
	for n := 2; ; n++ {
		// Another run may have begun in the same second.
		if run, err := harness.Run(ctx, s, options); !errors.Is(err, record.ErrOccupied) {
			return run, options.Dir, err
		}
		options.Dir = fmt.Sprint(stem, "-", n)
	}
}

func datedFolder(root, scenario, prefix string) string {
	return filepath.Join(root, scenario, prefix+time.Now().Format("2006-01-02T15-04-05"))
}
