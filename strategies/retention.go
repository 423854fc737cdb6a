package strategies

import (
	"context"
	"time"

	"github.com/cachelab/cachelab/internal/rowid"
)

// Retention is whether, and for how long past its lifetime, a path keeps a row in Redis.
// Its fields mean what those of Path do.
type Retention struct {
	KeepExpired, Uncached bool
	Grace                 time.Duration

	gapsOnly bool
}

// storage is what the layers that are confined to a keyspace have changed for it alone.
type storage struct {
	Retention
	layout    *layout
	fillAside func(context.Context, Entry)
}

// RetentionOf takes account of the layers that are confined to the row's keyspace.
func (p *Path) RetentionOf(id int64) Retention {
	if p.keyspaceOf(id).OnlyInRedis {
		return Retention{}
	}
	own := p.storage[rowid.Keyspace(id)]
	return Retention{
		KeepExpired: p.KeepExpired || own.KeepExpired, Uncached: p.Uncached || own.Uncached,
		Grace: max(p.Grace, own.Grace), gapsOnly: p.gapsOnly || own.gapsOnly,
	}
}

func (p *Path) layoutOf(id int64) *layout {
	if own := p.storage[rowid.Keyspace(id)].layout; own != nil {
		return own
	}
	return &p.layout
}

// storingApart keeps what install changes about storage to one keyspace.
func (p *Path) storingApart(keyspace int, replacesLayout bool, install func()) {
	retention := Retention{KeepExpired: p.KeepExpired, Uncached: p.Uncached, Grace: p.Grace, gapsOnly: p.gapsOnly}
	layout, fillAside := p.layout, p.fillAside
	install()

	own := &p.storage[keyspace]
	own.Retention = p.RetentionOf(rowid.Of(keyspace, 1))
	if replacesLayout {
		own.layout = new(p.layout)
	}
	if p.fillAside != nil {
		own.fillAside = p.fillAside
	}
	p.KeepExpired, p.Uncached = retention.KeepExpired, retention.Uncached
	p.Grace, p.gapsOnly = retention.Grace, retention.gapsOnly
	p.layout, p.fillAside = layout, fillAside
}
