package faults

import (
	"context"
	"fmt"
)

// MaxClients lowers the number of connections that Redis accepts. It closes none,
// so a full pool notices nothing until it has to connect again.
type MaxClients struct {
	Limit int64 `yaml:"limit" range:"1..10000"`
}

// Plan implements Planner.
func (m *MaxClients) Plan(Layout) (Needs, error) {
	return Needs{}, require(m.Limit > 0, "maxclients needs a count, such as limit: 20")
}

// Inject implements Action.
func (m *MaxClients) Inject(ctx context.Context, stage Stage) (Effect, error) {
	undo, err := impose(ctx, stage, func(server limitable, ctx context.Context) (Undo, error) {
		return server.Limit(ctx, "maxclients", m.Limit)
	})
	return Effect{Undo: undo, Prove: reportEach(stage, func(ctx context.Context, server limitable) (string, error) {
		info, err := limitInForce(ctx, server, "maxclients", m.Limit, "connected_clients")
		if err != nil {
			return "", err
		}
		return fmt.Sprintf("reports a maxclients of %d, with %d connected", m.Limit, info[0]), nil
	})}, err
}
