package stack

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"
)

// Service is one copy of a user's command, from its start to its end, in a process group of its own.
type Service struct {
	name    string
	port    port
	log     *os.File
	secret  string
	group   int
	leash   *os.File
	exited  chan struct{}
	ending  error // how it exited, once it has
	asked   atomic.Bool
	members []*psutil.Process
}

// leashed runs the command beside a shell that waits for the lab to let go of a pipe, and
// then kills the group. So nothing outlives even a lab that is killed, and until then the
// group's id can pass to no stranger.
const leashed = `(trap "" TERM; read -r _ <&3; kill -s KILL 0) & exec sh -c "$1" 3<&-`

// StartService runs a shell command in the lab's working directory, with PORT and the given variables.
func (l *Lab) StartService(name, command string, env []string) (_ *Service, err error) {
	s := &Service{name: name, secret: l.guestPassword, exited: make(chan struct{})}
	defer func() {
		if err != nil {
			s.release()
		}
	}()
	if s.port, err = claimPort(); err != nil {
		return nil, err
	}
	if s.log, err = os.CreateTemp(l.dir, name+"-*.log"); err != nil {
		return nil, err
	}
	var held *os.File
	if held, s.leash, err = os.Pipe(); err != nil {
		return nil, err
	}
	defer held.Close()

	// The user's own addresses may be those of production.
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "REDIS_") || strings.HasPrefix(v, "PG") || strings.HasPrefix(v, "CACHELAB_")
	})
	cmd := exec.Command("sh", "-c", leashed, "sh", command)
	cmd.Env = slices.Concat(inherited, env, []string{"HOST=" + loopback, fmt.Sprint("PORT=", s.port.port)})
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles, cmd.SysProcAttr = s.log, s.log, []*os.File{held}, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	s.group = cmd.Process.Pid
	go func() {
		s.ending = cmd.Wait()
		close(s.exited)
	}()
	return s, nil
}

// Addr is where it should listen.
func (s *Service) Addr() string { return s.port.String() }

// AwaitListening waits until it takes connections.
func (s *Service) AwaitListening(ctx context.Context, patience time.Duration) error {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if conn, err := (&net.Dialer{Timeout: time.Second}).DialContext(ctx, "tcp", s.Addr()); err == nil {
			return conn.Close()
		}
		select {
		case <-s.exited:
			return s.exitError("before it listened on $PORT")
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
	return s.Blame(fmt.Errorf("was not listening on %s ($HOST:$PORT) after %v; if it is only slow to start, raise --service-wait", s.Addr(), patience))
}

// Wait returns when it has exited, with an error if nobody asked it to.
func (s *Service) Wait() error {
	if <-s.exited; s.asked.Load() {
		return nil
	}
	return s.exitError("by itself")
}

func (s *Service) exitError(when string) error {
	if s.ending == nil {
		return s.Blame(fmt.Errorf("exited %s, with status 0; the command must stay in the foreground", when))
	}
	return s.Blame(fmt.Errorf("exited %s (%w)", when, s.ending))
}

// Blame adds the service's name, and the end of its log, to what it did wrong.
func (s *Service) Blame(what error) error {
	const most = 4 << 10
	var size int64
	if info, err := s.log.Stat(); err == nil {
		size = info.Size()
	}
	end, _ := io.ReadAll(io.NewSectionReader(s.log, max(0, size-most), most))
	if len(end) == 0 {
		return fmt.Errorf("%s %w. It printed nothing", s.name, what)
	}
	return fmt.Errorf("%s %w. The end of its log:\n%s", s.name, what, lastLines(strings.ReplaceAll(string(end), s.secret, "***"), 20))
}

// CPU is the processor time of the processes that were in its group when it was first asked.
func (s *Service) CPU() (used time.Duration) {
	if s.members == nil {
		s.members = s.living()
	}
	for _, member := range s.members {
		if times, err := member.Times(); err == nil {
			used += time.Duration((times.User + times.System) * float64(time.Second))
		}
	}
	return used
}

func (s *Service) living() (members []*psutil.Process) {
	pids, _ := psutil.Pids()
	for _, pid := range pids {
		if group, err := syscall.Getpgid(int(pid)); err == nil && group == s.group && !exited(int(pid)) {
			members = append(members, &psutil.Process{Pid: pid})
		}
	}
	return members
}

// Stop asks it to end, and kills whatever of its group is left after the grace. Call it once.
func (s *Service) Stop(grace time.Duration) {
	if s.asked.Store(true); grace > 0 {
		_ = syscall.Kill(-s.group, syscall.SIGTERM)
		// The shell of the leash stays.
		for deadline := time.Now().Add(grace); len(s.living()) > 1 && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
	}
	if err := syscall.Kill(-s.group, syscall.SIGKILL); !errors.Is(err, syscall.ESRCH) {
		for deadline := time.Now().Add(time.Second); len(s.living()) > 0 && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
	}
	<-s.exited
	s.release()
}

func (s *Service) release() {
	s.port.release()
	if _, _ = s.leash.Close(), s.log.Close(); s.log != nil {
		_ = os.Remove(s.log.Name())
	}
}
