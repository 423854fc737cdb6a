package strategies

import (
	"cmp"
	"context"
	"time"
)

// This file holds the steps that write paths are made of.

func (p *Path) invalidate(ctx context.Context, id int64) error {
	return p.Redis.Do(ctx, "DEL", p.Key(id)).Err()
}

// put stores a deleted row too, as "not found": an empty key would invite a load of the old one.
func (p *Path) put(ctx context.Context, row Row) error {
	now := time.Now()
	entry := Entry{Row: row, Filled: now, Expires: now.Add(cmp.Or(p.Lifetime(row), p.TTL)), RebuildTime: p.QueryTime, Written: true}
	return p.Redis.Do(ctx, p.SetCommand(entry)...).Err()
}

// tolerate decides the fate of a write whose step in the cache has failed. Most
// services log it and acknowledge the write, since the database has it.
func (p *Path) tolerate(err error) error {
	if p.FailOnCacheError {
		return err
	}
	return nil
}

// fillOnlyGaps keeps a load from replacing what a writer has put in the cache meanwhile.
func (p *Path) fillOnlyGaps() {
	replace := p.Fill
	p.Fill = func(ctx context.Context, req Request, entry Entry) {
		if req.Replacing.IsZero() {
			p.Redis.Do(ctx, append(p.SetCommand(entry), "NX")...)
		} else {
			replace(ctx, req, entry)
		}
	}
}
