package link

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
)

func init() { toxics.Register("cachelab", new(toxic)) }

// toxic carries one direction of a link. A fault only swaps its
// conditions, so injecting and undoing wait for no connection.
type toxic struct {
	mu            sync.Mutex
	conditions    atomic.Pointer[conditions]
	open, carried atomic.Int64
}

// conditions are the faults in force. They never change; new ones replace them.
type conditions struct {
	delay         time.Duration
	held, dropped int // how many faults hold back, and drop, all traffic
	resets        int
	wire          *wire // nil: no cap
	closed        bool
	replaced      chan struct{}
}

func (c *conditions) isCut() bool { return c.held+c.dropped > 0 }

func addToxic(proxy *toxiproxy.Proxy, direction string) (*toxic, error) {
	spec := `{"type": "cachelab", "stream": "` + direction + `"}`
	wrapper, err := proxy.Toxics.AddToxicJson(strings.NewReader(spec))
	if err != nil {
		return nil, err
	}
	t := wrapper.Toxic.(*toxic)
	t.conditions.Store(&conditions{replaced: make(chan struct{})})
	return t, nil
}

func (t *toxic) now() *conditions { return t.conditions.Load() }

func (t *toxic) update(change func(*conditions)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	next := *t.now()
	change(&next)
	next.replaced = make(chan struct{})
	previous := t.conditions.Swap(&next)
	close(previous.replaced)
}

// GetBufferSize lets chunks queue, so that their delays overlap as on a long wire.
func (*toxic) GetBufferSize() int { return 64 }

// Pipe implements toxics.Toxic. It carries one direction of one connection.
func (t *toxic) Pipe(stub *toxics.ToxicStub) {
	t.open.Add(1)
	f := flow{toxic: t, stub: stub, resets: t.now().resets}
	for f.step(t.now()) {
		continue
	}
	t.open.Add(-1)
	stub.Close()
	for range stub.Input { // or the goroutines that feed it would wait for ever
		continue
	}
}

// flow is the state of one Pipe.
type flow struct {
	*toxic
	stub   *toxics.ToxicStub
	resets int

	next      *stream.StreamChunk // read, and not yet passed on
	ended     bool                // the sender has closed
	lostBytes bool                // bytes were lost, so nothing after them makes sense
}

// step does one thing, or waits for the conditions to change. It returns false to close.
func (f *flow) step(c *conditions) bool {
	switch {
	case c.closed || c.resets != f.resets || f.lostBytes && c.dropped == 0:
		return false
	case f.next == nil && !f.ended:
		select {
		case f.next = <-f.stub.Input:
			f.ended = f.next == nil
		case <-c.replaced:
		}
	case f.next != nil && c.dropped > 0:
		f.next = nil
		f.lostBytes = true
	case c.isCut():
		<-c.replaced
	case f.next == nil:
		return false
	case c.delay > 0 && time.Since(f.next.Timestamp) < c.delay:
		sleep(c, time.Until(f.next.Timestamp.Add(c.delay)))
	case c.wire != nil:
		return f.sendSome(c)
	default:
		chunk := f.next
		f.next = nil
		return f.send(chunk)
	}
	return true
}

func sleep(c *conditions, d time.Duration) {
	select {
	case <-time.After(d):
	case <-c.replaced:
	}
}

func (f *flow) send(chunk *stream.StreamChunk) bool {
	select {
	case f.stub.Output <- chunk:
		return true
	default:
	}
	// Toxiproxy stops reading once the receiver has gone, and says nothing. Waiting
	// for ever would leak this goroutine, and those before it, on every timeout.
	return f.stub.WriteOutput(chunk, 5*time.Second) == nil
}
