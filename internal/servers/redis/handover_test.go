package redis

import (
	"context"
	"crypto/rand"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/internal/servers/host"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startLocal(t *testing.T, spec Spec) *Topology {
	programs := host.FindPrograms()
	must(t, programs.Redis.Err())
	dir := t.TempDir()
	setup := host.Setup{Runtime: host.NewLocal(programs, dir), Program: programs.Redis.Path, Password: rand.Text()}
	topology, err := Start(t.Context(), setup, spec)
	must(t, err)
	t.Cleanup(func() {
		topology.Close()
		if left := host.ServersIn(dir); len(left) > 0 {
			t.Errorf("servers %v outlived their Close", left)
		}
	})
	return topology
}

// Redis 7.0 lets a replica win on the votes of its last election, and demotes it a moment later.
func TestHandOverThatDoesNotLastIsNoFailover(t *testing.T) {
	labtest.In(t, labtest.Race)
	topology := startLocal(t, Spec{Shards: 3, Replicas: 1, FailureTimeout: 30 * time.Second})

	watching, stop := context.WithCancel(t.Context())
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer stop()
	watcher.Go(func() {
		for ; watching.Err() == nil; time.Sleep(50 * time.Millisecond) {
			topology.Survey(watching)
		}
	})

	for strike := range 3 {
		old, successor := topology.Master(0), topology.ReplicasOf(0)[0]
		await, err := old.HandOver(t.Context())
		must(t, err)
		if strike == 2 {
			topology.noteRole(0, successor, true) // that moment is so short that a survey only sometimes sees it
		}
		patience, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		_, err = await(patience)
		cancel()
		if strike < 2 {
			must(t, err)
		}
		must(t, topology.introduceAll(t.Context())) // or the voters would not know the next candidate as a replica
		time.Sleep(500 * time.Millisecond)          // for a demotion, and for the replica's link
		leads := func(n *Node) bool {
			info, err := n.fields(t.Context(), "INFO", "replication")
			must(t, err)
			return info["role"] == "master"
		}
		if (err == nil) == leads(old) || !leads(topology.Master(0)) {
			t.Fatalf("strike %d gave %v; %s leads: %v, and the lab takes %s for the master",
				strike, err, old.Name(), leads(old), topology.Master(0).Name())
		}
	}
}
