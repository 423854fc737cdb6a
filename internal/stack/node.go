package stack

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// go-redis logs every failed dial to standard error, and failing is the point here.
func init() { logging.Disable() }

// Node is one Redis server or Sentinel. It announces its peer link, so other
// servers reach it that way; the app is steered to its client link instead.
type Node struct {
	*process
	*Link     // the client link
	peer      *Link
	port, bus port
	admin     *redis.Client // the lab's own, which bypasses both links
}

func (r *Redis) newNode(name string) (*Node, error) {
	dir := filepath.Join(r.dir, name)
	n := &Node{process: &process{
		name: name, dir: dir, log: filepath.Join(dir, "log"), crash: syscall.SIGKILL,
		argv: []string{r.program, filepath.Join(dir, "redis.conf")},
	}}
	r.nodes = append(r.nodes, n) // from here on Close removes whatever it has

	var errs [5]error
	errs[0] = os.Mkdir(dir, 0o700)
	n.port, errs[1] = claimPort()
	n.bus, errs[2] = claimPort()
	n.Link, errs[3] = newLink(n.port.addr())
	n.peer, errs[4] = newLink(n.port.addr())
	n.admin = redis.NewClient(&redis.Options{
		Addr: n.port.addr(), Password: r.Password, Protocol: 2, PoolSize: 4,
		MaxRetries: -1, DialerRetries: 1, ReadTimeout: 30 * time.Second, ContextTimeoutEnabled: true,
		DisableIdentity: true, MaintNotificationsConfig: &maintnotifications.Config{Mode: maintnotifications.ModeDisabled},
	})
	return n, errors.Join(errs[:]...)
}

// launch writes the node's configuration and starts it.
func (n *Node) launch(ctx context.Context, password string, settings []string) error {
	settings = append([]string{
		"bind " + loopback, fmt.Sprint("port ", n.port.number), "requirepass " + password,
		"set-proc-title no", // Clean knows the process by its arguments
	}, settings...)
	if err := os.WriteFile(n.argv[1], []byte(strings.Join(settings, "\n")+"\n"), 0o600); err != nil {
		return err
	}
	return n.Start(ctx)
}

// announced is the port by which other servers know the node.
func (n *Node) announced() string {
	_, port, _ := net.SplitHostPort(n.peer.Addr())
	return port
}

// Name is the node's name in proofs and events.
func (n *Node) Name() string { return n.name }

// Start starts the node if it is down, with no data, and waits until it answers.
func (n *Node) Start(ctx context.Context) error {
	// Replication leaves a snapshot, which would bring old data back.
	if err := os.RemoveAll(filepath.Join(n.dir, "dump.rdb")); err != nil {
		return err
	}
	if err := n.start(); err != nil {
		return err
	}
	// Waiting on a bare socket keeps go-redis from counting failed dials and then refusing to dial.
	return n.await(ctx, func(ctx context.Context) error { return exchange(ctx, n.port.addr(), ping) })
}

// ping needs no password, since a refusal is a reply too.
const ping = "PING\r\n"

// Ping makes one round trip over the client link.
func (n *Node) Ping(ctx context.Context) error { return exchange(ctx, n.Addr(), ping) }

// Delete removes those of the keys that this node holds.
func (n *Node) Delete(ctx context.Context, keys []string) (removed int64, err error) {
	for batch := range slices.Chunk(keys, 1000) {
		pipe := n.admin.Pipeline()
		for _, key := range batch {
			pipe.Del(ctx, key) // one each, since a Cluster refuses keys of different slots
		}
		replies, _ := pipe.Exec(ctx)
		for _, reply := range replies {
			if _, elsewhere := redis.IsMovedError(reply.Err()); reply.Err() != nil && !elsewhere {
				return removed, fmt.Errorf("%s: %w", n.name, reply.Err())
			}
			removed += reply.(*redis.IntCmd).Val()
		}
	}
	return removed, nil
}

// Flush empties the node.
func (n *Node) Flush(ctx context.Context) (removed int64, err error) {
	if removed, err = n.admin.DBSize(ctx).Result(); err == nil {
		err = n.admin.FlushAll(ctx).Err()
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", n.name, err)
	}
	return removed, nil
}

// fields parses a reply of name:value lines, such as that of INFO.
func (n *Node) fields(ctx context.Context, command ...any) (map[string]string, error) {
	text, err := n.admin.Do(ctx, command...).Text()
	fields := map[string]string{}
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(strings.TrimSpace(line), ":"); ok {
			fields[name] = value
		}
	}
	return fields, err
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
	_ = n.Kill(context.Background())
	_ = n.admin.Close()
	n.close()
	n.peer.close()
	n.port.release()
	n.bus.release()
}
