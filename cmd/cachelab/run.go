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
	"github.com/cachelab/cachelab/internal/suggest"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

type runFlags struct {
	strategies, sets []string
	runtime, out     string
	output           output
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use: "run NAME|FILE...", Short: "Run scenarios and write their reports",
		Example: "  cachelab run breakdown\n" +
			"  cachelab run avalanche --strategy naive,jitter --set traffic.shoppers.rate=1000 --repeats 3",
		Args: needs("a file, or a scenario that cachelab list names", cobra.MinimumNArgs(1)), ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			all, err := f.load(cmd, args)
			if err != nil {
				return err
			}
			return f.runAll(cmd.Context(), all)
		},
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.strategies, "strategy", nil, "run only these strategies, as `a,b`")
	addSetFlag(cmd, &f.sets)
	flags.Int("repeats", 0, "play each strategy `N` times (default: the scenario's, or 1)")
	flags.Int64("seed", 0, "seed the first repeat with `N` (default: the scenario's, or 1)")
	flags.StringVar(&f.runtime, "runtime", "auto", "where servers run: local, docker, or auto for local if it can do the job")
	flags.StringVar(&f.out, "out", "", "write to `DIR` (default results/<scenario>/<time>)")
	f.output.addFlag(cmd)
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("strategy", completeStrategies),
		cmd.RegisterFlagCompletionFunc("runtime", cobra.FixedCompletions(runtimeNames(), cobra.ShellCompDirectiveNoFileComp)),
		cmd.MarkFlagDirname("out"),
	))
	return cmd
}

// load reads every scenario before the first runs, so that a mistake in the last costs no time.
func (f *runFlags) load(cmd *cobra.Command, sources []string) ([]*scenarios.Scenario, error) {
	if f.runtime == "external" {
		return nil, errors.New("this release has no external runtime; use --runtime local or docker")
	} else if !slices.Contains(runtimeNames(), f.runtime) {
		return nil, suggest.Unknown("runtime", f.runtime, runtimeNames())
	}
	for _, name := range []string{"repeats", "seed"} {
		if flag := cmd.Flag(name); flag.Changed {
			f.sets = append(f.sets, name+"="+flag.Value.String())
		}
	}
	overrides, err := parseOverrides(f.sets)
	if err != nil {
		return nil, err
	}
	for i, name := range f.strategies {
		f.strategies[i] = strings.TrimSpace(name)
	}

	var all []*scenarios.Scenario
	for _, source := range sources {
		s, err := scenarios.Load(source, overrides...)
		if err == nil && len(f.strategies) > 0 {
			s, err = s.Select(f.strategies)
		}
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
	progress := newProgress(all)
	for i, s := range all {
		options := harness.Options{Dir: f.out, Runtime: runtimes[i], Notice: notice, Progress: progress.follow(s)}
		run, dir, err := f.runOne(ctx, s, len(all) == 1, options)
		progress.clear()
		if err = blameServers(err); run != nil {
			err = cmp.Or(err, f.output.publish(dir, run))
		}
		if err != nil {
			return err
		}
	}
	return f.output.conclude()
}

func (f *runFlags) runOne(ctx context.Context, s *scenarios.Scenario, alone bool, options harness.Options) (*record.Run, string, error) {
	if alone && f.out != "" {
		run, err := harness.Run(ctx, s, options)
		return run, options.Dir, err
	}
	stem := filepath.Join(cmp.Or(f.out, "results"), s.Name, time.Now().Format("2006-01-02T15-04-05"))
	options.Dir = stem
	for n := 2; ; n++ {
		// Another run may have begun in the same second.
		if run, err := harness.Run(ctx, s, options); !errors.Is(err, record.ErrOccupied) {
			return run, options.Dir, err
		}
		options.Dir = fmt.Sprint(stem, "-", n)
	}
}
