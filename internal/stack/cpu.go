package stack

import (
	"context"
	"errors"
	"fmt"
)

// LimitCPU allows the server a share of one core.
func (s *server) LimitCPU(ctx context.Context, share float64) (Undo, error) {
	host, able := s.host.(throttler)
	if !able {
		return nil, fmt.Errorf("%s is no container", s.name)
	}
	return s.shares.add(ctx, share, func(ctx context.Context, shares []float64) error {
		s.control.Lock()
		defer s.control.Unlock()
		return host.LimitCPU(ctx, lowest(shares))
	})
}

// Throttling counts the kernel's periods under a CPU limit, and those in which it stopped the server.
func (s *server) Throttling(ctx context.Context) (metered, throttled int64, err error) {
	if host, able := s.host.(throttler); able {
		return host.Throttling(ctx)
	}
	return 0, 0, errors.ErrUnsupported
}
