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
	"github.com/cachelab/cachelab/internal/search"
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
	f.add(cmd, "write to `DIR` (default results/<scenario>/<time>)")
	return cmd
}

// add gives a command the flags that run, sweep and limit share.
func (f *runFlags) add(cmd *cobra.Command, aboutOut string) {
	flags := cmd.Flags()
	flags.StringSliceVar(&f.strategies, "strategy", nil, "run only these strategies, as `a,b`")
	addSetFlag(cmd, &f.sets)
	flags.Int("repeats", 0, "play each strategy `N` times (default: the scenario's, or 1)")
	flags.Int64("seed", 0, "seed the first repeat with `N` (default: the scenario's, or 1)")
	addScaleFlag(cmd)
	flags.StringVar(&f.runtime, "runtime", "auto", "where servers run: local, docker, or auto for local if it can do the job")
	flags.StringVar(&f.out, "out", "", aboutOut)
	f.output.addFlag(cmd)
	cobra.CheckErr(errors.Join(
		cmd.RegisterFlagCompletionFunc("strategy", completeStrategies),
		cmd.RegisterFlagCompletionFunc("runtime", cobra.FixedCompletions(runtimeNames(), cobra.ShellCompDirectiveNoFileComp)),
		cmd.MarkFlagDirname("out"),
	))
}

// source reads a scenario's text once, so that editing the file cannot change a search midway.
func (f *runFlags) source(cmd *cobra.Command, nameOrFile string) (search.Source, error) {
	if f.runtime == "external" {
		return nil, errors.New("this release has no external runtime; use --runtime local or docker")
	} else if !slices.Contains(runtimeNames(), f.runtime) {
		return nil, suggest.Unknown("runtime", f.runtime, runtimeNames())
	}
	overrides, err := parseOverrides(cmd, f.sets)
	if err != nil {
		return nil, err
	}
	for i, name := range f.strategies {
		f.strategies[i] = strings.TrimSpace(name)
	}
	text, err := scenarios.Source(nameOrFile)
	return func(extra ...scenarios.Override) (*scenarios.Scenario, error) {
		s, err := scenarios.Parse(nameOrFile, text, slices.Concat(overrides, extra)...)
		if err != nil || len(f.strategies) == 0 {
			return s, err
		}
		return s.Select(f.strategies)
	}, err
}

// load reads every scenario before the first runs, so that a mistake in the last costs no time.
func (f *runFlags) load(cmd *cobra.Command, names []string) (all []*scenarios.Scenario, _ error) {
	for _, name := range names {
		source, err := f.source(cmd, name)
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
	progress := newProgress(all)
	for i, s := range all {
		options := harness.Options{Dir: f.out, Runtime: runtimes[i], Notice: notice, Progress: progress.follow(s.Name, s.Duration)}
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
