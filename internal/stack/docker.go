package stack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/cachelab/cachelab/internal/docker"
)

// containers runs each server in a container, on one network for the run.
// Servers know each other by their addresses there. The lab uses only ports
// that are published on loopback, so it needs no route to the network.
type containers struct {
	engine  *docker.Engine
	name    string
	labels  map[string]string
	network docker.Network
	say     func(string)

	mu    sync.Mutex
	hosts map[netip.Addr]*container // nil while one is being made
}

// Everything that a run makes in Docker has these labels.
const (
	ownerLabel = "cachelab.owner"
	labLabel   = "cachelab.lab" // the folder whose lock says whether the run lives
)

func owner() string {
	machine, _ := os.Hostname()
	return fmt.Sprint(os.Geteuid(), "@", machine)
}

func labelsOf(dir string) map[string]string {
	return map[string]string{ownerLabel: owner(), labLabel: dir}
}

// OpenDocker opens a lab whose servers are containers. It says when it must build its image.
func OpenDocker(ctx context.Context, say func(string)) (*Lab, error) {
	engine, err := docker.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return open(engine.Version, func(dir string) (runtime, error) {
		c := &containers{engine: engine, name: filepath.Base(dir), labels: labelsOf(dir), say: say, hosts: map[netip.Addr]*container{}}
		c.network, err = engine.CreateNetwork(ctx, c.name, c.labels)
		return c, err
	})
}

// probes print a program's path, then its version.
var probes = map[serverKind]string{
	redisServer:    `p=$(command -v redis-server || command -v valkey-server) && echo "$p" && "$p" --version`,
	postgresServer: `p=$(PATH=$PATH:$(ls -d /usr/lib/postgresql/*/bin 2>/dev/null | tail -n 1) command -v postgres) && readlink -f "$p" && "$p" --version`,
}

func (c *containers) find(ctx context.Context, kind serverKind, image string) (Program, error) {
	program := wantedPrograms().All()[kind]
	if err := c.requireImage(ctx, image); err != nil {
		return program, err
	}
	image = cmp.Or(image, docker.LabImage())
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	out, err := c.engine.Output(ctx, docker.Spec{Image: image, Command: []string{"sh", "-c", probes[kind]}, Labels: c.labels})
	if err != nil {
		return program, fmt.Errorf("running the image %s: %w", image, err)
	}
	path, version, _ := strings.Cut(out, "\n")
	if program = program.found(path, version); program.Problem != "" {
		return program, fmt.Errorf("in the image %s, %s %s", image, program.Name, program.Problem)
	}
	return program, nil
}

// requireImage pulls nothing: a scenario that could fetch an image could run anything.
func (c *containers) requireImage(ctx context.Context, image string) error {
	if image == "" {
		return c.engine.EnsureLabImage(ctx, c.say)
	}
	has, err := c.engine.HasImage(ctx, image)
	if err == nil && !has {
		return fmt.Errorf("the image %s is not on this machine, and the lab pulls none that a scenario names; if you trust it, run: docker pull %[1]s", image)
	}
	return err
}

// Redis nodes take the upper half of the network, so that one route cuts a node from them all.
const firstDatabase, firstNode, lastNode = 2, 128, 254

func (c *containers) peers() netip.Prefix { return netip.PrefixFrom(c.network.Address(firstNode), 25) }

func (c *containers) claimAddress(kind serverKind) (netip.Addr, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := byte(firstNode)
	if kind == postgresServer {
		last = firstDatabase
	}
	for ; last <= lastNode; last++ {
		if _, taken := c.hosts[c.network.Address(last)]; !taken {
			c.hosts[c.network.Address(last)] = nil
			return c.network.Address(last), nil
		}
	}
	return netip.Addr{}, errors.New("the run's network has no free address")
}

func (c *containers) close() error {
	if err := c.engine.Sweep(context.Background(), c.labels); err != nil {
		return errors.Join(fmt.Errorf("containers may be left, so run cachelab clean: %w", err), c.engine.Close())
	}
	return c.engine.Close()
}
