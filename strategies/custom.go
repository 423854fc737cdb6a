package strategies

import (
	"context"
	"errors"
	"slices"
)

// Slot is where a Custom layer goes. It wraps the built-in layers of that slot.
type Slot int

// The slots that are open to a Custom layer, outermost first.
const (
	Front        = Slot(front)        // Path.Read is all of one attempt, from the lookup on
	Coordination = Slot(coordination) // Path.Read is a miss: the query and the fill
	Guard        = Slot(guard)        // Path.Read is the database query alone
	Writing      = Slot(writing)      // Path.Write is the write path
)

// Slotted is a Layer of your own that chooses its slot. Any other goes in Front.
type Slotted interface {
	Slot() Slot
}

// Custom is a layer from outside this package. Make one with Wrap or Replace.
type Custom struct {
	slot    slot
	install func(*Path)
	whole   bool
}

// Wrap makes a layer of a function that does what Layer.Install does. It is called
// once for each instance of the app, so what it declares is that instance's own.
func Wrap(in Slot, install func(*Path)) Custom { return Custom{slot: slot(in), install: install} }

// Reader is a whole read path: its own lookup, its own fill and its own encoding.
// It gets rows from Path.Database, and answers an id that has none with an absent Row.
type Reader func(ctx context.Context, id int64) (Row, error)

// Replace makes a layer that puts a Reader in the place of cache-aside, once for each instance.
// The Reader should keep a row under Path.Key, which is the key that faults and writes delete.
func Replace(build func(*Path) Reader) Custom {
	return Custom{slot: lookup, whole: true, install: func(p *Path) {
		read := build(p)
		p.layout.opaque = true
		p.Read = func(ctx context.Context, req Request) (Answer, error) {
			row, err := read(ctx, req.ID)
			return Answer{Entry: Entry{Row: row}, Source: FromReader}, err
		}
	}}
}

// Install implements Layer.
func (c Custom) Install(p *Path) { c.install(p) }

// Replaces says whether it came from Replace.
func (c Custom) Replaces() bool { return c.whole }

// Check implements Checker. It refuses a slot that a batch would pass key by key.
func (c Custom) Check(env Env) error {
	batched := slices.ContainsFunc(env.Keyspaces, func(k Keyspace) bool { return k.Batched })
	if !batched || c.slot == guard || c.slot == writing {
		return nil
	}
	return errors.New("load: batch looks keys up and loads them together, and code of your own in this slot " +
		"takes one at a time; use load: each, or the slot Guard, which sees a batch as one load")
}

// Beside says why it cannot join a strategy's built-in layers, if it cannot.
func (c Custom) Beside(layers []Layer) error {
	switch {
	case c.install == nil:
		return errors.New("its code is empty; make it with strategies.Wrap or strategies.Replace")
	case !c.whole && !slices.Contains([]Slot{Front, Coordination, Guard, Writing}, Slot(c.slot)):
		return errors.New("its slot must be Front, Coordination, Guard or Writing")
	case c.whole && len(layers) > 0:
		return errors.New("its code replaces the whole read path, so it takes no built-in layer")
	}
	return nil
}
