package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/search"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

func compareCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use: "compare DIR DIR", Short: "Set two runs side by side, and say which changes exceed the noise",
		Args:              needs("the folders of two runs", cobra.ExactArgs(2)),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, dirs []string) error {
			var summaries [2]*record.Summary
			var settings [2]*scenarios.Scenario
			for i, dir := range dirs {
				if search.IsFolder(dir) {
					return fmt.Errorf("%s holds a search, not a run; its runs are under %s", dir, filepath.Join(dir, "points"))
				}
				run, err := record.Open(dir)
				if err != nil {
					return err
				}
				if settings[i], err = scenarios.Load(filepath.Join(dir, record.ScenarioFile)); err != nil {
					return err
				}
				summaries[i] = run.Summarize()
			}
			comparison := record.Compare(summaries[0], summaries[1], dirs[0], dirs[1], scenarios.Differences(settings[0], settings[1]))
			if len(comparison.Changes) == 0 {
				return fmt.Errorf("%s and %s have no strategy of the same name to compare", dirs[0], dirs[1])
			}
			out.terminal().Comparison(comparison)
			if err := printJSON(out.json, comparison); err != nil || comparison.Valid {
				return err
			}
			return failure{code: exitInconclusive}
		},
	}
	cmd.Flags().BoolVar(&out.json, "json", false, "print the comparison as JSON, and nothing else, on standard output")
	addLanguageFlag(cmd, &out.language)
	return cmd
}
