// Package docker is what the lab needs of a Docker engine: its image, a
// network, containers, and their removal. It knows nothing of Redis.
package docker

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/docker/docker/client"
)

// Engine is a connection to Docker.
type Engine struct {
	Version string
	api     *client.Client
}

// Connect finds the engine that the docker command would use.
func Connect(ctx context.Context) (*Engine, error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	host := engineHost(ctx)
	if !onThisMachine(host) {
		return nil, fmt.Errorf("the Docker engine at %s is on another machine, and the lab reaches its servers on 127.0.0.1 only", host)
	}
	api, err := client.NewClientWithOpts(client.FromEnv, client.WithHost(host), client.WithAPIVersionNegotiation())
	if err != nil {
		return nil, err
	}
	version, err := api.ServerVersion(ctx)
	if err != nil {
		_ = api.Close()
		return nil, fmt.Errorf("no Docker engine answers: %w", err)
	}
	return &Engine{version.Version, api}, nil
}

// engineHost asks the docker command, since the library does not know its contexts.
func engineHost(ctx context.Context) string {
	if host := os.Getenv(client.EnvOverrideHost); host != "" {
		return host
	}
	if out, err := exec.CommandContext(ctx, "docker", "context", "inspect", "--format", "{{.Endpoints.docker.Host}}").Output(); err == nil {
		return strings.TrimSpace(string(out))
	}
	return client.DefaultDockerHost
}

func onThisMachine(host string) bool {
	u, err := url.Parse(host)
	return err == nil && (u.Scheme == "unix" || u.Scheme == "tcp" && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()))
}

// Close ends the connection.
func (e *Engine) Close() error { return e.api.Close() }

// unhurried lets a call outlast an interrupt. The engine would finish it anyway,
// and might then make something after the lab had cleaned up.
func unhurried(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
}
