package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/appfile"
	"github.com/cachelab/cachelab/internal/audit"
	"github.com/cachelab/cachelab/internal/plan"
	"github.com/cachelab/cachelab/scenarios"
)

func showCommand() *cobra.Command {
	return &cobra.Command{
		Use: "show NAME", Short: "Print a built-in scenario, to read or to copy",
		Example: "  cachelab show breakdown > mine.yaml",
		Args:    needs("the name of a scenario", cobra.ExactArgs(1)), ValidArgsFunction: completeScenarios,
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := scenarios.Source(args[0])
			if err == nil {
				_, err = os.Stdout.Write(text)
			}
			return err
		},
	}
}

func validateCommand() *cobra.Command {
	var sets []string
	var redisConf string
	cmd := &cobra.Command{
		Use: "validate FILE...", Short: "Check scenarios and app files without starting any server",
		Args: needs("a scenario file", cobra.MinimumNArgs(1)), ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			overrides, err := overridesWith(redisConf, cmd, sets)
			if err != nil {
				return err
			}
			var refusals []error
			for _, source := range args {
				if err := validate(source, overrides); err != nil {
					refusals = append(refusals, err)
				} else {
					fmt.Printf("%s: ok\n", source)
				}
			}
			return errors.Join(refusals...)
		},
	}
	addSetFlag(cmd, &sets)
	addScaleFlag(cmd)
	addRedisConfFlag(cmd, &redisConf)
	return cmd
}

func validate(source string, overrides []scenarios.Override) error {
	if slices.Contains(scenarios.Lessons(), source) || !appfile.Is(source) {
		s, err := scenarios.Load(source, overrides...)
		if err != nil {
			return err
		}
		return plan.Validate(s)
	}
	if len(overrides) > 0 {
		return fmt.Errorf("%s is an app file, which takes no --set, --scale or --redis-conf", source)
	}
	app, err := appfile.Load(source)
	if err != nil {
		return err
	}
	return audit.Validate(app, nil)
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema with which editors complete scenarios",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error {
			_, err := os.Stdout.Write(scenarios.JSONSchema())
			return err
		},
	}
}

func addSetFlag(cmd *cobra.Command, sets *[]string) {
	cmd.Flags().StringArrayVar(sets, "set", nil, "change a setting, as `path=value`; may be repeated")
}

func addScaleFlag(cmd *cobra.Command) {
	cmd.Flags().String("scale", "", "shrink rates, keys and capacity together to this `fraction`, such as 1/10, or auto")
}

// parseOverrides adds the flags that are short for a --set.
func parseOverrides(cmd *cobra.Command, sets []string) ([]scenarios.Override, error) {
	for _, name := range []string{"repeats", "seed", "scale"} {
		if flag := cmd.Flag(name); flag != nil && flag.Changed {
			sets = append(slices.Clip(sets), name+"="+flag.Value.String())
		}
	}
	overrides := make([]scenarios.Override, len(sets))
	for i, text := range sets {
		var err error
		if overrides[i], err = scenarios.ParseOverride(text); err != nil {
			return nil, err
		}
	}
	return overrides, nil
}

// needs says what a command's arguments are, where cobra would only count them.
func needs(what string, check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if check(cmd, args) != nil {
			return fmt.Errorf("%s needs %s: %s", cmd.Name(), what, cmd.UseLine())
		}
		return nil
	}
}

// completeScenarios offers the lessons, and then the incidents. Shells offer files when none of them fits.
func completeScenarios(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	for _, name := range scenarios.Lessons() {
		kind := "lesson"
		if scenarios.IsIncident(name) {
			kind = "incident"
		}
		if strings.HasPrefix(name, typed) {
			offers = append(offers, cobra.CompletionWithDesc(name, kind))
		}
	}
	return offers, cobra.ShellCompDirectiveKeepOrder
}

func completeStrategies(_ *cobra.Command, args []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	chosen := typed[:strings.LastIndex(typed, ",")+1]
	for _, source := range args {
		if s, err := scenarios.Load(source); err == nil {
			for _, strategy := range s.Strategies {
				names = append(names, chosen+strategy.Name)
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
