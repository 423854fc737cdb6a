package faults

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Deploy replaces the app's instances with a new release, one after another and
// spread over the fault's for. No request is lost, but each starts with empty memory.
// The release differs only for a layer that says so.
type Deploy struct{}

// upgradable is an instance of the app.
type upgradable interface {
	// Upgrade starts the new release, gives it the traffic, and lets the old one finish.
	Upgrade(ctx context.Context) error
}

// Inject implements Action.
func (*Deploy) Inject(_ context.Context, stage Stage) (Effect, error) {
	began := time.Now()
	return Effect{Prove: func(ctx context.Context) (string, error) {
		done := 0
		for _, server := range stage.Servers {
			due := stage.For * time.Duration(done) / time.Duration(max(1, len(stage.Servers)-1))
			if !wait(ctx, due-time.Since(began)) {
				break
			}
			if err := each(Stage{Servers: []Server{server}}, upgradable.Upgrade)(ctx); err != nil && ctx.Err() == nil {
				return "", fmt.Errorf("%s could not be replaced: %w", server.Name(), err)
			} else if err == nil {
				done++
			}
		}
		if done == 0 {
			return "", errors.New("the trial ended first")
		}
		return fmt.Sprintf("%d of %d instances run the new release", done, len(stage.Servers)), nil
	}}, nil
}
