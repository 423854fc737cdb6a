package main

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/servers"
)

func cleanCommand() *cobra.Command {
	var lang language.Language
	cmd := &cobra.Command{
		Use: "clean", Short: "Remove the servers and folders of runs that were killed", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Remove the servers, containers, networks and temporary folders of this user's runs that were killed.\nRuns in progress, results and other servers are left alone.",
		RunE: func(cmd *cobra.Command, _ []string) error {
			leftovers := servers.Leftovers(cmd.Context())
			if len(leftovers) == 0 {
				fmt.Println(message.New("clean.nothing").In(lang))
			}
			var failures []error
			for _, leftover := range leftovers {
				if err := leftover.Remove(cmd.Context()); err != nil {
					failures = append(failures, err)
				} else {
					fmt.Println(message.New("clean.removed", "folder", leftover.Dir, "servers", leftover.Servers).In(lang))
				}
			}
			return blameServers(errors.Join(failures...))
		},
	}
	addLanguageFlag(cmd, &lang)
	return cmd
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "version", Short: "Print the version", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		Run: func(*cobra.Command, []string) {
			fmt.Printf("cachelab %s %s %s/%s\n", harness.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
		},
	}
}
