package host

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/cachelab/cachelab/internal/servers/link"
)

// process is a host that is a child of the lab.
type process struct {
	peerRelay *link.PeerRelay // nil for the database, which has no peers
	spec      Spec
	at        Place
	ports     []port
	user      *syscall.Credential // nil: the lab's own

	pid     int
	exited  chan struct{}
	stopped []int
}

func (p *process) place() Place { return p.at }

func (p *process) own(path string) error {
	if p.user == nil {
		return nil
	}
	return os.Chown(path, int(p.user.Uid), int(p.user.Gid))
}

func (p *process) put(name, content string) error {
	path := filepath.Join(p.at.Dir, name)
	return errors.Join(os.WriteFile(path, []byte(content), 0o600), p.own(path))
}

func (p *process) prepare(argv ...string) error {
	out, err := p.command(argv).CombinedOutput()
	if errors.Is(err, os.ErrPermission) && p.user != nil {
		return fmt.Errorf("the database runs as user %d, who cannot enter %s; "+
			"set TMPDIR to a folder that all may enter, such as /tmp", p.user.Uid, TempDir())
	}
	if err != nil {
		return fmt.Errorf("%s: %w\n%s", filepath.Base(argv[0]), err, out)
	}
	return nil
}

func (p *process) logFile() string { return p.at.Dir + ".log" }

func (p *process) log() string {
	text, _ := os.ReadFile(p.logFile())
	return string(text)
}

func (p *process) run(context.Context) (<-chan struct{}, error) {
	log, err := os.OpenFile(p.logFile(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := p.command(p.spec.Argv(p.at))
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	p.pid = cmd.Process.Pid
	p.exited = exited
	go func() {
		_ = cmd.Wait() // the log says why
		close(exited)
	}()
	return exited, nil
}

func (p *process) command(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = p.at.Dir
	// The user's PG* variables and locale must not affect the lab's servers.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C"}
	// In a group of its own it does not get the terminal's Ctrl-C, so the lab can end it in order.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: p.user}
	return cmd
}

func (p *process) crash(ctx context.Context) error {
	select {
	case <-p.exited:
		return nil // its id may have been reused by now
	default:
	}
	signal([]int{p.pid}, p.spec.Kind.crashSignal())
	_ = p.thaw(ctx)
	select {
	case <-p.exited:
	case <-time.After(crashTimeout):
		signal(append(childrenOf(p.pid), p.pid), syscall.SIGKILL)
		<-p.exited
	}
	// A Redis that was saving leaves a child in its group.
	_ = syscall.Kill(-p.pid, syscall.SIGKILL)
	return nil
}

func (p *process) freeze(context.Context) error {
	// The parent stops first, so that it forks no child that the list would miss.
	p.stopped = []int{p.pid}
	signal(p.stopped, syscall.SIGSTOP)
	if p.spec.Kind == Postgres { // its children do the work, in sessions of their own
		p.stopped = append(p.stopped, childrenOf(p.pid)...)
		signal(p.stopped, syscall.SIGSTOP)
	}
	return nil
}

func (p *process) thaw(context.Context) error {
	signal(p.stopped, syscall.SIGCONT)
	p.stopped = nil
	return nil
}

func (p *process) cutPeers(cut bool) error {
	p.peerRelay.SetCut(cut)
	return nil
}

func (p *process) pingAsPeer(ctx context.Context) error {
	return link.Exchange(ctx, p.peerRelay.Addr(), link.RedisPing)
}

func (p *process) remove() {
	if p.exited != nil {
		_ = p.crash(context.Background())
	}
	if p.peerRelay != nil {
		p.peerRelay.Close()
	}
	for _, port := range p.ports {
		port.release()
	}
	// Lab.Close reports what will not go.
	_ = os.RemoveAll(p.at.Dir)
	_ = os.Remove(p.logFile())
}
