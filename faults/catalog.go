package faults

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/cachelab/cachelab/internal/naming"
)

// Course is how a fault unfolds, which decides what its for means.
type Course int

// The courses of a fault.
const (
	Instant Course = iota // over at once; it takes no for
	Held                  // in place until undone after for, or to the end
	Passing               // ends by itself, after at least for
)

// Kind describes a type of fault.
type Kind struct {
	Name    string
	Targets []string // those it accepts; the first is the default
	Course  Course
	New     func() Action // nil for a fault of your own
	// CanTarget says whether a server has the abilities that the fault uses. It is asked before any
	// server runs, so it may look only at the value's type. If it is nil, any server will do.
	CanTarget func(Server) bool
}

// Describer is an action of your own that says what kind of fault it is. It must give the Course
// unless that is Instant. Any other action is named after its type, takes any target, and is Held.
type Describer interface {
	Kind() Kind
}

var (
	anyServer = []string{Master, Replica, Sentinel, Redis, Lock, Database}
	anyTarget = slices.Concat(anyServer, []string{Instance, App})
	dataNodes = []string{Master, Replica, Redis}
	masters   = []string{Redis, Master}
	oneMaster = []string{Master}
)

var catalog = []Kind{
	{"delete", masters, Instant, with(Delete{}), has[Keyspace]},
	{"flush", masters, Instant, with(Flush{}), has[Keyspace]},
	{"kill", anyServer, Held, with(Kill{}), has[restartable]},
	{"pause", anyServer, Held, with(Pause{}), has[restartable]},
	{"restart", anyServer, Passing, with(Restart{}), has[restartable]},
	{"cpu", anyServer, Held, with(CPU{}), has[throttleable]},
	{"latency", anyServer, Held, with(Latency{}), has[Link]},
	{"bandwidth", anyServer, Held, with(Bandwidth{}), has[cappable]},
	{"partition", anyServer, Held, with(Partition{From: "both"}), has[holdable]},
	{"blackhole", anyServer, Held, with(Blackhole{}), has[swallower]},
	{"reset", anyServer, Instant, with(Reset{}), has[resettable]},
	{"failover", oneMaster, Instant, with(Failover{}), has[abdicator]},
	{"reshard", oneMaster, Passing, with(Reshard{Change: "add"}), has[slotOwner]},
	{"maxmemory", []string{Master, Redis}, Held, with(MaxMemory{}), has[limitable]},
	{"maxclients", dataNodes, Held, with(MaxClients{}), has[limitable]},
	{"remove_big_key", oneMaster, Passing, with(RemoveBigKey{Fields: 1_000_000, By: "del"}), has[neighbour]},
	{"list_keys", oneMaster, Passing, with(ListKeys{Keys: 1_000_000, By: "keys"}), has[neighbour]},
	{"slow_queries", []string{Database}, Held, with(SlowQueries{}), has[slowable]},
	{"lock_table", []string{Database}, Held, with(LockTable{}), has[lockable]},
	{"disconnect", []string{Instance, App}, Held, with(Disconnect{}), has[pluggable]},
	{"restart_app", []string{Instance, App}, Passing, with(RestartApp{}), has[replaceable]},
	{"deploy", []string{App, Instance}, Passing, with(Deploy{}), has[upgradable]},
}

func with[A any, Pointer interface {
	*A
	Action
}](defaults A) func() Action {
	return func() Action {
		action := defaults
		return Pointer(&action)
	}
}

func has[Ability any](server Server) bool {
	_, able := server.(Ability)
	return able
}

// Kinds lists every type of fault.
func Kinds() []Kind { return slices.Clone(catalog) }

// Kind finds the fault's entry in the catalog, or describes an action of your own.
// It is zero for a fault with no action.
func (f Fault) Kind() Kind {
	if f.Action == nil {
		return Kind{}
	}
	for _, kind := range catalog {
		if reflect.TypeOf(kind.New()) == reflect.TypeOf(f.Action) {
			return kind
		}
	}
	var own Kind
	if describer, ok := f.Action.(Describer); ok {
		own = describer.Kind()
	} else {
		own.Course = Held
	}
	own.Name = cmp.Or(own.Name, naming.Own(f.Action))
	own.New = nil
	if len(own.Targets) == 0 {
		own.Targets = anyTarget
	}
	return own
}

// Spares says whether the fault leaves the servers themselves as they are, and acts only
// on the links, the app, and the lab's own keys and table. A new fault is taken not to.
func (f Fault) Spares() bool {
	switch action := f.Action.(type) {
	case *Delete, *Flush, *Latency, *Bandwidth, *Blackhole, *Reset, *SlowQueries, *LockTable, *Disconnect, *RestartApp, *Deploy:
		return true
	case *Partition:
		return action.From == "clients" || f.Target == Database
	}
	return false
}
