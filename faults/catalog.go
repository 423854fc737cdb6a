package faults

import (
	"reflect"
	"slices"
)

// Course is how a fault unfolds, which decides what its for means.
type Course int

// The courses of a fault.
const (
	Instant Course = iota // over at once; it takes no for
	Held                  // in place until undone after for, or to the end
	Passing               // ends by itself, after at least for
)

// Kind describes a type of fault that a scenario can name.
type Kind struct {
	Name    string
	Targets []string // those it accepts; the first is the default
	Course  Course
	New     func() Action
}

var (
	anyServer = []string{Master, Replica, Sentinel, Redis, Lock, Database}
	dataNodes = []string{Master, Replica, Redis}
	masters   = []string{Redis, Master}
)

var catalog = []Kind{
	{"delete", masters, Instant, func() Action { return &Delete{} }},
	{"flush", masters, Instant, func() Action { return &Flush{} }},
	{"kill", anyServer, Held, func() Action { return &Kill{} }},
	{"pause", anyServer, Held, func() Action { return &Pause{} }},
	{"restart", anyServer, Passing, func() Action { return &Restart{} }},
	{"cpu", anyServer, Held, func() Action { return &CPU{} }},
	{"latency", anyServer, Held, func() Action { return &Latency{} }},
	{"bandwidth", anyServer, Held, func() Action { return &Bandwidth{} }},
	{"partition", anyServer, Held, func() Action { return &Partition{From: "both"} }},
	{"blackhole", anyServer, Held, func() Action { return &Blackhole{} }},
	{"reset", anyServer, Instant, func() Action { return &Reset{} }},
	{"failover", []string{Master}, Instant, func() Action { return &Failover{} }},
	{"reshard", []string{Master}, Passing, func() Action { return &Reshard{Change: "add"} }},
	{"maxmemory", []string{Master, Redis}, Held, func() Action { return &MaxMemory{} }},
	{"maxclients", dataNodes, Held, func() Action { return &MaxClients{} }},
	{"remove_big_key", []string{Master}, Passing, func() Action { return &RemoveBigKey{Fields: 1_000_000, By: "del"} }},
	{"list_keys", []string{Master}, Passing, func() Action { return &ListKeys{Keys: 1_000_000, By: "keys"} }},
	{"slow_queries", []string{Database}, Held, func() Action { return &SlowQueries{} }},
	{"lock_table", []string{Database}, Held, func() Action { return &LockTable{} }},
	{"disconnect", []string{Instance, App}, Held, func() Action { return &Disconnect{} }},
	{"restart_app", []string{Instance, App}, Passing, func() Action { return &RestartApp{} }},
	{"deploy", []string{App, Instance}, Passing, func() Action { return &Deploy{} }},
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
