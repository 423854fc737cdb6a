package faults

import (
	"context"

	"github.com/cachelab/cachelab/internal/message"
)

// LockTable holds the table as a migration would. Every read waits inside
// the database, and keeps its connection, while the server looks healthy.
type LockTable struct{}

// lockable is a database whose table can be locked.
type lockable interface {
	LockTable(ctx context.Context) (Undo, error)
	TableLocked(ctx context.Context) (bool, error)
}

// Plan implements Planner.
func (*LockTable) Plan(Layout) (Needs, error) { return Needs{LabTable: true}, nil }

// Inject implements Action.
func (*LockTable) Inject(ctx context.Context, stage Stage) (Effect, error) {
	undo, err := impose(ctx, stage, lockable.LockTable)
	return Effect{Prove: inEnglish(reportEach(stage, proveLocked)), Undo: undo}, err
}

func proveLocked(ctx context.Context, db lockable) (message.Message, error) {
	asking, cancel := regardless(ctx)
	defer cancel()
	if locked, err := db.TableLocked(asking); err != nil {
		return message.Message{}, message.NewError("failure.not_asked", "error", err)
	} else if !locked {
		return message.Message{}, message.NewError("failure.not_locked")
	}
	return message.New("seen.locked"), nil
}
