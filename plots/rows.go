package plots

import (
	"image/color"
	"math"
	"slices"
	"time"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/narrow"
	"github.com/cachelab/cachelab/record"
)

// row is one strategy, and the trial that is drawn for it.
type row struct {
	record.Strategy
	standing record.Standing
	color    color.NRGBA
	role     message.Message // as a winner or a control
	place    place
	trial    record.TrialResult
	points   []record.Point // none if no trial has finished
	lanes    []lane
	by       record.Magnification // which its figures have had, and its Strategy has not
}

func (r row) capacity() float64    { return float64(r.by.Times(record.Number(r.Capacity))) }
func (r row) workerLimit() float64 { return float64(r.by.Times(record.Number(r.WorkerLimit()))) }

func (r row) series(run *record.Run, buckets int) []record.Point {
	return r.by.Points(run.Series(r.Strategy, r.trial.Trial, buckets, false))
}

// maxPoints is about one for each two pixels.
const maxPoints = 600

func bucketsPerPoint(run *record.Run) int {
	return max(1, (int(run.Duration/record.BucketWidth)+maxPoints-1)/maxPoints)
}

// rowsOf colours each strategy by its place in order. One that order lacks comes after the rest.
func rowsOf(run *record.Run, summary *record.Summary, order []string) []row {
	order = slices.Clone(order)
	rows := make([]row, len(summary.Strategies))
	for i, standing := range summary.Strategies {
		if !slices.Contains(order, standing.Name) {
			order = append(order, standing.Name)
		}
		r := row{Strategy: standing.Strategy, standing: standing, color: Color(slices.Index(order, standing.Name))}
		r.by = run.Magnification()
		r.role, r.place = roleOf(summary, standing)
		trial, played := standing.Typical()
		if played {
			r.trial = trial
			r.points = r.series(run, bucketsPerPoint(run))
			for node, name := range trial.Trial.Nodes {
				r.lanes = append(r.lanes, lane{name, run.NodeSeries(trial.Trial, node, bucketsPerPoint(run))})
			}
		}
		rows[i] = r
	}
	return rows
}

// inSteps cuts the rows' trials again, into points of so many buckets.
func inSteps(run *record.Run, rows []row, buckets int) []row {
	rows = slices.Clone(rows)
	for i, r := range rows {
		if r.points != nil {
			rows[i].points = r.series(run, buckets)
		}
	}
	return rows
}

// activePoints gives the first point that has requests, and the one after the last. They are equal if none has.
func (r row) activePoints() (first, end int) {
	end = len(r.points)
	for end > 0 && r.points[end-1].Requests == 0 {
		end--
	}
	for first < end && r.points[first].Requests == 0 {
		first++
	}
	return first, end
}

// stepOf is the width of the rows' points.
func stepOf(rows []row) time.Duration {
	for _, r := range rows {
		if len(r.points) > 0 {
			return r.points[0].Width
		}
	}
	return record.BucketWidth
}

// within gives rows that have only the requests of a scope: "reads", "writes", a stream of "traffic" or one of "keyspaces".
// Any other scope has them all.
func within(run *record.Run, rows []row, scope, stream string) []row {
	position := slices.Index(run.Streams, stream)
	if scope != "reads" && scope != "writes" && scope != "keyspaces" && (scope != "traffic" || position < 0) {
		return rows
	}
	rows = slices.Clone(rows)
	for i, r := range rows {
		if r.points == nil {
			continue
		}
		trial := *r.trial.Trial
		if scope == "keyspaces" {
			trial.Buckets = r.InKeyspace(stream, trial.Buckets)
		} else {
			trial.Buckets = make([]record.Bucket, len(trial.Buckets))
			for n, b := range r.trial.Trial.Buckets {
				trial.Buckets[n] = narrow.Bucket(b, scope, position)
			}
		}
		rows[i].trial.Trial = &trial
		rows[i].trial.Metrics = r.trial.Within(scope, stream)
		if scope == "traffic" && !r.SeesDemand() {
			// Where demand cannot be seen, nor can the stream that a query was for.
			rows[i].Unknowable = append(slices.Clone(r.Unknowable), "db_queries")
		}
	}
	return inSteps(run, rows, bucketsPerPoint(run))
}

// series is a figure at each point of a trial.
type series func(record.Point) record.Number

var unknown = record.Number(math.NaN())

// highest is the largest value of a figure on any row.
func highest(rows []row, figure series) (top float64) {
	for _, r := range rows {
		for _, p := range r.points {
			n := figure(p)
			if n.Finite() {
				top = max(top, float64(n))
			}
		}
	}
	return top
}

func perSecond(count record.Number, p record.Point) record.Number {
	return count / record.Number(p.Width.Seconds())
}

// whereAny leaves a gap at zero, so that a band's edge does not show where there is none of it.
func whereAny(count, top series) series {
	return func(p record.Point) record.Number {
		if count(p) > 0 {
			return top(p)
		}
		return unknown
	}
}

// stacked gives a count that is not known no room in a stack.
func stacked(count record.Number) record.Number {
	if count.Known() {
		return count
	}
	return 0
}
