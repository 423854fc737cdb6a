package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/internal/search"
	"github.com/cachelab/cachelab/record"
)

func reportCommand() *cobra.Command {
	var out output
	var merged string
	cmd := &cobra.Command{
		Use: "report DIR...", Short: "Judge and draw a run or a search again, with no server, or merge the shards of a sweep",
		Example:           "  cachelab report shards/* --out whole",
		Args:              needs("the folder of a run", cobra.MinimumNArgs(1)),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) > 1 || merged != "" || search.IsFolder(dirs[0]) {
				return out.reportSearch(dirs, merged)
			}
			run, err := record.Open(dirs[0])
			if err != nil {
				return err
			}
			if err := out.publish(dirs[0], run); err != nil {
				return err
			}
			return out.conclude()
		},
	}
	cmd.Flags().StringVar(&merged, "out", "", "merge the shards into `DIR` (default results/<scenario>/sweep-<time>)")
	out.addFlag(cmd)
	return cmd
}

// reportSearch reads every folder before it writes to any.
func (o *output) reportSearch(dirs []string, merged string) error {
	parts := make([]search.Folder, len(dirs))
	for i, dir := range dirs {
		var err error
		if parts[i], err = search.Open(dir); err != nil {
			return err
		} else if !parts[i].Same(parts[0]) {
			return fmt.Errorf("%s and %s are not parts of one search: their search.json files differ", dirs[0], dir)
		}
	}
	whole, home := search.Folder{Search: new(*parts[0].Search)}, dirs[0]
	if len(dirs) > 1 || merged != "" {
		if whole.Kind != record.KindSweep {
			return errors.New("only the folders of a sweep can be merged")
		}
		home = cmp.Or(merged, datedFolder("results", filepath.Base(whole.Scenario), "sweep-"))
		if err := whole.Claim(home); err != nil {
			return err
		}
		for i, part := range parts {
			if err := whole.Adopt(home, part, dirs[i]); err != nil {
				return err
			}
		}
	}
	summary := whole.Summarize()
	return cmp.Or(o.publishSearch(home, whole.Search, summary), searchJudgement(summary, false))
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
	return printJSON(o.json, summary)
}

func (o *output) publishSearch(dir string, searched *record.Search, summary *record.SearchSummary) error {
	if err := report.WriteSearch(dir, searched, summary); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	o.terminal().Search(searched, summary, filepath.Join(dir, report.Page))
	return printJSON(o.json, summary)
}

func printJSON[T any](wanted bool, result T) error {
	if !wanted {
		return nil
	}
	text, err := report.JSON(result)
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
