package docker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"
)

// Gate is a container that holds an address for another, and may change its
// routes. It keeps a shell open, since docker exec would be a tenth of a second late.
// So the server needs no privilege, its image no tools, and a route outlives its restart.
type Gate struct {
	*Container

	mu     sync.Mutex
	shell  types.HijackedResponse
	output *io.PipeReader
	lines  *bufio.Scanner
}

// StartGate starts one from the lab's image. The spec needs no image or command.
func (e *Engine) StartGate(ctx context.Context, spec Spec) (*Gate, error) {
	spec.Image, spec.Command = LabImage(), []string{"sh"}
	c, err := e.create(ctx, spec, func(config *container.Config, host *container.HostConfig) {
		config.OpenStdin, config.StdinOnce = true, true
		host.CapAdd = []string{"NET_ADMIN"}
		// With this, a route that drops what is sent to an address also drops what comes from it.
		host.Sysctls = map[string]string{"net.ipv4.conf.all.rp_filter": "1"}
	})
	if err != nil {
		return nil, err
	}
	g := &Gate{Container: c}
	if g.shell, err = e.api.ContainerAttach(ctx, c.id, container.AttachOptions{Stream: true, Stdin: true, Stdout: true}); err != nil {
		return nil, errors.Join(err, c.Remove(ctx))
	}
	output, printed := io.Pipe()
	g.output, g.lines = output, bufio.NewScanner(output)
	go func() {
		_, err := stdcopy.StdCopy(printed, io.Discard, g.shell.Reader)
		printed.CloseWithError(err)
	}()
	if _, err := c.Start(ctx); err != nil {
		return nil, errors.Join(err, g.Remove(ctx))
	}
	return g, nil
}

// Run runs a command of the lab's own, and returns its exit status and what it printed.
func (g *Gate) Run(command string) (status int, output string, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	defer time.AfterFunc(10*time.Second, g.shell.Close).Stop()
	if _, err := fmt.Fprintf(g.shell.Conn, "%s 2>&1; echo \"status $?\"\n", command); err != nil {
		return 0, "", err
	}
	for g.lines.Scan() {
		if number, last := strings.CutPrefix(g.lines.Text(), "status "); last {
			status, err = strconv.Atoi(number)
			return status, output, err
		}
		output += g.lines.Text()
	}
	return 0, output, errors.Join(errors.New("a gate container has stopped answering"), g.lines.Err())
}

// Remove ends the gate.
func (g *Gate) Remove(ctx context.Context) error {
	g.shell.Close()
	_ = g.output.Close()
	return g.Container.Remove(ctx)
}
