package scenarios

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/cachelab/cachelab/record"
)

// MeanQueryTime is how long a query holds its connection. In a scenario with production's
// numbers that For returned, it is the mean over the steady mix, writes among them.
func (d Database) MeanQueryTime() time.Duration { return cmp.Or(d.MixTime, d.QueryTime) }

// Capacity is the queries per second that the server, its cores and the pools allow, or 0 if queries take no set time.
func (d Database) Capacity() float64 {
	if d.MeanQueryTime() == 0 {
		return 0
	}
	atOnce := float64(d.Connections) * (1 - d.PoolSurplus)
	if d.Cores > 0 {
		atOnce = min(atOnce, float64(d.Cores))
	}
	capacity := atOnce / d.MeanQueryTime().Seconds()
	return min(capacity, cmp.Or(d.MaxQPS, capacity))
}

// hasCapacity says whether database.capacity is given, under any strategy.
func (s *Scenario) hasCapacity() bool {
	return s.Database.MaxQPS > 0 || slices.ContainsFunc(s.Strategies, func(st Strategy) bool { return st.sets("database", "capacity") })
}

// settleMix weighs the queries as the scenario itself sends them, so that a strategy which
// changes a TTL or a query time meets the same server, and its load is in the same unit.
func (s *Scenario) settleMix(base *Scenario) {
	if s.InProductionNumbers() {
		s.Database.MixTime = s.systemAs(base).MeanQueryTime()
	}
}

// settlePool gives a database that has only a capacity a pool which will not be the tighter limit.
func (s *Scenario) settlePool() {
	if d := &s.Database; s.poolLeftOut && s.App.Connections == 0 && d.MaxQPS > 0 {
		const headroom = 2
		d.Connections = max(d.Connections, s.App.Instances, int(math.Ceil(headroom*d.MaxQPS*d.MeanQueryTime().Seconds())))
	}
}

// paceCores turns the cores into the capacity that they allow, if there are several keyspaces.
// The server deals its statements to the cores in turn, which wastes them when their lengths differ.
func (s *Scenario) paceCores() {
	if d := &s.Database; len(s.Keyspaces) > 1 && d.Cores > 0 && d.MeanQueryTime() > 0 {
		d.limitByCores()
		d.Cores = 0
	}
}

func (d *Database) limitByCores() {
	if seconds := d.MeanQueryTime().Seconds(); seconds > 0 {
		byCores := float64(d.Cores) / seconds
		d.MaxQPS = min(byCores, cmp.Or(d.MaxQPS, byCores))
	}
}

// fewConnections is the least that a scale leaves the database. With fewer, one query would hold up all the others.
const fewConnections = 4

// lengthenQueries has the server itself keep to the capacity, by a few cores and longer queries.
// The lab paces its own app's queries instead, but those of a service do not pass through it.
func (s *Scenario) lengthenQueries() {
	d := &s.Database
	busy := d.Capacity() * d.MeanQueryTime().Seconds() // connections, on average
	if d.QueryTime == 0 || d.MaxQPS == 0 && d.PoolSurplus == 0 {
		return
	}
	// The server sleeps whole milliseconds, so take the first number of cores for which that is close.
	const tries, closeEnough = 16, 0.02
	lengthened := func(t time.Duration, cores int) time.Duration {
		return time.Duration(float64(t) * float64(cores) / busy)
	}
	errorWith := func(cores int) float64 {
		exact := lengthened(d.QueryTime, cores)
		return math.Abs(float64(exact.Round(time.Millisecond)-exact)) / float64(exact)
	}
	least := min(d.Connections, max(fewConnections, int(math.Ceil(busy-1e-9))))
	cores := least
	for more := least + 1; more <= min(d.Connections, least+tries) && errorWith(cores) > closeEnough; more++ {
		if errorWith(more) < errorWith(cores) {
			cores = more
		}
	}

	queryTime := lengthened(d.QueryTime, cores).Round(time.Millisecond)
	if queryTime != d.QueryTime {
		s.scaled = append(s.scaled, record.Scaled{
			Path: "database.query_time", Written: d.QueryTime.String(), Run: queryTime.String(), Rounded: true,
		})
	}
	d.MixTime = time.Duration(float64(d.MeanQueryTime()) * float64(queryTime) / float64(d.QueryTime))
	d.QueryTime, d.WriteTime = queryTime, lengthened(d.WriteTime, cores).Round(time.Millisecond)
	d.Cores, d.MaxQPS, d.PoolSurplus = cores, 0, 0
}
