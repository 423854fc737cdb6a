package faults

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// SlowQueries makes every read take longer inside PostgreSQL, as a bad plan
// would. Each holds its connection for longer, so the capacity falls.
type SlowQueries struct {
	Delay time.Duration `yaml:"delay" range:"1ms..1m"` // added to the query time
}

// slowable is a database whose reads can be slowed.
type slowable interface {
	SlowQueries(ctx context.Context, extra time.Duration) (Undo, error)
	// TimeRead times one read that is not counted, and gives what it takes with no fault.
	TimeRead(ctx context.Context) (took, usual time.Duration, err error)
}

// Plan implements Planner.
func (s *SlowQueries) Plan(Layout) (Needs, error) {
	return Needs{LabTable: true}, require(s.Delay > 0, "slow_queries needs a delay, such as delay: 100ms")
}

// Inject implements Action.
func (s *SlowQueries) Inject(ctx context.Context, stage Stage) (Effect, error) {
	undo, err := impose(ctx, stage, func(db slowable, ctx context.Context) (Undo, error) { return db.SlowQueries(ctx, s.Delay) })
	return Effect{Prove: reportEach(stage, s.prove), Undo: undo}, err
}

func (s *SlowQueries) prove(ctx context.Context, db slowable) (string, error) {
	took, usual, err := db.TimeRead(ctx)
	switch cutShort := errors.Is(err, context.DeadlineExceeded); {
	case cutShort && took < usual+shortestSilence:
		return "", errTooBrief
	case cutShort:
		return fmt.Sprintf("had not finished a read of %v after %d ms", usual, took.Milliseconds()), nil
	case err != nil:
		return "", fmt.Errorf("could not be read: %w", err)
	case took < usual+s.Delay:
		return "", fmt.Errorf("finished a read in %v, sooner than the delay allows", took)
	}
	return fmt.Sprintf("took %d ms over a read of %v", took.Milliseconds(), usual), nil
}
