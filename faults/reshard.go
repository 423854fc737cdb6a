package faults

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Reshard moves slots between the masters of a Cluster, with their keys: an even
// share to a new master, or all of one master's to the others. Clients learn of
// it by being redirected. The moves are spread over the fault's for.
type Reshard struct {
	Change string `yaml:"change" oneof:"add drain"`
}

// moveStep is a step of a reshard. It leaves no slot half moved.
type moveStep = func(ctx context.Context) (slots, keys int64, err error)

// slotOwner is a master of a Cluster. Its plans name the master that joins or leaves.
type slotOwner interface {
	PlanGrowth(ctx context.Context) (newcomer string, moves []moveStep, err error)
	PlanDrain(ctx context.Context) (leaver string, moves []moveStep, err error)
	// Disturbed says whether a fault has ever killed, frozen or cut off a node of its Cluster.
	Disturbed() bool
}

// Plan implements Planner.
func (r *Reshard) Plan(layout Layout) (Needs, error) {
	needs := Needs{Masters: layout.Strikes}
	if r.Change == "drain" {
		needs.Masters = -layout.Strikes
	}
	return needs, require(layout.Cluster, "only a cluster has slots to move; use topology: cluster")
}

// Inject implements Action.
func (r *Reshard) Inject(ctx context.Context, stage Stage) (Effect, error) {
	plan, direction := slotOwner.PlanGrowth, "to"
	if r.Change == "drain" {
		plan, direction = slotOwner.PlanDrain, "from"
	}
	var master string
	var moves []moveStep
	err := each(stage, func(shard slotOwner, ctx context.Context) (err error) {
		master, moves, err = plan(shard, ctx)
		return err
	})(ctx)

	return Effect{Prove: func(ctx context.Context) (string, error) {
		var slots, keys int64
		var note string
		began := time.Now()
		for i, move := range moves {
			if !wait(ctx, stage.For*time.Duration(i)/time.Duration(len(moves))-time.Since(began)) {
				note = ", and then the run ended"
				break
			}
			moving, cancel := regardless(ctx)
			movedSlots, movedKeys, err := move(moving)
			cancel()
			if slots, keys = slots+movedSlots, keys+movedKeys; err != nil {
				// It is a finding only if another fault is the cause.
				if !stage.Servers[0].(slotOwner).Disturbed() {
					return "", fmt.Errorf("after %d slots it stuck %w", slots, err)
				}
				note = ", and then it stuck " + err.Error()
				break
			}
		}
		if slots == 0 {
			return "", errors.New("no slot moved" + note)
		}
		return fmt.Sprintf("%d slots and %d keys moved %s %s in %.2f s%s", slots, keys, direction, master, time.Since(began).Seconds(), note), nil
	}}, err
}
