package faults

import (
	"context"
	"errors"

	"github.com/cachelab/cachelab/internal/message"
)

// Kill ends a server at once, as a crash would. Its undo starts the server
// again: Redis with what it is set to save, so by default empty, and the database with its table.
type Kill struct{}

// Inject implements Action.
func (*Kill) Inject(ctx context.Context, stage Stage) (Effect, error) {
	effect := Effect{Prove: inEnglish(reportEach(stage, proveDead)), Undo: each(stage, Process.Start)}
	return effect, each(stage, Process.Kill)(ctx)
}

func proveDead(ctx context.Context, server Link) (message.Message, error) {
	err := server.Ping(ctx)
	switch {
	case err == nil:
		return message.Message{}, message.NewError("failure.still_answers")
	case errors.Is(err, context.DeadlineExceeded):
		return message.Message{}, message.NewError("failure.not_dead")
	}
	return message.New("seen.dead"), nil
}
