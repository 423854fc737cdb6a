package strategies

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/bits-and-blooms/bloom/v3"
)

// Bloom answers "not found" for ids that are certainly not in the table.
//
// The problem: absent ids that never repeat defeat every cache.
// The mechanism: each row sets a few bits of a bitmap, and an id with any of its
// bits clear has no row. ErrorRate of the absent ids find all theirs set by
// chance and go through.
// The price: about 10 bits a row at 1%, and the filter must learn of every
// insert. Kept in Redis it adds a round trip to each read, and once lost it
// reads as all zeros: every row is "not found" while the database looks healthy.
type Bloom struct {
	ErrorRate float64 `yaml:"error_rate" unit:"share" range:"0.0001%..50%"`
	Store     string  `yaml:"store" oneof:"local redis"`
}

const bloomKey = "bloom:items"

// Install implements Layer.
func (b Bloom) Install(p *Path) {
	bits, hashes := bloom.EstimateParameters(uint(p.Rows), b.ErrorRate)
	shape := bloomShape{uint64(bits), hashes}

	var mayExist func(ctx context.Context, id int64) (bool, error)
	if b.Store == "redis" {
		mayExist = shape.inRedis(p)
	} else {
		mayExist = shape.inMemory(p)
	}

	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		maybe, err := mayExist(ctx, req.ID)
		switch {
		case err != nil:
			return p.withoutCache(ctx, req, err, next)
		case !maybe:
			return filteredOut(req.ID), nil
		}
		return next(ctx, req)
	}
}

type bloomShape struct {
	bits   uint64
	hashes uint
}

func (s bloomShape) offsets(id int64) []uint64 {
	offsets := bloom.Locations(binary.BigEndian.AppendUint64(nil, uint64(id)), s.hashes)
	for i := range offsets {
		offsets[i] %= s.bits
	}
	return offsets
}

// bitmap holds every row, in Redis's bit order: offset 0 is the top bit of byte 0.
func (s bloomShape) bitmap(rows int64) []byte {
	bitmap := make([]byte, (s.bits+7)/8)
	for id := int64(1); id <= rows; id++ {
		for _, offset := range s.offsets(id) {
			bitmap[offset/8] |= 0x80 >> (offset % 8)
		}
	}
	return bitmap
}

func (s bloomShape) inMemory(p *Path) func(context.Context, int64) (bool, error) {
	bitmap := s.bitmap(p.Rows)
	unset := func(offset uint64) bool { return bitmap[offset/8]&(0x80>>(offset%8)) == 0 }
	return func(_ context.Context, id int64) (bool, error) {
		return !slices.ContainsFunc(s.offsets(id), unset), nil
	}
}

func (s bloomShape) inRedis(p *Path) func(context.Context, int64) (bool, error) {
	if p.Instance == 0 {
		p.OnSetup(func(ctx context.Context) error {
			if err := p.Redis.Do(ctx, "SET", bloomKey, s.bitmap(p.Rows)).Err(); err != nil {
				return fmt.Errorf("storing the Bloom filter: %w", err)
			}
			return nil
		})
	}
	return func(ctx context.Context, id int64) (bool, error) {
		command := []any{"BITFIELD_RO", bloomKey}
		for _, offset := range s.offsets(id) {
			command = append(command, "GET", "u1", offset)
		}
		bits, err := p.Redis.Do(ctx, command...).Int64Slice()
		return !slices.Contains(bits, 0), err
	}
}
