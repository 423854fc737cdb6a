package main

import (
	"fmt"
	"net"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/suggest"
	"github.com/cachelab/cachelab/internal/web"
)

func serveCommand() *cobra.Command {
	var options web.Options
	var listen, runtime string
	cmd := &cobra.Command{
		Use: "serve", Short: "Serve the workbench: lessons, free play and earlier runs, in the browser",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if own := []string{string(harness.Auto), string(harness.Local), string(harness.Docker)}; !slices.Contains(own, runtime) {
				return suggest.Unknown("runtime", runtime, own)
			}
			if options.Overrides, err = parseOverrides(cmd, nil); err != nil {
				return err
			}
			options.Runtime = harness.Runtime(runtime)
			workbench, err := web.New(options)
			if err != nil {
				return err
			}
			listener, err := net.Listen("tcp", listen)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --listen", err)
			}
			fmt.Println("Open", workbench.Address(listener))
			notice("Whoever has that address can start runs. Ctrl-C stops the workbench.")
			return blameServers(workbench.Serve(cmd.Context(), listener))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", "127.0.0.1:17000", "the `ADDRESS` to listen on")
	flags.StringVar(&options.Results, "results", "results", "the `DIR` that holds earlier runs, and receives new ones")
	flags.StringVar(&runtime, "runtime", "auto", "where servers run: local, docker, or auto for local if it can do the job")
	addScaleFlag(cmd)
	addLanguageFlag(cmd, &options.Language)
	return cmd
}
