package faults

import (
	"context"
	"errors"
	"time"

	"github.com/cachelab/cachelab/internal/message"
)

// SlowQueries makes every read take longer inside the database, as a bad plan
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
	return Effect{Prove: inEnglish(reportEach(stage, s.prove)), Undo: undo}, err
}

func (s *SlowQueries) prove(ctx context.Context, db slowable) (message.Message, error) {
	took, usual, err := db.TimeRead(ctx)
	switch cutShort := errors.Is(err, context.DeadlineExceeded); {
	case cutShort && took < usual+shortestSilence:
		return message.Message{}, errTooBrief
	case cutShort:
		return message.New("seen.read_pending", "usual", usual, "millis", took.Milliseconds()), nil
	case err != nil:
		return message.Message{}, message.NewError("failure.not_read", "error", err)
	case took < usual+s.Delay:
		return message.Message{}, message.NewError("failure.read_early", "took", took)
	}
	return message.New("seen.read_slow", "millis", took.Milliseconds(), "usual", usual), nil
}
