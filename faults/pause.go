package faults

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Pause freezes a server, as a long fork or a starved virtual machine would.
// Connections stay open and nothing answers, so callers learn of it only by timing out.
type Pause struct{}

// silence is how long a paused server must ignore a ping. A running one answers
// in about a millisecond.
const silence = 200 * time.Millisecond

// shortestSilence is the least that is still evidence, when the undo cuts a ping short.
const shortestSilence = 20 * time.Millisecond

var errTooBrief = errors.New("was due to be restored before it could be tested")

// Inject implements Action.
func (*Pause) Inject(ctx context.Context, stage Stage) (Effect, error) {
	effect := Effect{Prove: proveEach(stage, proveFrozen), Undo: each(stage, Process.Resume)}
	return effect, each(stage, Process.Pause)(ctx)
}

func proveFrozen(ctx context.Context, server Link) (string, error) {
	took, err := timedPing(ctx, server, silence)
	switch {
	case err == nil:
		return "", errors.New("still answers")
	case !errors.Is(err, context.DeadlineExceeded):
		return "", fmt.Errorf("hung up instead of hanging: %w", err)
	}
	if took < shortestSilence {
		return "", errTooBrief
	}
	return fmt.Sprintf("ignored a ping for %d ms", took.Milliseconds()), nil
}

func timedPing(ctx context.Context, link Link, patience time.Duration) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	began := time.Now()
	err := link.Ping(ctx)
	return time.Since(began), err
}
