package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/record"
)

// output reports runs, one after another.
type output struct {
	json      bool
	language  language.Language
	junit     string
	choice    report.Choice
	summaries []*record.Summary // of the whole runs, whatever is shown
	reports   []published
	explained map[string]bool
}

// published is a report that has been written.
type published struct {
	view report.View
	page string
}

func (o *output) addFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print summary.json, and nothing else, on standard output")
	addLanguageFlag(cmd, &o.language)
}

func addLanguageFlag(cmd *cobra.Command, lang *language.Language) {
	cmd.Flags().Var(lang, "lang", "the language of the output: en, or zh for Simplified Chinese")
}

func (o *output) terminal() report.Terminal {
	t := terminal(os.Stdout)
	if o.json {
		t = terminal(os.Stderr)
	}
	if o.explained == nil {
		o.explained = map[string]bool{}
	}
	t.Language, t.Explained = o.language, o.explained
	return t
}

func (o *output) publish(dir string, run *record.Run) error {
	summary, page := run.Summarize(), filepath.Join(dir, report.Page)
	view, err := report.Choose(run, summary, o.choice)
	if err != nil {
		return err
	}
	o.summaries, o.reports = append(o.summaries, summary), append(o.reports, published{view, page})
	if err := view.Write(dir, o.language); err != nil {
		return fmt.Errorf("writing the report: %w", err)
	}
	t := o.terminal()
	t.Results(view)
	t.Verdict(view)
	t.Closing(view, page)
	return printJSON(o.json, summary)
}

func (o *output) publishSearch(dir string, searched *record.Search, summary *record.SearchSummary) error {
	if err := report.WriteSearch(dir, searched, summary, o.language); err != nil {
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

// conclude gathers the headlines of several runs at the end, where they can be seen together.
func (o *output) conclude() error {
	if t := o.terminal(); len(o.summaries) > 1 {
		fmt.Fprintf(t.Out, "\n%s\n========\n", message.New("report.verdicts").In(o.language))
		for _, r := range o.reports {
			fmt.Fprintln(t.Out)
			t.Headline(r.view)
			t.Closing(r.view, r.page)
		}
	}
	return judgement(o.summaries...)
}

func (o *output) addJUnitFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.junit, "junit", "", "write the SLO, the expect lines and the lab's checks as JUnit XML to `FILE`")
}

// withJUnit writes the file whatever became of the runs, so that CI never reads one from an earlier build.
func (o *output) withJUnit(ending error) error {
	if o.junit == "" {
		return ending
	}
	var stopped string
	if ending != nil {
		stopped = ending.Error()
	}
	text, err := report.JUnit(o.summaries, stopped)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(o.junit), 0o755), os.WriteFile(o.junit, text, 0o644)); err != nil {
		return errors.Join(failure{exitBadInput, fmt.Errorf("--junit: %w", err)}, ending)
	}
	return ending
}
