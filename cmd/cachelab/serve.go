package main

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/message"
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
			// The page names one scale for all its runs, and auto would take another for each.
			if scale := cmd.Flag("scale").Value.String(); strings.EqualFold(strings.TrimSpace(scale), "auto") {
				return errors.New("serve needs one scale for every lesson, so it does not take --scale auto; " +
					"give a fraction such as 1/2, or the one that cachelab doctor --workshop prints")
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
			fmt.Println(message.New("serve.open", "address", workbench.Address(listener)).In(options.Language))
			notice(message.New("serve.token").In(options.Language))
			return blameServers(workbench.Serve(cmd.Context(), listener))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&listen, "listen", "127.0.0.1:17000", "the `ADDRESS` to listen on")
	flags.StringVar(&options.Results, "results", "results", "the `DIR` that holds earlier runs, and receives new ones")
	flags.StringVar(&runtime, "runtime", "auto", "where servers run: local, docker, or auto for local if it can do the job")
	flags.String("scale", "", "shrink rates, keys and capacity together to this `fraction`, such as 1/2")
	addLanguageFlag(cmd, &options.Language)
	return cmd
}
