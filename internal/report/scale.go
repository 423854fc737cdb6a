package report

import (
	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/record"
)

const distortions = "Scaling keeps demand over capacity, and each key's rate when traffic is spread evenly. " +
	"It distorts the rest: a hot key's stampede shrinks while singleflight's one load an instance does not, a Zipf pattern over fewer keys is more skewed, " +
	"a small pool queues more by chance and peaks are rougher, " +
	"Redis, the network, the app and a gutter get less load and keep their size, and Redis's own few megabytes take more of a maxmemory."

// fullScale gives the figures that scale in both units.
func fullScale(run *record.Run, summary *record.Summary) table {
	if run.Scale == nil {
		return table{}
	}
	t := table{
		Title: "At full size", Words: 1, Header: []string{"at full size (as run)", "requests", "unanswered", "DB demand", "peak/s", "capacity/s"},
		Note: "The run was at " + run.Scale.Text + " scale. Figures at full size are multiplied up, not measured; shares and times need no converting. " + distortions,
	}
	both := func(n record.Number) string {
		return human.Number(n/record.Number(run.Scale.Factor)) + " (" + human.Number(n) + ")"
	}
	for _, s := range summary.Strategies {
		m := s.Metrics
		t.add(s.Name, both(m.Requests), both(m.Shed+m.Failed), both(m.DBDemand), both(m.DBPeakQPS), both(m.DBCapacityQPS))
	}
	return t
}

func scaledSettings(run *record.Run) table {
	t := table{Title: "Scaled settings", Words: 1, Header: []string{"setting", "as written", "as run"}}
	if run.Scale == nil {
		return t
	}
	for _, s := range run.Scale.Settings {
		if s.Rounded {
			s.Run += ", rounded by over 5%"
		}
		t.add(s.Path, s.Written, s.Run)
	}
	return t
}
