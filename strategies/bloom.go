package strategies

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"sync"

	"github.com/bits-and-blooms/bloom/v3"
)

// Bloom answers "not found" for ids that are certainly not in the table.
//
// The problem: absent ids that never repeat defeat every cache.
// The mechanism: each row sets a few bits of a bitmap, and an id with any of its
// bits clear has no row. ErrorRate of the absent ids find all theirs set by
// chance and go through.
// The price: about 10 bits a row at 1%. The filter must learn of every insert,
// and cannot forget a deleted row. Kept in each instance, it learns of the others'
// inserts by Pub/Sub, a moment late or never. Kept in Redis it adds a round trip
// to each read, and once lost it reads as all zeros: every row is "not found"
// while the database looks healthy.
type Bloom struct {
	ErrorRate float64 `yaml:"error_rate" unit:"share" range:"0.0001%..50%"`
	Store     string  `yaml:"store" oneof:"local redis"`
	Learn     bool    `yaml:"learn"` // of inserts
	// NoticeLoss lets every id through while the filter is missing from Redis, and rebuilds it.
	NoticeLoss bool `yaml:"notice_loss"`
}

type filter interface {
	mayExist(ctx context.Context, id int64) (bool, error)
	add(ctx context.Context, id int64) error
}

// Check implements Checker.
func (b Bloom) Check(Env) error {
	if b.NoticeLoss && b.Store != "redis" {
		return errors.New("notice_loss needs store: redis, since a local filter is built anew with its instance")
	}
	return nil
}

// Install implements Layer.
func (b Bloom) Install(p *Path) {
	bits, hashes := bloom.EstimateParameters(uint(p.Rows), b.ErrorRate)
	shape := bloomShape{uint64(bits), hashes}
	var f filter
	if b.Store == "redis" {
		f = newRedisBloom(p, shape, b.NoticeLoss)
	} else {
		f = newLocalBloom(p, shape, b.Learn && p.Writes)
	}

	read, write := p.Read, p.Write
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		maybe, err := f.mayExist(ctx, req.ID)
		switch {
		case err != nil:
			return p.withoutCache(ctx, req, err, read)
		case !maybe:
			return filteredOut(req.ID), nil
		}
		return read(ctx, req)
	}
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		stored, err := write(ctx, change)
		// After the commit, so that a rebuild sees either the row or its bits. After
		// an error too, since the row may have landed and a needless bit does no harm.
		if b.Learn && change.Op == Insert {
			err = errors.Join(err, p.tolerate(f.add(context.WithoutCancel(ctx), change.ID)))
		}
		return stored, err
	}
}

type bloomShape struct {
	bits   uint64
	hashes uint
}

func (s bloomShape) offsets(id int64) []uint64 {
	offsets := bloom.Locations(idBytes(id), s.hashes)
	for i := range offsets {
		offsets[i] %= s.bits
	}
	return offsets
}

func idBytes(id int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(id)) }

// bitmap is in Redis's bit order: offset 0 is the top bit of byte 0.
type bitmap []byte

func (s bloomShape) empty() bitmap { return make(bitmap, s.bits/8+1) }

func (b bitmap) unset(offset uint64) bool { return b[offset/8]&(0x80>>(offset%8)) == 0 }

func (b bitmap) set(offsets ...uint64) {
	for _, offset := range offsets {
		b[offset/8] |= 0x80 >> (offset % 8)
	}
}

const insertsChannel = "bloom:inserts"

type localBloom struct {
	bloomShape
	path *Path
	mu   sync.RWMutex
	held bitmap
}

func newLocalBloom(p *Path, shape bloomShape, listen bool) *localBloom {
	l := &localBloom{bloomShape: shape, path: p, held: shape.empty()}
	if listen {
		p.hearIDs(insertsChannel, l.set)
	}
	p.OnSetup(func(ctx context.Context) error { return p.eachStartingID(ctx, l.set) })
	return l
}

func (l *localBloom) set(id int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held.set(l.offsets(id)...)
}

func (l *localBloom) mayExist(_ context.Context, id int64) (bool, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return !slices.ContainsFunc(l.offsets(id), l.held.unset), nil
}

func (l *localBloom) add(ctx context.Context, id int64) error {
	l.set(id)
	return l.path.publishID(ctx, insertsChannel, id)
}
