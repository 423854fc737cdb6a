package faults

import (
	"context"
	"errors"
)

// Kill ends a server at once, as a crash would. Its undo starts the server
// again: Redis with what it is set to save, so by default empty, and PostgreSQL with its table.
type Kill struct{}

// Inject implements Action.
func (*Kill) Inject(ctx context.Context, stage Stage) (Effect, error) {
	effect := Effect{Prove: reportEach(stage, proveDead), Undo: each(stage, Process.Start)}
	return effect, each(stage, Process.Kill)(ctx)
}

func proveDead(ctx context.Context, server Link) (string, error) {
	err := server.Ping(ctx)
	switch {
	case err == nil:
		return "", errors.New("still answers")
	case errors.Is(err, context.DeadlineExceeded):
		return "", errors.New("neither answered nor hung up")
	}
	return "has exited and its connections close", nil
}
