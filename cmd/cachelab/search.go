package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/internal/search"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

func sweepCommand() *cobra.Command {
	var f runFlags
	var vary []string
	var shardText string
	cmd := &cobra.Command{
		Use: "sweep NAME|FILE --vary path=v1,v2,...", Short: "Run a scenario over one or two settings, and draw curves or heat maps",
		Example: "  cachelab sweep metastable --strategy naive --vary traffic.users.rate=600,1000,2000 --vary faults.loss.share=25%,50%,100%",
	}
	f.addSearch(cmd, func(source search.Source) (*search.Plan, error) {
		shard, err := search.ParseShard(shardText)
		if err != nil {
			return nil, err
		}
		return search.Sweep(source, vary, shard)
	})
	cmd.Flags().StringArrayVar(&vary, "vary", nil, "a setting and its values, as `path=v1,v2,...`; once or twice")
	cmd.Flags().StringVar(&shardText, "shard", "1/1", "play only part `i/n` of the points; cachelab report merges the folders")
	return cmd
}

func limitCommand() *cobra.Command {
	var f runFlags
	var vary []string
	var goal, precisionText string
	cmd := &cobra.Command{
		Use: "limit NAME|FILE --vary path=low..high", Short: "Find how far a setting can go before each strategy fails",
		Example: "  cachelab limit metastable --strategy naive,bulkhead --vary traffic.users.rate=400..4000",
	}
	f.addSearch(cmd, func(source search.Source) (*search.Plan, error) {
		digits, isPercent := strings.CutSuffix(precisionText, "%")
		percent, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
		if inRange := percent >= 1 && percent <= 50; err != nil || !isPercent || !inRange {
			return nil, fmt.Errorf("--precision %.40s: give a share from 1%% to 50%%", precisionText)
		} else if len(vary) != 1 {
			return nil, errors.New("limit needs --vary once, as in --vary traffic.users.rate=500..4000")
		}
		return search.Limit(source, vary[0], goal, percent/100)
	})
	cmd.Flags().StringArrayVar(&vary, "vary", nil, "the setting and its range, as `path=low..high`")
	cmd.Flags().StringVar(&goal, "goal", "", "what a strategy must achieve: slo or recovery (default: slo if the scenario has one)")
	cmd.Flags().StringVar(&precisionText, "precision", "10%", "stop when the interval is within this `share` of its upper end")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("goal", cobra.FixedCompletions([]string{record.GoalSLO, record.GoalRecovery}, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

// addSearch gives a command what sweep and limit share.
func (f *runFlags) addSearch(cmd *cobra.Command, planner func(search.Source) (*search.Plan, error)) {
	f.add(cmd, "write to `DIR`, or resume the search that is there (default results/<scenario>/"+cmd.Name()+"-<time>)")
	cmd.Args, cmd.ValidArgsFunction = needs("one file, or one scenario that cachelab list names", cobra.ExactArgs(1)), completeScenarios
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := f.settle(cmd); err != nil {
			return err
		}
		source, err := f.source(args[0])
		if err != nil {
			return err
		}
		plan, err := planner(source)
		if err != nil {
			return err
		}
		return f.search(cmd.Context(), plan)
	}
}

func (f *runFlags) search(ctx context.Context, plan *search.Plan) error {
	runtime, why, err := plan.ChooseRuntime(ctx, harness.Runtime(f.runtime))
	if err != nil {
		return blameServers(err)
	}
	dir := cmp.Or(f.out, datedFolder("results", plan.Scenario, plan.Kind+"-"))
	plan.Subject = f.own.digest()
	if err := plan.Claim(dir); err != nil {
		return err
	}
	if harness.Runtime(f.runtime) == harness.Auto {
		notice(fmt.Sprintf("Runtime: %s, since %s.", runtime, why))
	}
	if len(plan.Probes) > 0 {
		notice(fmt.Sprintf("Resuming in %s. Points already played: %d.", dir, len(plan.Probes)))
	} else {
		notice(fmt.Sprintf("Each point is saved as it ends. To resume after an interrupt, give the same command with --out %s", dir))
	}

	progress, options := newProgress(nil, 0), f.options(runtime)
	options.Dir = dir
	err = blameServers(plan.Run(ctx, search.Options{
		Options: options,
		Follow: func(step search.Step) func(harness.Progress) {
			progress.mayEndEarly = step.Scenario.Until == scenarios.Recovered
			progress.expect(step.Trials, step.PlayTime)
			return progress.follow(step.Label, step.Scenario.Duration)
		},
		Played: func(step search.Step, readings []record.Reading) {
			progress.clear()
			notice(step.Label + ": " + report.Brief(plan.Search, readings))
		},
	}))
	progress.clear()
	// Other shards may have added points to the folder.
	reading := plan.Claim(dir)
	summary := plan.Summarize()
	if err := cmp.Or(err, reading, f.output.publishSearch(dir, plan.Search, summary)); err != nil {
		return err
	}
	return searchJudgement(summary, true)
}
