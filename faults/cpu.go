package faults

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// CPU limits a server's processor time, as a container's quota does. A server
// that has spent its share of a 100 ms period stands still for the rest of it.
type CPU struct {
	Limit float64 `yaml:"limit" unit:"share" range:"1%..100%"` // of one core
}

// throttleable meters a server's processor time.
type throttleable interface {
	LimitCPU(ctx context.Context, share float64) (Undo, error)
	// Throttling counts the kernel's periods under a limit, and those in which it stopped the server.
	Throttling(ctx context.Context) (metered, throttled int64, err error)
}

// Plan implements Planner.
func (c *CPU) Plan(Layout) (Needs, error) {
	return Needs{CPULimit: true}, require(c.Limit > 0, "cpu needs a share of one core, such as limit: 5%")
}

// Inject implements Action.
func (c *CPU) Inject(ctx context.Context, stage Stage) (Effect, error) {
	undo, err := impose(ctx, stage, func(server throttleable, ctx context.Context) (Undo, error) { return server.LimitCPU(ctx, c.Limit) })
	return Effect{Prove: reportEach(stage, proveMetered), Undo: undo}, err
}

func proveMetered(ctx context.Context, server throttleable) (string, error) {
	asking, cancel := regardless(ctx)
	defer cancel()
	meteredBefore, throttledBefore, errBefore := server.Throttling(asking)
	wait(ctx, 500*time.Millisecond)
	metered, throttled, err := server.Throttling(asking)
	if err := errors.Join(errBefore, err); err != nil {
		return "", fmt.Errorf("has no statistics: %w", err)
	}
	if metered <= meteredBefore {
		return "", errors.New("was not metered by the kernel, or not for a whole period")
	}
	if throttled == throttledBefore {
		return fmt.Sprintf("was metered by the kernel, and DID NOT REACH the limit in its first %d periods", metered-meteredBefore), nil
	}
	return fmt.Sprintf("was stopped by the kernel in %d of its first %d periods", throttled-throttledBefore, metered-meteredBefore), nil
}
