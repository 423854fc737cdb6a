package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/explain"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/scenarios"
)

func explainCommand() *cobra.Command {
	var sets []string
	var lang language.Language
	var asJSON bool
	cmd := &cobra.Command{
		Use: "explain NAME|FILE", Short: "Work out demand against capacity, and what a run would take, without starting any server",
		Example: "  cachelab explain mine.yaml\n  cachelab explain mine.yaml --set traffic.pages.rate=80000 --json",
		Args:    needs("one file, or one scenario that cachelab list names", cobra.ExactArgs(1)), ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			overrides, err := parseOverrides(cmd, sets)
			if err != nil {
				return err
			}
			text, err := scenarios.Source(args[0])
			if err != nil {
				return err
			}
			explanation, err := explain.Of(func(extra ...scenarios.Override) (*scenarios.Scenario, error) {
				return scenarios.Parse(args[0], text, slices.Concat(overrides, extra)...)
			})
			if err != nil {
				return err
			}
			t := terminal(os.Stdout)
			if asJSON {
				t = terminal(os.Stderr)
			}
			t.Language = lang
			for _, section := range explanation.Sections {
				t.Section(section.Heading, section.Sentences)
			}
			return printJSON(asJSON, explanation)
		},
	}
	addSetFlag(cmd, &sets)
	addScaleFlag(cmd)
	addLanguageFlag(cmd, &lang)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the figures as JSON, and nothing else, on standard output")
	return cmd
}
