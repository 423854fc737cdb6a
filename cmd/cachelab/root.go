package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

const exitCodes = "The exit code is the first of these that applies:\n" +
	"  130  the command was interrupted\n" +
	"    2  the usage or the input was wrong\n" +
	"    4  a server or the disk failed\n" +
	"    3  the result is inconclusive\n" +
	"    1  an expect line or your own service's SLO was missed, or a check of the audit failed\n" +
	"    0  none of the above"

// helpTemplate puts the usage first, where cobra would begin with the description.
const helpTemplate = `{{.UsageString}}`

const usageTemplate = `Usage:
  {{if .HasAvailableSubCommands}}{{.CommandPath}} COMMAND [flags]{{else}}{{.UseLine}}{{end}}

{{.Short}}.{{with .Long}}

{{. | trimTrailingWhitespaces}}{{end}}{{if .HasExample}}

Examples:
{{.Example}}{{end}}{{$all := .Commands}}{{range $group := .Groups}}

{{.Title}}:{{range $all}}{{if eq .GroupID $group.ID}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{else}}{{if .HasAvailableSubCommands}}

Commands:{{range $all}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}{{if .HasParent}}

Flags:
{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}{{else}}

` + exitCodes + `

For the flags of a command, run: cachelab COMMAND --help{{end}}
`

// rootCommand groups the commands by what a user has come to do.
func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "cachelab",
		Short:         "Break a cache on real Redis and a real database, and compare the mitigations",
		Example:       "  cachelab serve\n  cachelab run stampede\n  cachelab audit app.yaml",
		SilenceErrors: true, SilenceUsage: true,
	}
	root.SetHelpTemplate(helpTemplate)
	root.SetUsageTemplate(usageTemplate)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	add := func(task string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: task, Title: task})
		for _, cmd := range commands {
			cmd.GroupID = task
			root.AddCommand(cmd)
		}
	}
	const machine = "Look after this machine"
	add("Learn from the lessons", serveCommand(), listCommand(), runCommand(&runFlags{}), showCommand())
	add("Audit your app", auditCommand())
	add("Model your production",
		importCommand(), validateCommand(), explainCommand(), sweepCommand(), limitCommand(), schemaCommand())
	add("Read and share results", reportCommand(), compareCommand())
	add(machine, doctorCommand(), benchCommand(), imagesCommand(), cleanCommand(), versionCommand())
	root.SetHelpCommandGroupID(machine)
	root.SetCompletionCommandGroupID(machine)
	return root
}

func init() { cobra.EnableCommandSorting = false }
