// Package faults holds the ways in which the lab breaks things, one to a file.
// A fault acts on the servers that it is given, can show that it took effect,
// and brings its own undo.
package faults

import (
	"context"
	"reflect"
	"slices"
	"time"
)

// Targets of a fault.
const (
	Master   = "master"   // the current master of one shard
	Replica  = "replica"  // one replica of one shard
	Sentinel = "sentinel" // one Sentinel
	Redis    = "redis"    // every data node
	Database = "database"
)

// Fault is an action, with when and where it strikes.
type Fault struct {
	Name   string        `yaml:"name,omitempty"`
	At     time.Duration `yaml:"at" range:"0s..1h"`
	For    time.Duration `yaml:"for,omitempty" range:"50ms..1h"` // zero: until the trial ends
	Target string        `yaml:"target" oneof:"master replica sentinel redis database"`
	Shard  *int          `yaml:"shard,omitempty" range:"0..15"`
	Index  *int          `yaml:"index,omitempty" range:"0..15"`
	Action Action        `yaml:"-"`
}

// Action is one kind of fault, with its parameters.
type Action interface {
	// Inject returns as soon as the fault is in place. Even with an error, the
	// effect's Undo reverses whatever was done.
	Inject(ctx context.Context, stage Stage) (Effect, error)
}

// Checker is an action whose parameters may be missing or contradict each other.
type Checker interface {
	Check() error
}

// Effect is a fault in place.
type Effect struct {
	// Prove returns evidence that the fault took effect. Its context ends when
	// the fault is due to be undone.
	Prove func(ctx context.Context) (string, error)
	// Undo is nil for a fault that cannot be undone.
	Undo func(ctx context.Context) error
}

// Kind describes a type of fault that a scenario can name.
type Kind struct {
	Name     string
	Targets  []string // those it accepts; the first is the default
	Undoable bool
	New      func() Action
}

var (
	anyServer = []string{Master, Replica, Sentinel, Redis, Database}
	masters   = []string{Redis, Master}
)

var catalog = []Kind{
	{"delete", masters, false, func() Action { return &Delete{} }},
	{"flush", masters, false, func() Action { return &Flush{} }},
	{"kill", anyServer, true, func() Action { return &Kill{} }},
	{"pause", anyServer, true, func() Action { return &Pause{} }},
	{"latency", anyServer, true, func() Action { return &Latency{} }},
}

// Kinds lists every type of fault.
func Kinds() []Kind { return slices.Clone(catalog) }

// Kind finds the fault's entry in the catalog. It is zero for an unknown action.
func (f Fault) Kind() Kind {
	for _, kind := range catalog {
		if reflect.TypeOf(kind.New()) == reflect.TypeOf(f.Action) {
			return kind
		}
	}
	return Kind{}
}
