package faults

import "context"

// Flush empties Redis with FLUSHALL: rows, nulls, locks and filters alike.
// On a server that the lab did not start, it deletes the lab's own keys instead.
type Flush struct{}

// Inject implements Action.
func (*Flush) Inject(ctx context.Context, stage Stage) (Effect, error) {
	return remove(ctx, stage, func(server Keyspace) (int64, error) { return server.Flush(ctx) })
}
