package strategies

import (
	"fmt"

	"github.com/cachelab/cachelab/internal/rowid"
)

// KeyReplicas keeps a hot row under several keys.
//
// The problem: a key lives on one shard, so adding shards does not spread the traffic of a hot key.
// The mechanism: the Hottest rows are stored Copies times, under names that fall in different
// slots, and a reader picks one copy at random.
// The price: you must know which keys are hot, and this layer is given a perfect list. Every fill
// and delete takes Copies commands, and the copies differ until the last one is done. Hashing
// spreads the copies unevenly, and the hot key's traffic reaches other shards too.
type KeyReplicas struct {
	Hottest int64 `yaml:"hottest" range:"1..10000000" scale:"yes"`
	Copies  int   `yaml:"copies" range:"2..64"`
}

// CopiesOf implements Copier.
func (k KeyReplicas) CopiesOf(rows int64) int64 { return min(k.Hottest, rows) * int64(k.Copies) }

// Install implements Layer.
func (k KeyReplicas) Install(p *Path) {
	copies := func(id int64) int {
		if rowid.Row(id) <= k.Hottest {
			return k.Copies
		}
		return 1
	}
	name := func(id int64, n int) string {
		if n == 0 {
			return p.Key(id)
		}
		return fmt.Sprint(p.Key(id), "#", n)
	}
	keysOf := func(id int64) (keys []string) {
		for n := range copies(id) {
			keys = append(keys, name(id, n))
		}
		return keys
	}
	p.layout.key = func(id int64) string { return name(id, int((1-p.Random())*float64(copies(id)))) }
	p.layout.keys = keysOf
	p.layout.store = func(e Entry) (commands [][]any) {
		for _, key := range keysOf(e.ID) {
			commands = append(commands, p.setAs(key, e.encode(), e))
		}
		return commands
	}
}
