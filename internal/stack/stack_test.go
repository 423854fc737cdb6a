package stack

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openLab(t testing.TB) *Lab { return openOn(t, "local") }

func openOn(t testing.TB, runtime string) *Lab {
	open := OpenLocal
	if runtime == "docker" {
		open = func() (*Lab, error) { return OpenDocker(t.Context(), func(string) {}) }
	}
	lab, err := open()
	must(t, err)
	t.Cleanup(func() {
		if left := serversIn(lab.dir); len(left) > 0 {
			t.Errorf("servers %v outlived their Close", left)
		}
		must(t, lab.Close())
	})
	return lab
}

func startRedis(t testing.TB, lab *Lab, spec RedisSpec) *Redis {
	r, err := lab.StartRedis(t.Context(), spec)
	must(t, err)
	t.Cleanup(r.Close)
	return r
}

var topologies = map[string]RedisSpec{
	"standalone": {Shards: 1},
	"sentinel":   {Shards: 1, Replicas: 2, Sentinels: 3, FailureTimeout: time.Second},
	"cluster":    {Shards: 3, Replicas: 1, FailureTimeout: time.Second},
}

func clientOf(t *testing.T, r *Redis) redis.UniversalClient {
	options := &redis.UniversalOptions{Addrs: r.Entrance().Addrs, Dialer: r.dial, Password: r.Password, Protocol: 2, MaxRetries: -1}
	var client redis.UniversalClient
	if r.IsCluster() {
		cluster := options.Cluster()
		cluster.ClusterStateReloadInterval = 100 * time.Millisecond
		client = redis.NewClusterClient(cluster)
	} else {
		if r.Sentinels > 0 {
			options.MasterName, options.SentinelPassword = masterName, r.Password
		}
		client = redis.NewUniversalClient(options)
	}
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

func TestFloodOfDialsDoesNotJamTheLinkOfAFrozenServer(t *testing.T) {
	ctx, r := t.Context(), startRedis(t, openLab(t), topologies["standalone"])
	node := r.Master(0)
	must(t, node.Pause(ctx))
	for range 2000 {
		conn, err := r.dial(ctx, "tcp", node.at.announced.String())
		must(t, err)
		must(t, conn.Close())
	}
	must(t, errors.Join(node.Resume(ctx), node.Ping(ctx)))
	stats, err := node.fields(ctx, "INFO", "stats")
	if got := number(stats["total_connections_received"]); err != nil || got < backlogRoom || got > backlogRoom+10 {
		t.Errorf("the link passed on %d connections (%v)", got, err)
	}
}

func TestSurveyTellsDataFromConnections(t *testing.T) {
	ctx, r := t.Context(), startRedis(t, openLab(t), topologies["standalone"])
	client := clientOf(t, r).(*redis.Client)
	before := r.Survey(ctx)
	for i := range 15 {
		conn := client.Conn()
		defer conn.Close()
		must(t, conn.Set(ctx, fmt.Sprint(i), strings.Repeat("x", 10_000), 0).Err())
	}
	after := r.Survey(ctx)
	if grown := after.Bytes - before.Bytes; after.Keys != 15 || grown < 150_000 || grown > 250_000 {
		t.Errorf("15 values of 10 KB on 15 connections: %d keys, %d bytes", after.Keys, grown)
	}
}

// Redis 7.0 lets a replica win on the votes of its last election, and demotes it a moment later.
func TestHandOverThatDoesNotLastIsNoFailover(t *testing.T) {
	spec := topologies["cluster"]
	spec.FailureTimeout = 30 * time.Second
	r := startRedis(t, openOn(t, "local"), spec)

	watching, stop := context.WithCancel(t.Context())
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer stop()
	watcher.Go(func() {
		for ; watching.Err() == nil; time.Sleep(50 * time.Millisecond) {
			r.Survey(watching)
		}
	})

	for strike := range 3 {
		old, heir := r.Master(0), r.ReplicasOf(0)[0]
		await, err := old.HandOver(t.Context())
		must(t, err)
		if strike == 2 {
			r.noteRole(0, heir, true) // that moment is so short that a survey only sometimes sees it
		}
		patience, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		_, err = await(patience)
		cancel()
		if strike < 2 {
			must(t, err)
		}
		must(t, r.introduceAll(t.Context())) // or the voters would not know the next candidate as a replica
		time.Sleep(500 * time.Millisecond)   // for a demotion, and for the replica's link
		leads := func(n *Node) bool {
			info, err := n.fields(t.Context(), "INFO", "replication")
			must(t, err)
			return info["role"] == "master"
		}
		if (err == nil) == leads(old) || !leads(r.Master(0)) {
			t.Fatalf("strike %d gave %v; %s leads: %v, and the lab takes %s for the master", strike, err, old.name, leads(old), r.Master(0).name)
		}
	}
}

func TestCleanTakesOnlyAbandonedLabs(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	namesake := filepath.Join(tempDir(), folderPrefix+"notes")
	must(t, os.Mkdir(namesake, 0o700))
	living := startRedis(t, openLab(t), topologies["standalone"])
	killed := openLab(t)
	orphan := startRedis(t, killed, topologies["standalone"]).Master(0)
	must(t, errors.Join(orphan.Pause(t.Context()), killed.lock.Unlock()))

	found := Leftovers(t.Context())
	if len(found) != 1 || found[0] != (Leftover{Dir: killed.dir, Servers: 1}) {
		t.Fatalf("leftovers: %+v", found)
	}
	must(t, found[0].Remove(t.Context()))
	eventually(t, "the orphan to exit", orphan.Down)
	_, gone := os.Stat(killed.dir)
	_, kept := os.Stat(namesake)
	if gone == nil || kept != nil || living.Master(0).Ping(t.Context()) != nil {
		t.Errorf("abandoned folder: %v; namesake: %v; or the living run was harmed", gone, kept)
	}
}

func TestMissingOrOldProgramsAreNamed(t *testing.T) {
	home := t.TempDir()
	t.Setenv("PATH", t.TempDir())
	find := func() Program {
		return Program{Name: "Redis", Package: "pkg", oldest: 7}.find("redis-server", []string{home})
	}
	if err := (Programs{Redis: find()}).Err(); err == nil || !strings.Contains(err.Error(), "Redis is not installed") || !strings.Contains(err.Error(), "install pkg") {
		t.Errorf("with none: %v", err)
	}
	must(t, os.WriteFile(filepath.Join(home, "redis-server"), []byte("#!/bin/sh\necho Redis server v=6.0.16\n"), 0o700))
	if problem := find().Problem; !strings.Contains(problem, "6.0.16") {
		t.Errorf("with an old one: %q", problem)
	}
}

func BenchmarkStartTopology(b *testing.B) {
	lab := openLab(b)
	for name, spec := range topologies {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				startRedis(b, lab, spec)
			}
		})
	}
}
