package faults

import (
	"context"
	"errors"
	"fmt"
)

// LockTable holds the table as a migration would. Every read waits inside
// PostgreSQL, and keeps its connection, while the server looks healthy.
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
	return Effect{Prove: reportEach(stage, proveLocked), Undo: undo}, err
}

func proveLocked(ctx context.Context, db lockable) (string, error) {
	asking, cancel := regardless(ctx)
	defer cancel()
	if locked, err := db.TableLocked(asking); err != nil {
		return "", fmt.Errorf("could not be asked: %w", err)
	} else if !locked {
		return "", errors.New("still lets the table be read")
	}
	return "refused a read lock on the table", nil
}
