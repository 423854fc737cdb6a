package actions

import (
	"context"
	"errors"
	"fmt"
)

// Pool changes the number of database connections. A pool that shrinks waits for queries to end.
type Pool struct {
	Connections int `yaml:"connections" range:"1..1000000" scale:"exact"`
}

// Check implements Step.
func (p *Pool) Check() error {
	if p.Connections == 0 {
		return errors.New("pool needs its new size, as in connections: 40")
	}
	return nil
}

// PoolSize implements Resizer.
func (p *Pool) PoolSize() int { return p.Connections }

// Label implements Step.
func (p *Pool) Label() string { return fmt.Sprint("pool of ", p.Connections) }

// Take implements Step.
func (p *Pool) Take(ctx context.Context, on Controls) string {
	if err := on.ResizePool(ctx, p.Connections); err != nil {
		return "it was not finished: " + err.Error()
	}
	return fmt.Sprintf("the app has %d connections from here on", p.Connections)
}
