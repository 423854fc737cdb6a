package strategies

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/bits-and-blooms/bloom/v3"
)

// Bloom is a Bloom filter. It answers "not found" for ids that are certainly not in the table.
//
// The problem: requests for absent ids that never repeat miss every cache and reach the database.
// The mechanism: each row sets a few bits of a bitmap, so an id with any of its bits clear has no
// row. A share ErrorRate of the absent ids find all their bits set by chance, and get through.
// The price: about 10 bits for each row at an error rate of 1%. The filter must hear of every
// insert, and cannot forget a deleted row. A filter in each instance hears of the others' inserts
// by Pub/Sub, so it hears late, or never if a message is lost. A filter in Redis adds a round trip
// to each read. If Redis loses it, it reads as all zeros, and every row is "not found" while the
// database looks healthy.
type Bloom struct {
	ErrorRate float64 `yaml:"error_rate" unit:"share" range:"0.0001%..50%"`
	Store     string  `yaml:"store" oneof:"local redis module"` // redis is a plain bitmap, and module is RedisBloom
	Learn     bool    `yaml:"learn"`                            // of inserts
	// NoticeLoss lets every id through while the filter is missing from Redis, and rebuilds it.
	NoticeLoss bool `yaml:"notice_loss"`
}

// bloomFilter is a bitmap in Redis's bit order: offset 0 is the top bit of byte 0.
type bloomFilter struct {
	bloomSize
	bitmap []byte
}

func newBloomFilter(size bloomSize) bloomFilter {
	return bloomFilter{bloomSize: size, bitmap: make([]byte, size.bits/8+1)}
}

func (f bloomFilter) add(id int64) {
	for _, offset := range f.offsets(id) {
		f.set(offset)
	}
}

// mayContain is never false of an id that was added.
func (f bloomFilter) mayContain(id int64) bool {
	for _, offset := range f.offsets(id) {
		if !f.isSet(offset) {
			return false
		}
	}
	return true
}

func (f bloomFilter) set(offset uint64) { f.bitmap[offset/8] |= 0x80 >> (offset % 8) }

func (f bloomFilter) isSet(offset uint64) bool { return f.bitmap[offset/8]&(0x80>>(offset%8)) != 0 }

// bloomSize is how many bits a filter has, and how many of them each id sets.
type bloomSize struct {
	bits   uint64
	hashes uint
}

// offsets hashes an id to its bits.
func (s bloomSize) offsets(id int64) []uint64 {
	offsets := bloom.Locations(idBytes(id), s.hashes)
	for i := range offsets {
		offsets[i] %= s.bits
	}
	return offsets
}

func idBytes(id int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(id)) }

// Install implements Layer.
func (b Bloom) Install(p *Path) {
	filter := b.newStore(p)
	p.filterReads(filter.mayContain)

	write := p.Write
	p.Write = func(ctx context.Context, change Change) (Stored, error) {
		stored, err := write(ctx, change)
		// After the commit, so that a rebuild sees either the row or its bits. After
		// an error too, since the row may have landed and a needless bit does no harm.
		if b.Learn && change.Op == Insert {
			addErr := filter.add(context.WithoutCancel(ctx), change.ID)
			err = errors.Join(err, p.tolerate(addErr))
		}
		return stored, err
	}
}

// bloomStore is where the filter is kept: in each instance, or in Redis.
type bloomStore interface {
	mayContain(ctx context.Context, id int64) (bool, error)
	add(ctx context.Context, id int64) error
}

func (b Bloom) newStore(p *Path) bloomStore {
	rows := p.covered().rows()
	if b.Store == "module" {
		return newModuleFilter(p, "BF", bloomKey, b.NoticeLoss, "CAPACITY", rows+int64(2*len(builtMarks)), "ERROR", b.ErrorRate)
	}
	bits, hashes := bloom.EstimateParameters(uint(rows), b.ErrorRate)
	size := bloomSize{bits: uint64(bits), hashes: hashes}
	if b.Store == "redis" {
		return newRedisBloom(p, size, b.NoticeLoss)
	}
	return newLocalBloom(p, size, b.Learn && p.Writes)
}

// Check implements Checker.
func (b Bloom) Check(env Env) error {
	if b.Store == "module" && b.ErrorRate > 0.25 {
		return errors.New("with store: module, error_rate is at most 25%, since RedisBloom would use that for any higher one")
	}
	return checkFilterStore(env, b.Store == "redis" || b.Store == "module", b.NoticeLoss, "store: redis or module")
}

// ModuleCommand implements ModuleUser.
func (b Bloom) ModuleCommand() string {
	if b.Store == "module" {
		return "BF.INSERT"
	}
	return ""
}
