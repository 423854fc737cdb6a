package trial

import (
	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/rowid"
	"github.com/cachelab/cachelab/scenarios"
)

func newLedger(s *scenarios.Scenario) *checker.Ledger {
	var keyspaces []checker.Keyspace
	for _, k := range s.AllKeyspaces() {
		keyspaces = append(keyspaces, checker.Keyspace{Name: k.Name, Rows: k.Rows, OnlyInRedis: k.OnlyInRedis()})
	}
	return checker.NewLedger(keyspaces...)
}

func keyRanges(s *scenarios.Scenario, keysOf func(id int64) []string) (ranges []faults.KeyRange) {
	traffic := s.Workload()
	for i, k := range s.AllKeyspaces() {
		ranges = append(ranges, faults.KeyRange{
			Name: k.Name, Keys: traffic.ReachOf(i), OnlyInRedis: k.OnlyInRedis(),
			KeysOf: func(rank int64) []string { return keysOf(rowid.Of(i, rank)) },
		})
	}
	return ranges
}
