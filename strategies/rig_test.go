package strategies

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	labservers "github.com/cachelab/cachelab/internal/servers"
	labredis "github.com/cachelab/cachelab/internal/servers/redis"
)

// rig is two instances on real Redis, so that scripts and messages are the real
// ones, and on a database whose calls a test can hold, so that it decides the order.
type rig struct {
	*testing.T
	db    *heldDatabase
	redis redis.UniversalClient
	locks []redis.UniversalClient
	a, b  *member
}

type member struct {
	*Path
	rig       *rig
	down      atomic.Bool // its commands fail
	sets      gate
	listeners struct {
		sync.Mutex
		cut   bool
		conns []net.Conn
	}
}

// shared holds the package's Redis servers: as many sets as there are tests that run at once.
var shared struct {
	sync.Mutex
	lab  *labservers.Lab
	idle []*labredis.Topology
}

func TestMain(m *testing.M) {
	m.Run()
	for _, r := range shared.idle {
		r.Close()
	}
	if shared.lab != nil {
		_ = shared.lab.Close()
	}
}

// servers lends a test the Redis that its rigs share, one after another. Each rig empties it.
func servers(t *testing.T) *labredis.Topology {
	r, err := borrowRedis()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		shared.Lock()
		defer shared.Unlock()
		shared.idle = append(shared.idle, r)
	})
	return r
}

func borrowRedis() (r *labredis.Topology, err error) {
	shared.Lock()
	defer shared.Unlock()
	if len(shared.idle) > 0 {
		r, shared.idle = shared.idle[0], shared.idle[1:]
		return r, nil
	}
	if shared.lab == nil {
		shared.lab, err = labservers.OpenLocal()
		if err != nil {
			return nil, err
		}
	}
	return shared.lab.StartRedis(context.Background(), labredis.Spec{Shards: 1, LockMasters: 3, SpareBytes: 16 << 20})
}

func newRig(t *testing.T, on *labredis.Topology, layers ...Layer) *rig {
	return newRigOf(t, on, nil, layers...)
}

// newRigOf has keyspaces, of which the first holds the rig's rows.
func newRigOf(t *testing.T, on *labredis.Topology, keyspaces []Keyspace, layers ...Layer) *rig {
	emptied := func(e labredis.Endpoint, used bool) redis.UniversalClient {
		client := clientOf(t, e, nil)
		if !used {
			return client
		}
		if err := client.FlushAll(t.Context()).Err(); err != nil {
			t.Fatal(err)
		}
		return client
	}
	r := &rig{T: t, db: newHeldDatabase(), redis: emptied(on.Endpoint(), true)}
	for _, e := range on.LockEndpoints() {
		r.locks = append(r.locks, emptied(e, slices.ContainsFunc(layers, is[LockUser])))
	}
	spare := emptied(on.SpareEndpoint(), slices.ContainsFunc(layers, is[SpareUser]))
	r.a, r.b = &member{rig: r}, &member{rig: r}
	for i, m := range []*member{r.a, r.b} {
		path, err := Build(t.Context(), Env{
			Redis: m, Pipeliner: m, Replicas: m, Spare: spare, Locks: r.locks, Connect: m.connector(on.Endpoint()),
			Database: r.db, BatchLoader: r.db, Batcher: r.db, Index: r.db, Changes: r.db,
			Instance: i, Instances: 2, TTL: time.Hour, Warm: true, Writes: true, Timeout: patience, RedisTimeout: patience,
			Rows: rigRows, MaxID: 1e6, QueryTime: patience, Connections: 10, Capacity: 1000,
			Keyspaces: keyspaces, StreamOf: streamOf,
		}, layers)
		if err != nil {
			t.Fatal(err)
		}
		m.Path = path
		t.Cleanup(func() { m.cutListeners(true); path.Close() })
		path.Start()
	}
	return r
}

func is[T any](layer Layer) bool {
	_, ok := Bare(layer).(T)
	return ok
}

func clientOf(t *testing.T, e labredis.Endpoint, greeting func(context.Context, *redis.Conn) error) redis.UniversalClient {
	client := redis.NewClient(&redis.Options{Addr: e.Addrs[0], Dialer: e.Dial, Password: e.Password, Protocol: 2, OnConnect: greeting, MaxRetries: -1, DialerRetries: 1})
	t.Cleanup(func() { _ = client.Close() })
	return client
}

type streamKey struct{}

func streamOf(ctx context.Context) string {
	stream, _ := ctx.Value(streamKey{}).(string)
	return stream
}

func (m *member) Do(ctx context.Context, args ...any) *redis.Cmd {
	noteTrip(ctx, args)
	return m.send(ctx, args)
}

func (m *member) send(ctx context.Context, args []any) *redis.Cmd {
	if m.down.Load() {
		return redis.NewCmdResult(nil, errors.New("redis is out of reach"))
	}
	if args[0] == "SET" && new(Env).isRowKey(args[1]) {
		m.sets.pass(ctx)
	}
	return m.rig.redis.Do(ctx, args...)
}

func (m *member) DoAll(ctx context.Context, commands [][]any) (replies []*redis.Cmd) {
	noteTrip(ctx, commands...)
	for _, args := range commands {
		replies = append(replies, m.send(ctx, args))
	}
	return replies
}

func (m *member) connector(e labredis.Endpoint) func(func(context.Context, *redis.Conn) error) redis.UniversalClient {
	dial := e.Dial
	e.Dial = func(ctx context.Context, network, addr string) (conn net.Conn, err error) {
		m.listeners.Lock()
		defer m.listeners.Unlock()
		if conn, err = dial(ctx, network, addr); err == nil && m.listeners.cut {
			_ = conn.Close()
		} else if err == nil {
			m.listeners.conns = append(m.listeners.conns, conn)
		}
		return conn, err
	}
	return func(greeting func(context.Context, *redis.Conn) error) redis.UniversalClient {
		return clientOf(m.rig.T, e, greeting)
	}
}

func (m *member) cutListeners(cut bool) {
	m.listeners.Lock()
	defer m.listeners.Unlock()
	if m.listeners.cut = cut; cut {
		for _, conn := range m.listeners.conns {
			_ = conn.Close()
		}
	}
}

// patience bounds every wait. No test depends on it passing.
const patience = 10 * time.Second

// absent is the version that the rig gives "not found".
const absent = -1

func (m *member) try(ctx context.Context, id int64) (version int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	answer, err := m.Read(ctx, Request{ID: id})
	if answer.Absent {
		return absent, err
	}
	return answer.Version, err
}

func (m *member) read(id int64) int64 {
	version, err := m.try(m.rig.Context(), id)
	if err != nil {
		m.rig.Errorf("reading %d: %v", id, err)
	}
	return version
}

func (m *member) write(id int64, op Op) {
	if _, err := m.Write(m.rig.Context(), Change{id, op}); err != nil {
		m.rig.Errorf("writing %d: %v", id, err)
	}
}

func (r *rig) want(what string, got, want int64) {
	r.Helper()
	if got != want {
		r.Errorf("%s: got %d, want %d", what, got, want)
	}
}

func (r *rig) eventually(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("gave up waiting for", what)
		}
	}
}

func (r *rig) exists(key string) bool { return r.redis.Exists(r.Context(), key).Val() == 1 }

// gate holds the next call that comes to it, once it is armed.
type gate struct {
	armed atomic.Pointer[[2]chan struct{}]
}

func (g *gate) pass(ctx context.Context) {
	if armed := g.armed.Swap(nil); armed != nil {
		close(armed[0])
		select {
		case <-armed[1]:
		case <-ctx.Done():
		}
	}
}

// hold starts some work and returns once it is at the gate. Finish lets it through and waits for its end.
func (r *rig) hold(g *gate, work func()) (finish func()) {
	r.Helper()
	arrived, open, done := make(chan struct{}), make(chan struct{}), make(chan struct{})
	g.armed.Store(&[2]chan struct{}{arrived, open})
	go func() { defer close(done); work() }()
	finish = sync.OnceFunc(func() { close(open); <-done })
	r.Cleanup(finish)
	select {
	case <-arrived:
	case <-time.After(patience):
		r.Fatal("nothing came to the gate")
	}
	return finish
}

const rigRows = 10

// rowAt is a row as the rig's database holds it at a version.
func rowAt(id, version int64) Row {
	if version == absent {
		return Row{ID: id, Absent: true}
	}
	return Row{ID: id, Version: version, Value: fmt.Sprintf("row %d at version %d", id, version)}
}

type heldDatabase struct {
	loaded, storing gate         // after a load has seen its row; before a commit
	loads, batches  atomic.Int64 // rows; and the queries that asked for some of them together
	broken          atomic.Bool

	mu        sync.Mutex
	rows      map[int64]Row
	drafts    map[int64]Row
	log       []int64
	delivered int
}

func newHeldDatabase() *heldDatabase {
	db := &heldDatabase{rows: map[int64]Row{}, drafts: map[int64]Row{}}
	for id := int64(1); id <= rigRows; id++ {
		db.rows[id], db.drafts[id] = rowAt(id, 1), rowAt(id, 1)
	}
	return db
}

func (db *heldDatabase) row(id int64) Row {
	db.mu.Lock()
	defer db.mu.Unlock()
	if row, ok := db.rows[id]; ok {
		return row
	}
	return Row{ID: id, Absent: true}
}

func (db *heldDatabase) Load(ctx context.Context, id int64) (Row, error) {
	if db.loads.Add(1); db.broken.Load() {
		return Row{}, errors.New("database is broken")
	}
	row := db.row(id)
	db.loaded.pass(ctx)
	return row, nil
}

func (db *heldDatabase) LoadMany(ctx context.Context, ids []int64) (rows []Row, err error) {
	db.batches.Add(1)
	for _, id := range ids {
		row, failure := db.Load(ctx, id)
		rows, err = append(rows, row), errors.Join(err, failure)
	}
	return rows, err
}

func (db *heldDatabase) Store(ctx context.Context, change Change) (Stored, error) {
	db.storing.pass(ctx)
	stored := db.Draft(change)
	return stored, db.StoreAll(ctx, []Row{stored.Row})
}

func (db *heldDatabase) Draft(change Change) Stored {
	db.mu.Lock()
	defer db.mu.Unlock()
	last := db.drafts[change.ID]
	db.drafts[change.ID] = rowAt(change.ID, last.Version+1)
	if change.Op == Delete {
		db.drafts[change.ID] = Row{ID: change.ID, Version: last.Version + 1, Absent: true}
	}
	return Stored{db.drafts[change.ID], last.Version > 0 && !last.Absent}
}

func (db *heldDatabase) StoreAll(_ context.Context, rows []Row) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, row := range rows {
		if row.Version > db.rows[row.ID].Version {
			db.rows[row.ID], db.log = row, append(db.log, row.ID)
		}
	}
	return nil
}

func (db *heldDatabase) EachID(_ context.Context, visit func(int64)) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	for row := range maps.Values(db.rows) {
		if !row.Absent {
			visit(row.ID)
		}
	}
	return nil
}

func (db *heldDatabase) Retain(context.Context) error { return nil }

func (db *heldDatabase) Follow(ctx context.Context, deliver func(int64) error) error {
	for sleep(ctx, time.Millisecond) {
		db.mu.Lock()
		pending := slices.Clone(db.log[db.delivered:])
		db.mu.Unlock()
		for _, id := range pending {
			if err := deliver(id); err != nil {
				return err
			}
			db.delivered++
		}
	}
	return ctx.Err()
}
