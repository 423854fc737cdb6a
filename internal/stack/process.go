package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"
)

// process is a child that can be crashed, frozen and started again.
type process struct {
	name  string
	argv  []string
	dir   string
	log   string
	user  *syscall.Credential // nil: the lab's own
	crash syscall.Signal      // ends it at once
	forks bool                // its children do the work, in sessions of their own

	mu      sync.Mutex
	pid     int
	exited  chan struct{}
	wanted  bool // it should be running
	pauses  int
	stopped []int
	backlog backlog
}

func (p *process) start() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.alive() {
		return nil
	}
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := p.command(p.argv...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("starting %s: %w", p.name, err)
	}
	exited := make(chan struct{})
	p.pid, p.exited, p.wanted = cmd.Process.Pid, exited, true
	go func() {
		_ = cmd.Wait() // the log says why
		close(exited)
	}()
	return nil
}

func (p *process) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = p.dir
	// The user's PG* variables and locale must not steer the lab's servers.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	// In a group of its own it does not get the terminal's Ctrl-C, so the lab can end it in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: p.user}
	return cmd
}

func (p *process) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return p.exited != nil
	}
}

// Down is true while the server is dead.
func (p *process) Down() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.alive()
}

// running is false while the server is dead or frozen.
func (p *process) running() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.wanted && p.alive() && p.pauses == 0
}

// Kill ends the server as a crash would, and waits until it is gone.
func (p *process) Kill(context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wanted = false
	if !p.alive() {
		return fmt.Errorf("%s is already down", p.name)
	}
	signal([]int{p.pid}, p.crash)
	signal(p.stopped, syscall.SIGCONT)
	p.pauses, p.stopped = 0, nil
	p.backlog.clear()
	select {
	case <-p.exited:
	case <-time.After(10 * time.Second):
		signal(append(childrenOf(p.pid), p.pid), syscall.SIGKILL)
		<-p.exited
	}
	// A Redis that was saving for a replica leaves a child in its group.
	_ = syscall.Kill(-p.pid, syscall.SIGKILL)
	return nil
}

// Pause freezes the server. Pauses that overlap all have to end before it runs again.
func (p *process) Pause(context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.alive() {
		return fmt.Errorf("%s is already down", p.name)
	}
	if p.pauses++; p.pauses == 1 {
		// The parent stops first, so that it forks no child that the list would miss.
		p.stopped = []int{p.pid}
		signal(p.stopped, syscall.SIGSTOP)
		if p.forks {
			p.stopped = append(p.stopped, childrenOf(p.pid)...)
			signal(p.stopped, syscall.SIGSTOP)
		}
	}
	return nil
}

// Resume ends one pause.
func (p *process) Resume(context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.pauses = max(p.pauses-1, 0); p.pauses == 0 {
		signal(p.stopped, syscall.SIGCONT)
		p.stopped = nil
		p.backlog.clear()
	}
	return nil
}

// Err reports a server that has exited without being asked to.
func (p *process) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.wanted || p.alive() {
		return nil
	}
	return fmt.Errorf("%s exited by itself; the end of its log:\n%s", p.name, p.logTail())
}

func (p *process) logTail() string {
	text, _ := os.ReadFile(p.log)
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-8):], "\n  ")
}

// startupPatience is far above the 5 s that a topology takes, for machines under load.
const startupPatience = 60 * time.Second

// await repeats a check on the server until it passes.
func (p *process) await(ctx context.Context, check func(context.Context) error) error {
	for deadline := time.Now().Add(startupPatience); ; {
		attempt, cancel := context.WithTimeout(ctx, 2*time.Second)
		err := check(attempt)
		if cancel(); err == nil {
			return nil
		}
		// If another fault has killed or frozen it meanwhile, that is no error.
		if ctx.Err() != nil || !p.running() {
			return errors.Join(ctx.Err(), p.Err())
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s was not ready after %v: %w; the end of its log:\n%s", p.name, startupPatience, err, p.logTail())
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func signal(pids []int, sig syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, sig) // it may have just exited
	}
}

func childrenOf(parents ...int) []int {
	var children []int
	pids, _ := psutil.Pids()
	for _, pid := range pids {
		if parent, err := (&psutil.Process{Pid: pid}).Ppid(); err == nil && slices.Contains(parents, int(parent)) {
			children = append(children, int(pid))
		}
	}
	return children
}
