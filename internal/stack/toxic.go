package stack

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/stream"
	"github.com/Shopify/toxiproxy/v2/toxics"
)

func init() { toxics.Register("cachelab", new(steered)) }

// steered is the toxic of one direction of a link. A fault only swaps its
// weather, so injecting and undoing wait for no connection.
type steered struct {
	mu            sync.Mutex
	weather       atomic.Pointer[weather]
	open, carried atomic.Int64
}

// weather is the faults in force. It never changes; a new one replaces it.
type weather struct {
	delay           time.Duration
	holds, swallows int
	resets          int
	wire            *wire // nil: no cap
	closed          bool
	replaced        chan struct{}
}

func (w *weather) cutOff() bool { return w.holds+w.swallows > 0 }

func addSteered(proxy *toxiproxy.Proxy, direction string) (*steered, error) {
	wrapper, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "cachelab", "stream": "` + direction + `"}`))
	if err != nil {
		return nil, err
	}
	s := wrapper.Toxic.(*steered)
	s.weather.Store(&weather{replaced: make(chan struct{})})
	return s, nil
}

func (s *steered) now() *weather { return s.weather.Load() }

func (s *steered) steer(change func(*weather)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.now()
	change(&next)
	next.replaced = make(chan struct{})
	close(s.weather.Swap(&next).replaced)
}

// GetBufferSize lets chunks queue, so that their delays overlap as on a long wire.
func (*steered) GetBufferSize() int { return 64 }

// Pipe implements toxics.Toxic. It carries one direction of one connection.
func (s *steered) Pipe(stub *toxics.ToxicStub) {
	s.open.Add(1)
	f := flow{steered: s, stub: stub, resets: s.now().resets}
	for f.step(s.now()) {
		continue
	}
	s.open.Add(-1)
	stub.Close()
	for range stub.Input { // or the goroutines that feed it would wait for ever
		continue
	}
}

// flow is the state of one Pipe.
type flow struct {
	*steered
	stub   *toxics.ToxicStub
	resets int

	next  *stream.StreamChunk // read, and not yet passed on
	ended bool                // the sender has closed
	torn  bool                // bytes were lost, so nothing after them makes sense
}

// step does one thing, or waits for the weather to change. It returns false to close.
func (f *flow) step(w *weather) bool {
	switch {
	case w.closed || w.resets != f.resets || f.torn && w.swallows == 0:
		return false
	case f.next == nil && !f.ended:
		select {
		case f.next = <-f.stub.Input:
			f.ended = f.next == nil
		case <-w.replaced:
		}
	case f.next != nil && w.swallows > 0:
		f.next, f.torn = nil, true
	case w.cutOff():
		<-w.replaced
	case f.next == nil:
		return false
	case w.delay > 0 && time.Since(f.next.Timestamp) < w.delay:
		sleep(w, time.Until(f.next.Timestamp.Add(w.delay)))
	case w.wire != nil:
		return f.sendSome(w)
	default:
		chunk := f.next
		f.next = nil
		return f.send(chunk)
	}
	return true
}

func sleep(w *weather, d time.Duration) {
	select {
	case <-time.After(d):
	case <-w.replaced:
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

// wire is a capped line, on which the connections of a link take turns.
type wire struct {
	bytesPerSecond float64
	turn           chan struct{}
	free           time.Time // when what it has been given will have been sent
}

func newWire(bytesPerSecond float64) *wire {
	if bytesPerSecond == 0 {
		return nil
	}
	return &wire{bytesPerSecond: bytesPerSecond, turn: make(chan struct{}, 1)}
}

const (
	packet    = 1500
	readAhead = 1 << 20
	// timerSlack lets the wire make up for a timer that woke late.
	timerSlack = 5 * time.Millisecond
)

// sendSome waits for a turn and sends one packet. It reads on meanwhile, to see
// a close: what was meant for a caller who has gone must not keep the line full.
func (f *flow) sendSome(w *weather) bool {
	input := f.stub.Input
	if len(f.next.Data) > readAhead {
		input = nil
	}
	select {
	case w.wire.turn <- struct{}{}:
	case <-w.replaced:
		return true
	case more := <-input:
		if more != nil {
			f.next.Data = append(f.next.Data, more.Data...)
		}
		return more != nil
	}
	size := min(packet, len(f.next.Data))
	if earliest := time.Now().Add(-timerSlack); w.wire.free.Before(earliest) {
		w.wire.free = earliest
	}
	w.wire.free = w.wire.free.Add(time.Duration(float64(size) / w.wire.bytesPerSecond * float64(time.Second)))
	if wait := time.Until(w.wire.free); wait > 0 {
		sleep(w, wait)
	}
	<-w.wire.turn

	f.carried.Add(int64(size))
	piece := &stream.StreamChunk{Data: f.next.Data[:size:size], Timestamp: f.next.Timestamp}
	if f.next.Data = f.next.Data[size:]; len(f.next.Data) == 0 {
		f.next = nil
	}
	return f.send(piece)
}
