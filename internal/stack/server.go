package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// server is Redis or PostgreSQL on a host, behind its client link. It can be
// crashed, frozen and started again.
type server struct {
	*Link
	host host
	name string
	at   place

	control sync.Mutex  // over calls to the host, which can be slow
	shares  holds       // of a core
	struck  atomic.Bool // it has been killed, frozen or cut off

	mu     sync.Mutex
	exited <-chan struct{}
	wanted bool // it should be running
	pauses int
	queued int // connections made since it froze
}

func newServer(ctx context.Context, on runtime, spec hostSpec) (*server, error) {
	h, err := on.newHost(ctx, spec)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", spec.name, err)
	}
	link, err := newLink(h.place().direct.String())
	if err != nil {
		h.remove()
		return nil, err
	}
	return &server{Link: link, host: h, name: spec.name, at: h.place()}, nil
}

// Name is the server's name in proofs and events.
func (s *server) Name() string { return s.name }

func (s *server) locked(use func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	use()
}

func (s *server) alive() bool {
	select {
	case <-s.exited:
		return false
	default:
		return s.exited != nil
	}
}

// Down is true while the server is dead.
func (s *server) Down() (down bool) {
	s.locked(func() { down = !s.wanted || !s.alive() })
	return down
}

// running is false while the server is dead or frozen.
func (s *server) running() (running bool) {
	s.locked(func() { running = s.wanted && s.alive() && s.pauses == 0 })
	return running
}

// start runs the server if it is down, after the given command, if any.
func (s *server) start(ctx context.Context, first ...string) error {
	s.control.Lock()
	defer s.control.Unlock()
	if !s.Down() {
		return nil
	}
	if len(first) > 0 {
		if err := s.host.prepare(first...); err != nil {
			return err
		}
	}
	exited, err := s.host.run(ctx)
	if err != nil {
		return fmt.Errorf("starting %s: %w", s.name, err)
	}
	s.locked(func() { s.exited, s.wanted = exited, true })
	return nil
}

// Kill ends the server as a crash would, and waits until it is gone.
func (s *server) Kill(ctx context.Context) error {
	s.control.Lock()
	defer s.control.Unlock()
	if s.Down() {
		return fmt.Errorf("%s is already down", s.name)
	}
	s.struck.Store(true)
	s.locked(func() { s.wanted, s.pauses, s.queued = false, 0, 0 })
	s.breakSilence()
	return s.host.crash(ctx)
}

// Pause freezes the server. Pauses that overlap all have to end before it runs again.
func (s *server) Pause(ctx context.Context) error {
	s.control.Lock()
	defer s.control.Unlock()
	if s.Down() {
		return fmt.Errorf("%s is already down", s.name)
	}
	s.struck.Store(true)
	if s.locked(func() { s.pauses++ }); s.pauses > 1 {
		return nil
	}
	return s.host.freeze(ctx)
}

// resume ends one pause.
func (s *server) resume(ctx context.Context) (err error) {
	s.control.Lock()
	defer s.control.Unlock()
	if s.pauses == 1 {
		err = s.host.thaw(ctx)
		defer s.breakSilence()
	}
	s.locked(func() {
		if s.pauses = max(s.pauses-1, 0); s.pauses == 0 {
			s.queued = 0
		}
	})
	return err
}

// Err reports a server that has exited without being asked to.
func (s *server) Err() error {
	var unasked bool
	if s.locked(func() { unasked = s.wanted && !s.alive() }); !unasked {
		return nil
	}
	return fmt.Errorf("%s exited by itself; the end of its log:\n%s", s.name, s.logTail())
}

func (s *server) logTail() string { return lastLines(s.host.log(), 8) }

func lastLines(log string, count int) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-count):], "\n  ")
}

// startupPatience is far above the 5 s that a topology takes, for machines under load.
const startupPatience = 60 * time.Second

// await repeats a check on the server until it passes.
func (s *server) await(ctx context.Context, check func(context.Context) error) error {
	for deadline := time.Now().Add(startupPatience); ; {
		attempt, cancel := context.WithTimeout(ctx, 2*time.Second)
		err := check(attempt)
		if cancel(); err == nil {
			return nil
		}
		// If another fault has killed or frozen it meanwhile, that is no error.
		if ctx.Err() != nil || !s.running() {
			return errors.Join(ctx.Err(), s.Err())
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s was not ready after %v: %w; the end of its log:\n%s", s.name, startupPatience, err, s.logTail())
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// backlogRoom is below the smallest listen backlog in use, macOS's 128.
const backlogRoom = 100

// dial connects the app to the server through its link.
//
// A link dials its server one connection at a time, with no timeout. One dial
// that hangs would stall them all, even after the server is back: an outage of
// the lab's own making. A dial can hang when it meets the TIME_WAIT of a dead
// server or the full backlog of a frozen one, so those are answered here. So are
// dials across a cut, which the server must not see.
func (s *server) dial(ctx context.Context) (net.Conn, error) {
	var overflow bool
	s.locked(func() {
		if s.pauses > 0 {
			s.queued++
		}
		overflow = s.queued > backlogRoom
	})
	switch {
	case overflow || s.cutOff():
		return s.silence(), nil
	case s.Down():
		client, far := net.Pipe()
		return client, far.Close()
	}
	return new(net.Dialer).DialContext(ctx, "tcp", s.Addr())
}

func (s *server) remove() {
	s.control.Lock()
	defer s.control.Unlock()
	s.locked(func() { s.wanted = false })
	s.host.remove()
	s.close()
}
