package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/internal/alias"
	"github.com/cachelab/cachelab/internal/course"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/scenarios"
)

func listCommand() *cobra.Command {
	var lang language.Language
	cmd := &cobra.Command{
		Use: "list", Short: "List the built-in lessons and incidents by theme",
		Long: "In a terminal, each theme has a heading. In a pipe, every line begins with a lesson's name and ends with its theme.",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error { return listScenarios(os.Stdout, interactive(os.Stdout), lang) },
	}
	addLanguageFlag(cmd, &lang)
	return cmd
}

// listScenarios leaves out the headings for a script, which takes the first word of each line for a name.
func listScenarios(out io.Writer, headings bool, lang language.Language) error {
	for i, theme := range course.Themes() {
		if headings && i > 0 {
			fmt.Fprintln(out)
		}
		if headings {
			fmt.Fprintln(out, theme.Title.In(lang))
		}
		table := report.Table{Header: make([]string, 3), Words: 3}
		for _, name := range theme.Lessons {
			s, err := scenarios.Load(name)
			if err != nil {
				return err
			}
			title, aside := message.Authored(s.Title).In(lang), "["+theme.Title.In(lang)+"]"
			if headings {
				name, aside = "  "+name, otherNames(name, lang)
			}
			table.Rows = append(table.Rows, []string{name, title, aside})
		}
		_, rows := table.Aligned()
		fmt.Fprintln(out, strings.Join(rows, "\n"))
	}
	return nil
}

// otherNames gives a lesson's first alias. The manual has them all.
func otherNames(lesson string, lang language.Language) string {
	aliases := alias.Lessons[lesson]
	if len(aliases) == 0 {
		return ""
	}
	return message.New("list.alias", "name", aliases[0]).In(lang)
}
