package strategies

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Confined is a layer that works only on one keyspace, only for the requests of one stream, or both.
// Confined to a stream, it still hears of every stream's writes, so what it keeps stays right.
type Confined struct {
	Layer
	Keyspace string `yaml:"keyspace,omitempty"`
	Stream   string `yaml:"stream,omitempty"`
}

// Bare is a layer without its switch and its confinement. It is the one that declares what the layer needs.
func Bare(layer Layer) Layer {
	switch wrapper := layer.(type) {
	case Switched:
		return Bare(wrapper.Layer)
	case Confined:
		return Bare(wrapper.Layer)
	}
	return layer
}

func confinementOf(layer Layer) Confined {
	if switched, ok := layer.(Switched); ok {
		return confinementOf(switched.Layer)
	}
	confined, _ := layer.(Confined)
	return confined
}

// The other layers change what Redis holds, which all streams share.
var byStream = []string{
	"pipeline", "fan_out", "backoff", "retry_budget", "validate", "local_cache", "bloom", "cuckoo", "refresh_ahead",
	"xfetch", "singleflight", "mutex", "redlock", "detached_fill", "breaker", "rate_limit", "adaptive_limit",
	"bulkhead", "newest_first", "replica_reads",
}

// Check implements Checker.
func (c Confined) Check(env Env) error {
	kind, builtIn := KindOf(c.Layer)
	position := env.keyspaceNamed(c.Keyspace)
	switch {
	case !builtIn:
		return fmt.Errorf("%s is your own, so it must choose its requests by itself", kind.Name)
	case c.Stream != "" && !slices.Contains(byStream, kind.Name):
		return fmt.Errorf("it changes what Redis holds for every stream, so it can be confined only to a keyspace; "+
			"these take a stream: %s", strings.Join(byStream, ", "))
	case c.Keyspace != "" && position < 0:
		return fmt.Errorf("there is no keyspace %.40q", c.Keyspace)
	case c.Keyspace != "" && env.Keyspaces[position].OnlyInRedis:
		return fmt.Errorf("%s lives only in Redis, so its reads go around the layers", c.Keyspace)
	}
	if checker, ok := c.Layer.(Checker); ok {
		env.confinedTo = c.Keyspace
		return checker.Check(env)
	}
	return nil
}

// Install implements Layer.
func (c Confined) Install(p *Path) {
	forStream := func(ctx context.Context) bool { return c.Stream == "" || p.StreamOf(ctx) == c.Stream }
	if c.Keyspace == "" {
		p.installWhere(c.Layer, condition{
			read:    func(ctx context.Context, _ int64) bool { return forStream(ctx) },
			command: func(ctx context.Context, _ any) bool { return forStream(ctx) },
		})
		return
	}

	position := p.keyspaceNamed(c.Keyspace)
	prefix := p.keyspace(position).prefix() // which a row's lock has in its key too
	where := condition{
		read: func(ctx context.Context, id int64) bool { return rowid.Keyspace(id) == position && forStream(ctx) },
		command: func(ctx context.Context, key any) bool {
			text, _ := key.(string)
			return strings.Contains(text, prefix) && forStream(ctx)
		},
	}
	kind, _ := KindOf(c.Layer)
	without := p.writeParts()
	p.confinedTo = c.Keyspace
	p.storingApart(position, kind.slot == keeping, func() { p.installWhere(c.Layer, where) })
	p.confinedTo = ""
	p.forkWrites(position, p.writeParts(), without)
}

// writeParts are those that change the stores, or look at what they hold.
type writeParts struct {
	write      Write
	invalidate func(ctx context.Context, id int64) error
	put        func(ctx context.Context, row Row) error
	fill       func(ctx context.Context, req Request, entry Entry)
	local      func(id int64) (Entry, bool)
}

func (p *Path) writeParts() writeParts {
	return writeParts{p.Write, p.Invalidate, p.Put, p.Fill, p.Local}
}

func (p *Path) forkWrites(keyspace int, with, without writeParts) {
	of := func(id int64) *writeParts { return either(rowid.Keyspace(id) == keyspace, &with, &without) }
	p.Write = func(ctx context.Context, change Change) (Stored, error) { return of(change.ID).write(ctx, change) }
	p.Invalidate = func(ctx context.Context, id int64) error { return of(id).invalidate(ctx, id) }
	p.Put = func(ctx context.Context, row Row) error { return of(row.ID).put(ctx, row) }
	p.Fill = func(ctx context.Context, req Request, entry Entry) { of(entry.ID).fill(ctx, req, entry) }
	p.Local = func(id int64) (Entry, bool) { return of(id).local(id) }
}
