package stack

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"path"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// go-redis logs every failed dial to standard error, and failing is the point here.
func init() { logging.Disable() }

// Node is one Redis server or Sentinel. Other servers reach it at the address
// that it announces; the app is steered to its client link instead.
type Node struct {
	*server
	topology *Redis
	admin    *redis.Client // the lab's own, which bypasses the links
	settings *redis.Client // for settings only, so that its connection is there when no new one can be made

	tls      *tls.Config // nil on the lab's own
	persists bool        // its configuration saves its data
	discard  atomic.Bool // at its next start
	unsaved  atomic.Bool // when last seen, it had failed to write its files
	cuts     holds
	limits   map[string]*limit
	seen     tally
	nextSlow int64 // the id of the first entry of the slow log that has not been seen

	clusterID string
}

const configFile = "redis.conf"

func (r *Redis) newNode(ctx context.Context, name string, flags ...string) (*Node, error) {
	s, err := newServer(ctx, r.runtime, hostSpec{name: name, image: r.Image, kind: redisServer, cuttable: r.Cuttable, argv: func(at place) []string {
		return append([]string{r.program, path.Join(at.dir, configFile)}, flags...)
	}})
	if err != nil {
		return nil, err
	}
	login := redis.Options{Addr: s.at.direct.String(), Password: r.Password}
	return &Node{server: s, topology: r, admin: adminClient(login, 4), settings: adminClient(login, 1), limits: newLimits(r.Config)}, nil
}

func adminClient(login redis.Options, connections int) *redis.Client {
	return redis.NewClient(&redis.Options{
		Addr: login.Addr, Username: login.Username, Password: login.Password, DB: login.DB, TLSConfig: login.TLSConfig,
		Protocol: 2, PoolSize: connections, ConnMaxIdleTime: -1,
		MaxRetries: -1, DialerRetries: 1, ReadTimeout: 30 * time.Second, ContextTimeoutEnabled: true,
		DisableIdentity: true, MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
}

// launch writes the node's configuration and starts it.
func (n *Node) launch(ctx context.Context, settings []string) error {
	settings = append([]string{
		"bind " + n.at.listen.ip, fmt.Sprint("port ", n.at.listen.port), "requirepass " + n.topology.Password,
		"set-proc-title no", // Clean knows the process by its arguments
	}, settings...)
	if n.topology.Guests {
		settings = append(settings, fmt.Sprintf("user default on >%s >%s ~* &* +@all", n.topology.Password, n.topology.guestPassword))
	}
	if err := n.host.put(configFile, strings.Join(settings, "\n")+"\n"); err != nil {
		return err
	}
	if err := n.start(ctx); err != nil {
		return err
	}
	return n.awaitReady(ctx)
}

// Start starts the node if it is down, with whatever its configuration has saved,
// and waits until it answers.
func (n *Node) Start(ctx context.Context) error {
	var first []string
	// Replication leaves a snapshot even with no persistence, which would bring old data back.
	if n.discard.Swap(false) || !n.persists {
		first = []string{"rm", "-rf", "dump.rdb", "appendonlydir"}
	}
	if err := n.start(ctx, first...); err != nil {
		return err
	}
	if err := n.awaitReady(ctx); err != nil {
		return err
	}
	return n.restoreLimits(ctx)
}

// awaitReady waits on a bare socket, which keeps go-redis from counting failed dials and then refusing to dial.
func (n *Node) awaitReady(ctx context.Context) error {
	return n.await(ctx, func(ctx context.Context) error { return exchange(ctx, n.at.direct.String(), ping) })
}

// Resume ends one pause.
func (n *Node) Resume(ctx context.Context) error {
	if err := n.resume(ctx); err != nil {
		return err
	}
	return n.restoreLimits(ctx)
}

// ping needs no password, since a refusal is a reply too.
const ping = "PING\r\n"

// Ping makes one round trip over the client link.
func (n *Node) Ping(ctx context.Context) error {
	if n.tls == nil {
		return exchange(ctx, n.Addr(), ping)
	}
	conn, err := n.secure(ctx, func(ctx context.Context) (net.Conn, error) { return new(net.Dialer).DialContext(ctx, "tcp", n.Addr()) })
	if err == nil {
		_ = conn.Close() // the handshake was the round trip
	}
	return err
}

// CutPeers stops all traffic between the node and the other servers.
func (n *Node) CutPeers(ctx context.Context) (Undo, error) {
	n.struck.Store(true)
	return n.cuts.add(ctx, 1, func(_ context.Context, cuts []float64) error { return n.host.cutPeers(len(cuts) > 0) })
}

// PingAsPeer reaches the node as another server would.
func (n *Node) PingAsPeer(ctx context.Context) error { return n.host.pingAsPeer(ctx) }

// fields runs a command whose reply is name:value lines, such as INFO.
func (n *Node) fields(ctx context.Context, command ...any) (map[string]string, error) {
	text, err := n.admin.Do(ctx, command...).Text()
	return parseFields(text), err
}

func parseFields(text string) map[string]string {
	fields := map[string]string{}
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), ":"); ok {
			fields[name] = value
		}
	}
	return fields
}

// awaitField waits until a field of such a reply contains the wanted text.
func (n *Node) awaitField(ctx context.Context, name, wanted string, command ...any) error {
	return n.await(ctx, func(ctx context.Context) error {
		fields, err := n.fields(ctx, command...)
		if err == nil && !strings.Contains(fields[name], wanted) {
			return fmt.Errorf("its %s is %q, not %q", name, fields[name], wanted)
		}
		return err
	})
}

func (n *Node) remove() {
	n.server.remove()
	_, _ = n.admin.Close(), n.settings.Close()
}
