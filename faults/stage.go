package faults

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// Stage is what the lab hands a fault.
type Stage struct {
	Servers []Server // those that the fault targets
	// Keys is how many rows the traffic can ask for, and Key names them in
	// Redis by rank of popularity, from 1.
	Keys int64
	Key  func(rank int64) string
	Seed int64
}

// Server is one Redis node, Sentinel or database. A fault asks it for the
// abilities below that it needs, so a new ability breaks no existing server.
type Server interface {
	Name() string
}

// Process controls a server's process.
type Process interface {
	Kill(ctx context.Context) error
	Start(ctx context.Context) error
	Pause(ctx context.Context) error
	Resume(ctx context.Context) error
}

// Link is the way from the app to a server.
type Link interface {
	// AddDelay changes by d the time for which replies are held back.
	AddDelay(d time.Duration)
	// Ping makes one round trip over the link, on a new connection.
	Ping(ctx context.Context) error
}

// Keyspace removes data from a Redis master.
type Keyspace interface {
	Delete(ctx context.Context, keys []string) (removed int64, err error)
	Flush(ctx context.Context) (removed int64, err error)
}

func as[Ability any](server Server) (Ability, error) {
	able, ok := server.(Ability)
	if !ok {
		return able, fmt.Errorf("%s cannot take this fault", server.Name())
	}
	return able, nil
}

// each applies a step to every server, whether or not it fails on some.
func each[Ability any](s Stage, step func(Ability, context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		var failures []error
		for _, server := range s.Servers {
			able, err := as[Ability](server)
			if err == nil {
				err = step(able, ctx)
			}
			failures = append(failures, err)
		}
		return errors.Join(failures...)
	}
}

// proveEach gathers a piece of evidence over the link of every server, all at once.
func proveEach(s Stage, prove func(context.Context, Link) (string, error)) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		proofs := make([]string, len(s.Servers))
		var group errgroup.Group
		for i, server := range s.Servers {
			group.Go(func() error {
				link, err := as[Link](server)
				if err != nil {
					return err
				}
				proof, err := prove(ctx, link)
				if err != nil {
					return fmt.Errorf("%s %w", server.Name(), err)
				}
				proofs[i] = server.Name() + " " + proof
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			return "", err
		}
		return strings.Join(proofs, "; "), nil
	}
}
