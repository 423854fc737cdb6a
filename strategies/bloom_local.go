package strategies

import (
	"context"
	"sync"
)

// localBloom is a Bloom filter in one instance's memory. The instances tell each other of inserts by Pub/Sub.
type localBloom struct {
	path   *Path
	mu     sync.RWMutex
	filter bloomFilter
}

const insertsChannel = "bloom:inserts"

func newLocalBloom(p *Path, size bloomSize, hearInserts bool) *localBloom {
	l := &localBloom{path: p, filter: newBloomFilter(size)}
	if hearInserts {
		p.hearIDs(insertsChannel, l.addHere)
	}
	covered := p.covered()
	p.OnSetup(func(ctx context.Context) error { return covered.eachStartingID(ctx, p, l.addHere) })
	p.answerInFront(func(id int64) bool { return !l.has(id) })
	return l
}

func (l *localBloom) mayContain(_ context.Context, id int64) (bool, error) { return l.has(id), nil }

func (l *localBloom) has(id int64) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.filter.mayContain(id)
}

func (l *localBloom) add(ctx context.Context, id int64) error {
	l.addHere(id)
	return l.path.publishID(ctx, insertsChannel, id)
}

func (l *localBloom) addHere(id int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.filter.add(id)
}
