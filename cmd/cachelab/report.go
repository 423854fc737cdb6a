package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/record"
)

func reportCommand() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use: "report DIR", Short: "Judge and draw a run again from its folder, with no server",
		Args:              needs("the folder of a run", cobra.ExactArgs(1)),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			run, err := record.Open(args[0])
			if err != nil {
				return err
			}
			if err := out.publish(args[0], run); err != nil {
				return err
			}
			return out.conclude()
		},
	}
	out.addFlag(cmd)
	return cmd
}

// output reports runs, one after another.
type output struct {
	json      bool
	summaries []*record.Summary
	pages     []string
}

func (o *output) addFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print summary.json, and nothing else, on standard output")
}

func (o *output) terminal() report.Terminal {
	if o.json {
		return terminal(os.Stderr)
	}
	return terminal(os.Stdout)
}

func (o *output) publish(dir string, run *record.Run) error {
	summary, page := run.Summarize(), filepath.Join(dir, report.Page)
	o.summaries, o.pages = append(o.summaries, summary), append(o.pages, page)
	if err := report.Write(dir, run, summary); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	o.terminal().Results(run, summary)
	o.terminal().Verdict(summary, page)
	if !o.json {
		return nil
	}
	text, err := report.JSON(summary)
	if err == nil {
		_, err = os.Stdout.Write(text)
	}
	return err
}

// conclude gathers the verdicts of several runs at the end, where they can be seen together.
func (o *output) conclude() error {
	if t := o.terminal(); len(o.summaries) > 1 {
		fmt.Fprintln(t.Out, "\nVerdicts\n========")
		for i, summary := range o.summaries {
			fmt.Fprintln(t.Out)
			t.Verdict(summary, o.pages[i])
		}
	}
	return judgement(o.summaries...)
}
