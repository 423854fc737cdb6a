package strategies

import (
	"fmt"

	"github.com/cachelab/cachelab/internal/rowid"
)

// KeyReplicas keeps a hot row under several keys.
//
// The problem: a key lives on one shard, so no number of shards spreads its load.
// The mechanism: the Hottest rows are stored Copies times, under names that fall
// in different slots, and a reader picks one at random.
// The price: knowing which keys are hot, which here is perfect. Every fill and delete
// is Copies commands, with a while between the first and the last. Hashing deals the
// copies unevenly, and every shard now carries a part of the load.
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
