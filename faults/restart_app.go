package faults

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// RestartApp replaces an instance of the app with a new one, as a crash or a
// deployment would. Its requests in flight fail and its locks stay taken. It loses
// its memory, its connections to Redis and its background work.
type RestartApp struct{}

// replaceable is an instance of the app.
type replaceable interface {
	// Crash ends it, and returns what it lost. The others take its traffic.
	Crash() (requests, connections int64, err error)
	// Replace starts a new one in its place.
	Replace(ctx context.Context) error
}

// loss is what went with an instance that crashed.
type loss struct{ requests, connections int64 }

// Inject implements Action.
func (*RestartApp) Inject(ctx context.Context, stage Stage) (Effect, error) {
	began := time.Now()
	losses, failures := together(ctx, stage, func(instance replaceable, _ context.Context) (loss, error) {
		requests, connections, err := instance.Crash()
		return loss{requests, connections}, err
	})
	if err := errors.Join(failures...); err != nil {
		return notInjected(err), err
	}
	lost := map[Server]loss{}
	for i, server := range stage.Servers {
		lost[server] = losses[i]
	}
	supervise := func(ctx context.Context, instance replaceable) (string, error) {
		loss := lost[instance.(Server)]
		proof := fmt.Sprintf("lost %d requests in flight", loss.requests)
		if loss.connections > 0 { // those of a user's service cannot be counted
			proof += fmt.Sprintf(" and %d connections to Redis", loss.connections)
		}
		// An instance that cannot set itself up, with Redis down, is started again and again.
		var refusal string
		for pause := stage.For - time.Since(began); wait(ctx, pause); pause = 100 * time.Millisecond {
			err := instance.Replace(ctx)
			if err == nil {
				return fmt.Sprintf("%s, and was replaced %.2f s later", proof, time.Since(began).Seconds()), nil
			}
			refusal = ", and its replacement could not start: " + err.Error()
		}
		return proof + refusal, nil
	}
	return Effect{Prove: inBackground(ctx, reportEach(stage, supervise))}, nil
}
