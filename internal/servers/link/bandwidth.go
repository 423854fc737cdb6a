package link

import (
	"time"

	"github.com/Shopify/toxiproxy/v2/stream"
)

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
func (f *flow) sendSome(c *conditions) bool {
	input := f.stub.Input
	if len(f.next.Data) > readAhead {
		input = nil
	}
	select {
	case c.wire.turn <- struct{}{}:
	case <-c.replaced:
		return true
	case more := <-input:
		if more != nil {
			f.next.Data = append(f.next.Data, more.Data...)
		}
		return more != nil
	}
	size := min(packet, len(f.next.Data))
	if earliest := time.Now().Add(-timerSlack); c.wire.free.Before(earliest) {
		c.wire.free = earliest
	}
	c.wire.free = c.wire.free.Add(time.Duration(float64(size) / c.wire.bytesPerSecond * float64(time.Second)))
	if wait := time.Until(c.wire.free); wait > 0 {
		sleep(c, wait)
	}
	<-c.wire.turn

	f.carried.Add(int64(size))
	piece := &stream.StreamChunk{Data: f.next.Data[:size:size], Timestamp: f.next.Timestamp}
	f.next.Data = f.next.Data[size:]
	if len(f.next.Data) == 0 {
		f.next = nil
	}
	return f.send(piece)
}
