package servers

import (
	"errors"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/internal/servers/db"
)

func TestConformsInHoldingAReplicaBehind(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	labtest.EachRuntime(t, func(t *testing.T, runtime string) { checkReplica(t, openOn(t, runtime)) })
}

func checkReplica(t *testing.T, lab *Lab) {
	ctx, primary := t.Context(), startDatabase(t, lab)
	table := db.Table{{Count: 7, ValueSize: 50}}
	const lag = 300 * time.Millisecond

	must(t, primary.Reset(ctx, table, db.Use{QueryTimes: []time.Duration{0}, Writes: true}))
	replica, err := primary.StartReplica(ctx, lag)
	must(t, err)
	func() {
		defer replica.Close()
		checkLag(t, primary, replica, 2, lag)
		standby := replica.(crashable)
		must(t, errors.Join(primary.Kill(ctx), standby.Kill(ctx), standby.Start(ctx), primary.Start(ctx)))
		checkLag(t, primary, replica, 3, lag)
	}()

	// The next trial's replica begins with the table put back, however long its lag is.
	use := db.Use{QueryTimes: []time.Duration{50 * time.Millisecond}, Cores: 2}
	must(t, primary.Reset(ctx, table, use))
	replica, err = primary.StartReplica(ctx, time.Minute)
	must(t, err)
	defer replica.Close()
	checkCostAndCount(t, replica, use)
}

func connect(t *testing.T, server db.Connector) db.Conn {
	conn, err := server.Connect(t.Context())
	must(t, err)
	must(t, conn.Prepare(t.Context(), true))
	return conn
}

// checkLag writes a version of row 1, and times its way to the replica.
func checkLag(t *testing.T, primary, replica db.Connector, version int64, lag time.Duration) {
	writer, reader := connect(t, primary), connect(t, replica)
	defer writer.Close()
	defer reader.Close()
	rows := []db.Row{{ID: 1, Version: version, Value: "new"}}
	if _, err := reader.Write(t.Context(), rows); err == nil {
		t.Error("the replica took a write")
	}

	began := time.Now()
	_, err := writer.Write(t.Context(), rows)
	must(t, err)
	eventually(t, "the write to reach the replica", func() bool {
		row, err := reader.Read(t.Context(), 1)
		must(t, err)
		return row.Version == version
	})
	took := time.Since(began)
	t.Logf("version %d took %v", version, took)
	if took < lag || took > lag+2*time.Second {
		t.Errorf("version %d took %v to reach a replica with a lag of %v", version, took, lag)
	}
}

// checkCostAndCount sends three reads for each core at once, at twice the query time.
func checkCostAndCount(t *testing.T, replica db.Replica, use db.Use) {
	ctx := t.Context()
	conns := make([]db.Conn, 3*use.Cores)
	for i := range conns {
		conns[i] = connect(t, replica)
		defer conns[i].Close()
	}
	_, err := replica.SlowQueries(ctx, use.QueryTime(0))
	must(t, errors.Join(err, replica.ResetReads(ctx)))

	began := time.Now()
	var reads errgroup.Group
	for _, conn := range conns {
		reads.Go(func() error {
			row, err := conn.Read(ctx, 1)
			if row.Version != 1 {
				t.Errorf("after a reset the replica has version %d", row.Version)
			}
			return err
		})
	}
	must(t, reads.Wait())
	if took, least := time.Since(began), 3*2*use.QueryTime(0); took < least {
		t.Errorf("the reads took %v, and the cores allow no less than %v", took, least)
	}
	count, err := replica.Reads(ctx)
	if err != nil || count.Reads != int64(len(conns)) {
		t.Errorf("the replica counted %+v of %d reads (%v)", count, len(conns), err)
	}
}
