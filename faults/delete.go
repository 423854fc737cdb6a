package faults

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync/atomic"

	"github.com/cachelab/cachelab/internal/message"
)

// Delete removes some of the cached rows, as an invalidation or an eviction would.
type Delete struct {
	Hottest int64   `yaml:"hottest,omitempty" range:"1..10000000000" scale:"yes"`
	Share   float64 `yaml:"share,omitempty" unit:"share" range:"0.0001%..100%"`
	// Keyspace is the only one that loses rows. Empty: each that has a database behind it does.
	Keyspace string `yaml:"keyspace,omitempty"`
}

// Plan implements Planner.
func (d *Delete) Plan(Layout) (Needs, error) {
	if (d.Hottest > 0) == (d.Share > 0) {
		return Needs{}, errors.New("delete takes either hottest: N or share: 25%")
	}
	return Needs{RowKeys: true}, nil
}

// Inject implements Action.
func (d *Delete) Inject(ctx context.Context, stage Stage) (Effect, error) {
	keys := d.choose(stage)
	return remove(ctx, stage, func(server Keyspace) (int64, error) { return server.Delete(ctx, keys) })
}

// choose is seeded, so that every strategy loses the same keys.
func (d *Delete) choose(stage Stage) (keys []string) {
	keyspaces := stage.Keyspaces
	if len(keyspaces) == 0 {
		keyspaces = []KeyRange{{Keys: stage.Keys, KeysOf: stage.KeysOf}}
	}
	random := rand.New(rand.NewPCG(uint64(stage.Seed), 0))
	for _, rows := range keyspaces {
		if d.Keyspace == rows.Name || d.Keyspace == "" && !rows.OnlyInRedis {
			keys = append(keys, d.chooseIn(rows, random)...)
		}
	}
	return keys
}

func (d *Delete) chooseIn(rows KeyRange, random *rand.Rand) (keys []string) {
	for rank := int64(1); rank <= min(d.Hottest, rows.Keys); rank++ {
		keys = append(keys, rows.KeysOf(rank)...)
	}
	wanted := int64(math.Ceil(d.Share*float64(rows.Keys) - 1e-9))
	for rank := rows.Keys; wanted > 0; rank-- {
		if random.Int64N(rank) < wanted {
			keys = append(keys, rows.KeysOf(rank)...)
			wanted--
		}
	}
	return keys
}

// remove takes keys from every server. The proof is Redis's own count of them.
func remove(ctx context.Context, stage Stage, from func(Keyspace) (int64, error)) (Effect, error) {
	var removed atomic.Int64
	err := each(stage, func(server Keyspace, _ context.Context) error {
		n, err := from(server)
		removed.Add(n)
		return err
	})(ctx)
	prove := func(context.Context) (message.Message, error) {
		if removed.Load() == 0 {
			return message.Message{}, message.NewError("failure.no_keys", "nothing", ErrNothingLeft)
		}
		return message.New("proof.keys_removed", "keys", removed.Load()), nil
	}
	return Effect{Prove: inEnglish(prove)}, err
}
