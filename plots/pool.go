package plots

import (
	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

// poolViews has a chart only if some request waited a millisecond for a connection.
func poolViews(rows []row) []view {
	wait := func(p record.Point) record.Number { return p.RedisPoolWaitMillis }
	if highest(rows, wait) < 1 {
		return nil
	}
	return []view{{
		name: "pool_wait", title: "Waiting for a connection to Redis", unit: "Milliseconds for each request, summed over its calls (log scale)",
		caption: "A wait counts when it ends, and one that the request's deadline cut short is left out. Calls made at once add up, so this can exceed the latency.",
		scale:   logScale(2, highest(rows, wait)),
		notes: func(m record.Metrics) []string {
			return []string{"mean " + human.Number(m.RedisPoolWaitMillis) + " ms"}
		},
		paint: func(p panel, r row) { p.steps(r.points, wait, tint(r.color, areaStrength), solid(r.color, 1)) },
	}}
}
