package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/capture"
)

func importCommand() *cobra.Command {
	var options capture.Options
	var out output
	var dir string
	cmd := &cobra.Command{
		Use: "import FILE --out DIR", Short: "Make a scenario from MONITOR or INFO output, an access log or a cache trace",
		Example: "  timeout 30 redis-cli monitor > capture.txt\n  cachelab import capture.txt --out mine\n  cachelab run mine/scenario.yaml",
		Args:    needs("one file, or - for standard input", cobra.ExactArgs(1)),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if dir == "" {
				return errors.New("import needs a folder to write to: --out DIR")
			} else if inRange := options.Rate >= 0.01 && options.Rate <= 1e6; cmd.Flag("rate").Changed && !inRange {
				return errors.New("--rate must be from 0.01 to 1000000 requests a second")
			}
			input := os.Stdin
			if args[0] != "-" {
				if input, err = os.Open(args[0]); err != nil {
					return err
				}
				defer input.Close()
			}
			debug.SetGCPercent(15) // nearly all of the heap is one table of hashes, which costs nothing to mark
			options.Format = strings.ToLower(options.Format)
			found, err := capture.Import(cmd.Context(), input, dir, options)
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			out.terminal().Import(found, filepath.Join(dir, capture.ScenarioFile), filepath.Join(dir, capture.ReplayFile))
			return printJSON(out.json, found)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&dir, "out", "", "write the scenarios and the trace to `DIR`, which must be new or empty")
	flags.StringVar(&options.Format, "format", "", "one of "+strings.Join(capture.Formats(), ", ")+" (default: by the first lines)")
	flags.StringVar(&options.KeyColumn, "key-column", "", "the `NAME` of a CSV file's column of keys (default: key)")
	flags.Float64Var(&options.Rate, "rate", 0, "requests a second, for a capture with no times (default 1000), or in place of the mean of INFO")
	flags.BoolVar(&options.SkipFills, "skip-fills", false, "leave out a store that comes within a second after a read of its key, or before its miss")
	flags.BoolVar(&options.PrefixNames, "prefix-names", false, "name the keyspaces after their keys' prefixes, which puts that text in the files")
	flags.BoolVar(&out.json, "json", false, "print the findings as JSON, and nothing else, on standard output")
	addLanguageFlag(cmd, &out.language)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(capture.Formats(), cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}
