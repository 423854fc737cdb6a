package servers

import (
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cachelab/cachelab/internal/labtest"
	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/internal/servers/db"
)

var twoKeyspaces = db.Table{{Count: 7, ValueSize: 50}, {Count: 10_001, ValueSize: 300, CompressesTo: 0.25}}

func TestConformsInWhatTheTableGives(t *testing.T) {
	labtest.In(t, labtest.Conformance)
	labtest.EachRuntime(t, func(t *testing.T, runtime string) { checkTable(t, openOn(t, runtime)) })
}

func checkTable(t *testing.T, lab *Lab) {
	server := startDatabase(t, lab)
	use := db.Use{QueryTimes: []time.Duration{0, 300 * time.Millisecond}, Writes: true}
	// Each check finds the table put back after the writes of the one before.
	for _, check := range []func(*testing.T, db.Server){checkSnapshot, checkVersions, checkBatch} {
		must(t, server.Reset(t.Context(), twoKeyspaces, use))
		check(t, server)
	}
}

// checkSnapshot writes a row in the middle of two slow reads of it.
func checkSnapshot(t *testing.T, server db.Server) {
	ctx, id := t.Context(), rowid.Of(1, 2)
	writer := connect(t, server)
	defer writer.Close()
	single, batch := connect(t, server), connect(t, server)
	defer single.Close()
	defer batch.Close()

	var seen [2]db.Row
	var reads errgroup.Group
	reads.Go(func() (err error) { seen[0], err = single.Read(ctx, id); return err })
	reads.Go(func() (err error) { seen[1], err = db.Only(batch.ReadMany(ctx, []int64{id, id + 1})); return err })
	time.Sleep(150 * time.Millisecond)
	_, err := writer.Write(ctx, []db.Row{{ID: id, Version: 2, Value: "new"}})
	must(t, err)
	must(t, reads.Wait())
	if seen[0].Version != 1 || seen[1].Version != 1 {
		t.Errorf("reads that began before the write saw versions %d and %d", seen[0].Version, seen[1].Version)
	}
}

func checkVersions(t *testing.T, server db.Server) {
	ctx, conn := t.Context(), connect(t, server)
	defer conn.Close()
	awkward := db.Row{ID: 1, Version: 3, Value: `'); DROP TABLE items; -- \" ? 缓存 🙂`}
	inserted := db.Row{ID: 8, Version: 2, Value: "new"}
	for _, rows := range [][]db.Row{
		{awkward, {ID: 2, Version: 3, Absent: true}, inserted},
		{{ID: 1, Version: 2, Value: "late"}, {ID: 2, Version: 2, Value: "late"}},
	} {
		_, err := conn.Write(ctx, rows)
		must(t, err)
	}
	got, err := conn.ReadMany(ctx, []int64{1, 2, 8})
	must(t, err)
	if want := []db.Row{awkward, {ID: 2, Absent: true}, inserted}; !slices.Equal(got, want) {
		t.Errorf("read %+v, want %+v", got, want)
	}
}

func checkBatch(t *testing.T, server db.Server) {
	ctx, conn := t.Context(), connect(t, server)
	defer conn.Close()
	must(t, server.ResetReads(ctx))
	for keyspace, rows := range twoKeyspaces {
		last := rowid.Of(keyspace, rows.Count)
		ids := []int64{last, last + 1, rowid.Of(keyspace, 2), last}
		began := time.Now()
		got, err := conn.ReadMany(ctx, ids)
		must(t, err)
		// The bounds tell one query time from none and from two.
		if took := time.Since(began); int(took/(300*time.Millisecond)) != keyspace {
			t.Errorf("a batch of keyspace %d took %v", keyspace, took)
		}
		for i, row := range got {
			isFirstVersion := row.Version == 1 && int64(len(row.Value)) == rows.ValueSize
			if row.ID != ids[i] || isFirstVersion == (row.ID > last) || row.Absent == isFirstVersion {
				t.Errorf("for id %d it gave %+v", ids[i], row)
			}
		}
	}
	if count, err := server.Reads(ctx); err != nil || count.Reads != 2 {
		t.Errorf("the server counted %+v of 2 batches (%v)", count, err)
	}
}

func BenchmarkLoading400MB(b *testing.B) {
	lab := openLab(b)
	server, err := lab.StartDatabase(b.Context(), Database{Engine: labtest.Engine()}, 5)
	must(b, err)
	defer server.Close()
	for name, rows := range map[string]db.Rows{
		"200b": {Count: 2_000_000, ValueSize: 200},
		"2kb":  {Count: 200_000, ValueSize: 2000},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				rows.Count++ // or the table would be kept
				must(b, server.Reset(b.Context(), db.Table{rows}, db.Use{QueryTimes: []time.Duration{0}}))
			}
		})
	}
}
