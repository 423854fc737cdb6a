// Package actions holds what an operator can do in the middle of an incident, one to a file.
//
// The names meant for use are [Action], which a scenario lists, and its steps:
// [Backfill], [Enable], [Disable] and [Pool]. A [Step] of your own is given [Controls], and may be a
// [Resizer], a [Switcher] or a [Disabler]. The rest are how the lab reads them.
package actions

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/naming"
	"github.com/cachelab/cachelab/strategies"
)

// Action is a step, with when it is taken.
type Action struct {
	Name string        `yaml:"name,omitempty"`
	At   time.Duration `yaml:"at" range:"0s..1h"`
	Step Step          `yaml:"-"`
}

// Called is the step's label, in any language. That of a step of your own stays as it is.
func (a Action) Called() message.Message {
	// A step of your own may embed a built-in one, and label itself differently.
	builtIn, ok := a.Step.(interface{ called() message.Message })
	if ok && builtIn.called().String() == a.Step.Label() {
		return builtIn.called()
	}
	return message.Literal(a.Step.Label())
}

// Step is one kind of action, with its parameters.
type Step interface {
	// Check refuses parameters that are missing.
	Check() error
	// Label names it on a chart.
	Label() string
	// Take returns when it is done, or the trial is, and says what came of it.
	Take(ctx context.Context, on Controls) (evidence string)
}

// Resizer is a step that calls Controls.ResizePool. The lab opens the connections beforehand.
type Resizer interface {
	// PoolSize is the largest that it asks for.
	PoolSize() int
}

// Switcher is a step that calls Controls.SwitchOn. The lab deploys the layer beforehand, switched off.
type Switcher interface {
	SwitchedLayer() strategies.Layer
}

// Disabler is a step that calls Controls.SwitchOff. The lab deploys the layer behind a switch.
type Disabler interface {
	// DisabledLayer is the name of one of the strategy's layers.
	DisabledLayer() string
}

// Controls are what the lab hands an action.
type Controls struct {
	Keys int64 // the rows that the traffic can ask for
	// Path is that of some instance that is up, or nil.
	Path       func() *strategies.Path
	SwitchOn   func(strategies.Layer)
	ResizePool func(ctx context.Context, connections int) error
	SwitchOff  func(layer string) (switchBackOn func())
	// Cached is Keys for each keyspace, and zero for one that lives only in Redis. It may be nil if there is one.
	Cached []int64
}

// Kind describes a type of action that a scenario can name.
type Kind struct {
	Name  string
	Price string // what it costs, as a phrase that a verdict can quote
	New   func() Step
}

var catalog = []Kind{
	builtIn("backfill", func() Step { return &Backfill{Jitter: strategies.Span{Share: 0.1}} }),
	builtIn("enable", func() Step { return &Enable{} }),
	builtIn("disable", func() Step { return &Disable{} }),
	builtIn("pool", func() Step { return &Pool{} }),
}

// builtIn takes the action's price from the message catalog.
func builtIn(name string, create func() Step) Kind {
	return Kind{Name: name, Price: message.New("price.action." + name).String(), New: create}
}

// Kinds lists every type of action.
func Kinds() []Kind { return slices.Clone(catalog) }

// Kind finds the action's entry in the catalog. For a step of your own it has
// only a name, which comes from the step's type.
func (a Action) Kind() Kind {
	for _, kind := range catalog {
		if reflect.TypeOf(kind.New()) == reflect.TypeOf(a.Step) {
			return kind
		}
	}
	return Kind{Name: naming.Own(a.Step)}
}
