package faults

import (
	"context"
	"errors"
	"fmt"
)

// Reset breaks every connection between the app and a server with a TCP reset,
// as a proxy that restarts would. Calls in flight fail, and pools must fill again.
type Reset struct{}

// resettable is a link whose connections can be broken.
type resettable interface {
	ResetConnections() (broken int64)
}

// Inject implements Action.
func (*Reset) Inject(ctx context.Context, stage Stage) (Effect, error) {
	counts, failures := together(ctx, stage, func(server resettable, _ context.Context) (int64, error) {
		return server.ResetConnections(), nil
	})
	return Effect{Prove: func(context.Context) (string, error) {
		var broken int64
		for _, n := range counts {
			broken += n
		}
		if broken == 0 {
			return "", fmt.Errorf("%w: the app had no connection there", ErrNothingLeft)
		}
		return fmt.Sprintf("connections reset: %d", broken), nil
	}}, errors.Join(failures...)
}
