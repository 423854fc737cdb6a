package stack

import (
	"context"
	"net"
	"strconv"
	"syscall"
	"time"
)

// runtime is a way to run servers. All that is built on it, the topologies and
// the faults, is the same for every runtime.
type runtime interface {
	// find says where a server's program is, and its version. An empty image means the runtime's own.
	find(ctx context.Context, kind serverKind, image string) (Program, error)
	newHost(ctx context.Context, spec hostSpec) (host, error)
	close() error
}

type serverKind int

const (
	redisServer serverKind = iota
	postgresServer
)

type hostSpec struct {
	name, image string
	kind        serverKind
	// argv is the server's command, given its folder.
	argv     func(place) []string
	cuttable bool // it may be cut from its peers
}

// host is where one server runs: a child process, or a container. One goroutine
// at a time calls it, except for the last three methods.
type host interface {
	place() place
	// put writes a file in the server's folder, and prepare runs a command there.
	// Both are for a server that is down, and are done by the time it runs.
	put(name, content string) error
	prepare(argv ...string) error
	// run starts the server. The channel closes when it has exited.
	run(ctx context.Context) (<-chan struct{}, error)
	// crash ends it at once, frozen or not.
	crash(ctx context.Context) error
	freeze(ctx context.Context) error
	thaw(ctx context.Context) error
	remove()

	// cutPeers stops, or lets through again, all traffic with other servers. Nothing is told.
	cutPeers(cut bool) error
	// pingAsPeer reaches the server as another would. Silence is context.DeadlineExceeded.
	pingAsPeer(ctx context.Context) error
	log() string
}

// throttler is a host that can limit its server's processor time.
type throttler interface {
	LimitCPU(ctx context.Context, share float64) error
	Throttling(ctx context.Context) (metered, throttled int64, err error)
}

// place is where a server keeps its files and how it is reached.
type place struct {
	dir       string  // as the server sees it
	listen    address // where it binds
	bus       int     // its port for the Cluster bus
	announced address // by which other servers know it
	direct    address // by which the lab reaches it
}

type address struct {
	ip   string
	port int
}

func (a address) String() string { return net.JoinHostPort(a.ip, strconv.Itoa(a.port)) }

// words is how Redis's configuration gives an address.
func (a address) words() string { return a.ip + " " + strconv.Itoa(a.port) }

// crashSignal ends a server at once. SIGQUIT makes PostgreSQL skip its checkpoint
// as SIGKILL would, and also end its backends and free its shared memory.
func (k serverKind) crashSignal() syscall.Signal {
	if k == postgresServer {
		return syscall.SIGQUIT
	}
	return syscall.SIGKILL
}

// crashPatience is how long that signal has before SIGKILL follows.
const crashPatience = 10 * time.Second
