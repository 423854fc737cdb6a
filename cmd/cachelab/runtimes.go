package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/docker"
	"github.com/cachelab/cachelab/scenarios"
)

func runtimeNames() (names []string) {
	for _, runtime := range harness.Runtimes() {
		names = append(names, string(runtime))
	}
	return names
}

func notice(text string) { fmt.Fprintln(os.Stderr, text) }

// chooseRuntimes settles that of every scenario before the first runs, and says what auto chose.
func chooseRuntimes(ctx context.Context, all []*scenarios.Scenario, wanted harness.Runtime) (chosen []harness.Runtime, _ error) {
	var last string
	for _, s := range all {
		runtime, why, err := harness.ChooseRuntime(ctx, s, wanted)
		if err != nil {
			return nil, err
		}
		if chosen = append(chosen, runtime); wanted == harness.Auto && why != last {
			scope := ""
			if len(chosen) > 1 {
				scope = " from " + s.Name + " on"
			}
			notice(fmt.Sprintf("Runtime%s: %s, since %s.", scope, runtime, why))
			last = why
		}
	}
	return chosen, nil
}

func imagesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "images", Short: "Build the Docker runtime's image now, if it is missing", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			engine, err := docker.Connect(cmd.Context())
			if err != nil {
				return blameServers(err)
			}
			defer engine.Close()
			if err := engine.EnsureLabImage(cmd.Context(), notice); err != nil {
				return blameServers(err)
			}
			fmt.Println(docker.LabImage())
			return nil
		},
	}
}
