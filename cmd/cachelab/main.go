// Command cachelab compares cache mitigations on real Redis and PostgreSQL.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"github.com/cachelab/cachelab/internal/report"
	"github.com/cachelab/cachelab/internal/servers"
)

func main() { os.Exit(execute()) }

func execute() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A reader that goes away, as head does, must not end the lab before it has removed its servers.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	err := rootCommand().ExecuteContext(ctx)
	if ctx.Err() != nil {
		err = failure{exitInterrupted, errors.Join(errors.New("interrupted"), servers.LeftBehind(err))}
	}
	if err != nil && err.Error() != "" {
		fmt.Fprintln(os.Stderr, "cachelab:", err)
	}
	return exitCode(err)
}

// interactive says whether a file is a terminal that can redraw a line.
func interactive(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func terminal(file *os.File) report.Terminal {
	return report.Terminal{Out: file, Color: interactive(file) && os.Getenv("NO_COLOR") == ""}
}
