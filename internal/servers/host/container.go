package host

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
	"github.com/cachelab/cachelab/internal/message"
)

// container is a host in Docker.
type container struct {
	*docker.Container
	runtime   *dockerRuntime
	kind      Kind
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
	startScript = `cd ` + docker.Home +
		` && if [ -e ` + pendingFile + ` ]; then sh -e ` + pendingFile + ` && rm ` + pendingFile + `; fi` +
		` && exec "$@"`
)

var usualPorts = map[Kind]int{Redis: 6379, Postgres: 5432, MySQL: 3306}

func (d *dockerRuntime) newHost(ctx context.Context, spec Spec) (_ host, err error) {
	h := &container{runtime: d, kind: spec.Kind, files: map[string][]byte{}}
	defer func() {
		if err != nil {
			h.remove()
		}
	}()
	if h.address, err = d.claimAddress(spec.Kind); err != nil {
		return nil, err
	}
	if h.published, err = claimPort(); err != nil {
		return nil, err
	}
	own := docker.Spec{
		Name: fmt.Sprint(d.name, "-", spec.Name, "-", h.published.Port), Labels: d.labels,
		Network: d.network, Address: h.address, Port: usualPorts[spec.Kind], Published: h.published.Port,
	}
	if spec.Cuttable {
		gate := own
		gate.Name += "-gate"
		if h.gate, err = d.engine.StartGate(ctx, gate); err != nil {
			return nil, err
		}
		own.Inside = h.gate.Container
	}
	own.Image = cmp.Or(spec.Image, ownImage(spec.Kind))
	own.Command = append([]string{"sh", "-c", startScript, "sh"}, spec.Argv(h.place())...)
	if h.Container, err = d.engine.Create(ctx, own); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.hosts[h.address] = h
	return h, nil
}

func (c *container) place() Place {
	own := Address{c.address.String(), usualPorts[c.kind]}
	return Place{Dir: docker.Home, Listen: own, Announced: own, BusPort: own.Port + 10000, Direct: c.published.Address}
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
	case <-time.After(crashTimeout):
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
		return message.NewError("failure.no_gate")
	}
	wasCut := c.cut.Swap(cut)
	if wasCut == cut {
		return nil
	}
	verb := "del"
	if cut {
		verb = "add"
	}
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
		return message.NewError("failure.no_peer")
	}
	const timedOut = 124
	connect := fmt.Sprintf("timeout 0.1 bash -c 'exec 3<>/dev/tcp/%s/%d'", c.address, usualPorts[c.kind])
	status, out, err := peer.gate.Run(connect)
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
