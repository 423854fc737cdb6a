package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/docker"
)

// container is a host in Docker.
type container struct {
	*docker.Container
	runtime   *containers
	kind      serverKind
	address   netip.Addr
	published port
	gate      *docker.Gate // nil unless it may be cut from its peers
	cut       atomic.Bool

	files  map[string][]byte // for its next start
	exited <-chan struct{}
	frozen bool
}

// Nothing can run in a stopped container, so commands wait in a file for its next start.
const (
	pendingFile = "pending.sh"
	startScript = `cd ` + docker.Home + ` && if [ -e ` + pendingFile + ` ]; then sh -e ` + pendingFile + ` && rm ` + pendingFile + `; fi && exec "$@"`
)

var usualPorts = map[serverKind]int{redisServer: 6379, postgresServer: 5432}

func (c *containers) newHost(ctx context.Context, spec hostSpec) (_ host, err error) {
	h := &container{runtime: c, kind: spec.kind, files: map[string][]byte{}}
	defer func() {
		if err != nil {
			h.remove()
		}
	}()
	if h.address, err = c.claimAddress(spec.kind); err != nil {
		return nil, err
	}
	if h.published, err = claimPort(); err != nil {
		return nil, err
	}
	own := docker.Spec{
		Name: fmt.Sprint(c.name, "-", spec.name, "-", h.published.port), Labels: c.labels,
		Network: c.network, Address: h.address, Port: usualPorts[spec.kind], Published: h.published.port,
	}
	if spec.cuttable {
		gate := own
		gate.Name += "-gate"
		if h.gate, err = c.engine.StartGate(ctx, gate); err != nil {
			return nil, err
		}
		own.Inside = h.gate.Container
	}
	own.Image = cmp.Or(spec.image, docker.LabImage())
	own.Command = append([]string{"sh", "-c", startScript, "sh"}, spec.argv(h.place())...)
	if h.Container, err = c.engine.Create(ctx, own); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hosts[h.address] = h
	return h, nil
}

func (c *container) place() place {
	own := address{c.address.String(), usualPorts[c.kind]}
	return place{dir: docker.Home, listen: own, announced: own, bus: own.port + 10000, direct: c.published.address}
}

func (c *container) put(name, content string) error {
	c.files[name] = []byte(content)
	return nil
}

func (c *container) prepare(argv ...string) error {
	for _, arg := range argv {
		c.files[pendingFile] = fmt.Appendf(c.files[pendingFile], "'%s' ", strings.ReplaceAll(arg, "'", `'\''`))
	}
	c.files[pendingFile] = append(c.files[pendingFile], '\n')
	return nil
}

func (c *container) run(ctx context.Context) (_ <-chan struct{}, err error) {
	if len(c.files) > 0 {
		if err := c.Put(ctx, c.files); err != nil {
			return nil, err
		}
		clear(c.files)
	}
	c.exited, err = c.Start(ctx)
	return c.exited, err
}

func (c *container) crash(ctx context.Context) error {
	err := c.Signal(ctx, strconv.Itoa(int(c.kind.crashSignal())))
	if c.frozen {
		_ = c.thaw(ctx) // after SIGKILL the engine has done so
	}
	if err != nil {
		return err
	}
	select {
	case <-c.exited:
		return nil
	case <-time.After(crashPatience):
		return c.Signal(ctx, "KILL")
	}
}

func (c *container) freeze(ctx context.Context) error {
	c.frozen = true
	return c.Pause(ctx)
}

func (c *container) thaw(ctx context.Context) error {
	c.frozen = false
	return c.Unpause(ctx)
}

func (c *container) log() string {
	text, err := c.Log(context.Background())
	if err != nil {
		return err.Error()
	}
	return text
}

func (c *container) cutPeers(cut bool) error {
	if c.gate == nil {
		return errors.New("it was not started behind a gate")
	}
	if c.cut.Swap(cut) == cut {
		return nil
	}
	verb := map[bool]string{true: "add", false: "del"}[cut]
	status, out, err := c.gate.Run(fmt.Sprintf("ip route %s blackhole %s", verb, c.runtime.peers()))
	if err == nil && status != 0 {
		return errors.New("ip route: " + out)
	}
	return err
}

// pingAsPeer connects from the gate of another node.
func (c *container) pingAsPeer(context.Context) error {
	var peer *container
	c.runtime.mu.Lock()
	for _, other := range c.runtime.hosts {
		if other != nil && other != c && other.gate != nil && (peer == nil || !other.cut.Load()) {
			peer = other
		}
	}
	c.runtime.mu.Unlock()
	if peer == nil {
		return errors.New("it has no peer")
	}
	const timedOut = 124
	status, out, err := peer.gate.Run(fmt.Sprintf("timeout 0.1 bash -c 'exec 3<>/dev/tcp/%s/%d'", c.address, usualPorts[c.kind]))
	switch {
	case err != nil || status == 0:
		return err
	case status == timedOut || peer.cut.Load():
		return context.DeadlineExceeded
	}
	return errors.New(out)
}

// remove leaves it to the run's sweep to report what will not go.
func (c *container) remove() {
	if c.Container != nil {
		_ = c.Remove(context.Background())
	}
	if c.gate != nil {
		_ = c.gate.Remove(context.Background())
	}
	c.published.release()
	c.runtime.mu.Lock()
	defer c.runtime.mu.Unlock()
	delete(c.runtime.hosts, c.address)
}
