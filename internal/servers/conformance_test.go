package servers

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/internal/servers/db"
	"github.com/cachelab/cachelab/internal/servers/host"
	"github.com/cachelab/cachelab/internal/servers/link"
	"github.com/cachelab/cachelab/internal/servers/redis"
)

// eachLab runs in parallel with other tests, so its test may put no upper bound on a time.
func eachLab(t *testing.T, test func(*testing.T, *Lab)) {
	t.Parallel()
	labtest.EachRuntime(t, func(t *testing.T, runtime string) { test(t, openOn(t, runtime)) })
}

func TestConformsInFailingOverWithTheDataAndTheLinks(t *testing.T) {
	labtest.In(t, labtest.Race)
	eachLab(t, func(t *testing.T, lab *Lab) {
		for _, name := range []string{"sentinel", "cluster"} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				ctx, r := t.Context(), startRedis(t, lab, topologies[name])
				client := clientOf(t, r)
				const key = "b" // in slot 3300, on shard 0
				must(t, errors.Join(client.Set(ctx, key, "kept", 0).Err(), r.AwaitReplicas(ctx)))

				old := r.Master(0)
				must(t, old.Kill(ctx))
				eventually(t, "a promotion", func() bool { return len(r.Survey(ctx).Promoted) > 0 })
				eventually(t, "the client", func() bool { return client.Get(ctx, key).Val() == "kept" })
				if r.Master(0) == old {
					t.Fatal("the dead node is still the master")
				}

				const delay = 150 * time.Millisecond
				r.Master(0).AddDelay(delay)
				began := time.Now()
				must(t, client.Get(ctx, key).Err())
				if took := time.Since(began); took < delay {
					t.Errorf("a read took %v, so it went around the new master's link", took)
				}
			})
		}
	})
}

func TestConformsInKeepingToLoopbackBehindAPassword(t *testing.T) {
	labtest.In(t, labtest.Race)
	eachLab(t, func(t *testing.T, lab *Lab) {
		r := startRedis(t, lab, topologies["standalone"])
		node := r.Master(0)
		stranger := goredis.NewClient(&goredis.Options{Addr: node.Place.Direct.String(), Protocol: 2})
		defer stranger.Close()
		if err := stranger.Get(t.Context(), "k").Err(); !goredis.IsAuthError(err) {
			t.Errorf("with no password: %v", err)
		}
		open := directClient(t, r, node).ConfigGet(t.Context(), "bind").Val()["bind"]
		if lab.Engine != "" {
			filter := "label=" + host.LabLabel + "=" + lab.dir
			ports, err := exec.Command("docker", "ps", "--filter", filter, "--format", "{{.Ports}}").Output()
			must(t, err)
			open, _, _ = strings.Cut(string(ports), ":")
		}
		if open != link.Loopback {
			t.Errorf("it is open on %q", open)
		}
		if _, err := r.Endpoint().Dial(t.Context(), "tcp", node.Place.Direct.String()); err == nil {
			t.Error("a client could dial around the links")
		}
	})
}

func TestConformsInRestartingEmptyAndReportingAnUnaskedExit(t *testing.T) {
	labtest.In(t, labtest.Race)
	eachLab(t, func(t *testing.T, lab *Lab) {
		ctx, r := t.Context(), startRedis(t, lab, topologies["standalone"])
		node := r.Master(0)
		direct := directClient(t, r, node)
		must(t, errors.Join(direct.Set(ctx, "k", "v", 0).Err(), direct.Save(ctx).Err()))
		must(t, errors.Join(node.Kill(ctx), r.Err(), node.Start(ctx)))
		if err := clientOf(t, r).Get(ctx, "k").Err(); !errors.Is(err, goredis.Nil) {
			t.Errorf("after a restart GET gave %v", err)
		}
		directClient(t, r, node).ShutdownNoSave(ctx)
		eventually(t, "the exit to be noticed", func() bool { return r.Err() != nil })
		if !strings.Contains(r.Err().Error(), "bye bye") {
			t.Errorf("no log in: %v", r.Err())
		}
	})
}

func TestConformsInTheDatabaseSurvivingPauseAndCrash(t *testing.T) {
	labtest.In(t, labtest.Race)
	eachLab(t, checkPauseAndCrash)
}

func checkPauseAndCrash(t *testing.T, lab *Lab) {
	ctx := t.Context()
	server := startDatabase(t, lab)
	must(t, errors.Join(server.Reset(ctx, db.Table{{Count: 7, ValueSize: 50}}, db.Use{QueryTimes: []time.Duration{0}}), server.Pause(ctx)))
	brief, cancel := context.WithTimeout(ctx, 100*time.Millisecond)
	defer cancel()
	if err := server.Ping(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("paused, it gave %v", err)
	}
	must(t, errors.Join(server.Kill(ctx), server.Start(ctx)))
	var bytes int
	must(t, server.EachRow(ctx, 100, func(_, _ int64, value string) error { bytes += len(value); return nil }))
	if bytes != 7*50 {
		t.Errorf("after a crash the table holds %d bytes", bytes)
	}
	checkConnAcrossCrash(t, server)
}

// checkConnAcrossCrash needs a table with row 1, and none above 7.
func checkConnAcrossCrash(t *testing.T, server database) {
	ctx := t.Context()
	conn, err := server.Connect(ctx)
	must(t, err)
	defer conn.Close()
	must(t, errors.Join(conn.Prepare(ctx, true), server.ResetReads(ctx)))

	rows := []db.Row{{ID: 1, Version: 2, Value: "new"}, {ID: 8, Absent: true}}
	existed, err := conn.Write(ctx, rows[:1])
	if err != nil || existed != 1 {
		t.Errorf("writing found %d rows (%v)", existed, err)
	}
	for _, want := range rows {
		got, err := conn.Read(ctx, want.ID)
		if err != nil || got != want {
			t.Errorf("read %+v (%v), want %+v", got, err, want)
		}
	}

	must(t, errors.Join(server.Kill(ctx), server.Start(ctx)))
	_, err = conn.Read(ctx, 1)
	if err == nil || !conn.Broken() {
		t.Errorf("after a crash the connection gave %v, and Broken is %v", err, conn.Broken())
	}
	count, err := server.Reads(ctx)
	if err != nil || !count.Lost && count != (db.ReadCount{Reads: 2}) { // a busy machine may lose the count
		t.Errorf("after 2 reads and a crash the count is %+v (%v)", count, err)
	}
}

func TestConformsInCappingAWholeNode(t *testing.T) {
	labtest.In(t, labtest.Race)
	eachLab(t, func(t *testing.T, lab *Lab) {
		ctx, r := t.Context(), startRedis(t, lab, topologies["standalone"])
		client := clientOf(t, r)
		must(t, client.Set(ctx, "k", strings.Repeat("x", 50_000), 0).Err())
		_, err := r.Master(0).Cap(ctx, 500_000)
		must(t, err)
		began := time.Now()
		var reads sync.WaitGroup
		for range 10 {
			reads.Go(func() {
				if got := client.Get(ctx, "k"); len(got.Val()) != 50_000 {
					t.Errorf("%d bytes, error %v", len(got.Val()), got.Err())
				}
			})
		}
		// A cap on each connection would take a tenth of that.
		reads.Wait()
		if time.Since(began) < 950*time.Millisecond {
			t.Errorf("a second's worth of bytes crossed in %v", time.Since(began))
		}
	})
}

func TestConformsInPullingNoImage(t *testing.T) {
	labtest.OnDocker(t, func(t *testing.T) {
		_, err := openOn(t, "docker").StartRedis(t.Context(), redis.Spec{Shards: 1, Image: "cachelab-absent:1"})
		if err == nil || !strings.Contains(err.Error(), "docker pull cachelab-absent:1") {
			t.Errorf("error %v", err)
		}
	})
}
