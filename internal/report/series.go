package report

import (
	"bytes"
	"encoding/csv"
	"fmt"

	"github.com/cachelab/cachelab/record"
)

type seriesColumn struct {
	name  string
	value record.Number
}

func seriesColumns(p record.Point) []seriesColumn {
	columns := []seriesColumn{{"time_s", record.Number(p.Start.Seconds())}, {"requests", p.Requests}}
	for _, o := range record.Outcomes() {
		columns = append(columns, seriesColumn{o.String(), p.Count(o)})
	}
	return append(columns, []seriesColumn{
		{"hit_ratio", p.HitRatio}, {"db_demand", p.DBDemand}, {"db_queries", p.DBQueries},
		{"p50_ms", p.P50Millis}, {"p75_ms", p.P75Millis}, {"p99_ms", p.P99Millis}, {"p999_ms", p.P999Millis},
		{"redis_bytes", p.RedisPeakBytes}, {"redis_keys", p.RedisPeakKeys}, {"redis_errors", p.RedisErrors}, {"lag_p99_ms", p.LagP99Millis},
	}...)
}

// series has a row for each bucket of each trial, so its counts add up to the trial's metrics.
func series(run *record.Run, summary *record.Summary) ([]byte, error) {
	header := []string{"strategy", "repeat", "valid"}
	for _, column := range seriesColumns(record.Point{}) {
		header = append(header, column.name)
	}
	rows := [][]string{header}
	for _, s := range summary.Strategies {
		for _, trial := range s.Trials {
			for _, point := range run.Series(s.Strategy, trial.Trial, 1, true) {
				row := []string{s.Name, fmt.Sprint(trial.Repeat), fmt.Sprint(trial.Valid)}
				for _, column := range seriesColumns(point) {
					row = append(row, column.value.String())
				}
				rows = append(rows, row)
			}
		}
	}
	var out bytes.Buffer
	err := csv.NewWriter(&out).WriteAll(rows)
	return out.Bytes(), err
}
