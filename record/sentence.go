package record

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/cachelab/cachelab/internal/human"
)

// sentence says who won, by how much, at what price and how surely. The first
// strategy is the baseline, unless it is among the winners.
func (r *Run) sentence(all []Standing, v Verdict, best, runnerUp Standing) string {
	names := english.WordSeries(v.Winners, "and")
	if len(v.Winners) == len(all) {
		return fmt.Sprintf("No clear difference between %s: %s has %s%s (%s).", names, best.Name, figures(best.Metrics), r.sloNote(best), r.certainty())
	}
	rival := all[0]
	if slices.Contains(v.Winners, rival.Name) {
		rival = runnerUp
	}
	lead := best.Name + " wins, with"
	if len(v.Winners) > 1 {
		lead = fmt.Sprintf("%s win, with no clear difference between them: %s has", names, best.Name)
	}
	return fmt.Sprintf("%s %s%s; its price is %s (%s).", lead, r.SLO.margins(best, rival, v.DecidedBy), r.sloNote(best), price(best, rival), r.certainty())
}

// margins gives the figures on which the winner is clearly ahead, or that took it inside the SLO.
func (s SLO) margins(winner, rival Standing, decidedBy string) string {
	w, r := winner.Metrics, rival.Metrics
	ahead := func(c criterion) bool {
		asked := c.metric == bySuccess.metric && r.SuccessRatio < Number(s.Success) || c.metric == byLatency.metric && s.P99 > 0
		return c.clearlyAhead(winner, rival) || decidedBy == sloStep && asked && c.score(w) < c.score(r)
	}
	var parts []string
	if ahead(byWrong) {
		parts = append(parts, fmt.Sprintf("%s wrong answers against %s", human.Number(w.Wrong), human.Number(r.Wrong)))
	}
	if ahead(byLostWrites) {
		parts = append(parts, fmt.Sprintf("%s acknowledged writes lost against %s", human.Number(w.LostWrites), human.Number(r.LostWrites)))
	}
	if ahead(byStale) {
		parts = append(parts, fmt.Sprintf("%s stale answers against %s", human.Number(w.Stale), human.Number(r.Stale)))
	}
	if s.tooStale(r) && !s.tooStale(w) && r.MaxStalenessMillis.Known() {
		parts = append(parts, fmt.Sprintf("answers up to %s ms out of date against %s ms", human.Number(w.MaxStalenessMillis), human.Number(r.MaxStalenessMillis)))
	}
	if s.tooManyLoads(r) && !s.tooManyLoads(w) {
		parts = append(parts, fmt.Sprintf("loads in flight for one key peaking at %s against %s", human.Number(w.KeyLoadsPeak), human.Number(r.KeyLoadsPeak)))
	}
	if ahead(bySuccess) {
		parts = append(parts, fmt.Sprintf("%s success against %s", human.Percent(w.SuccessRatio), human.Percent(r.SuccessRatio)))
	}
	if ahead(byLoss) {
		parts = append(parts, fmt.Sprintf("%s acknowledged cache writes lost against %s", human.Number(w.LostCacheWrites), human.Number(r.LostCacheWrites)))
	}
	if ahead(byDemand) {
		part := fmt.Sprintf("%s of %s/s against %s/s", peakDemand(w), human.Number(w.DBPeakQPS), human.Number(r.DBPeakQPS))
		if w.DBPeakQPS > 0 {
			part += fmt.Sprintf(" (%s× lower)", human.Number(r.DBPeakQPS/w.DBPeakQPS))
		}
		parts = append(parts, part)
	}
	if !w.DBDemand.Known() || !r.DBDemand.Known() || decidedBy == byQueries.metric {
		if ahead(byQueries) {
			parts = append(parts, fmt.Sprintf("%s against %s", completedReads(w), human.Number(r.DBQueries)))
		}
	}
	if ahead(byLatency) {
		parts = append(parts, fmt.Sprintf("p99 of %s ms against %s ms", human.Number(w.P99Millis), human.Number(r.P99Millis)))
	}
	if ahead(byResyncs) {
		parts = append(parts, fmt.Sprintf("%s full resyncs against %s", human.Number(w.FullResyncs), human.Number(r.FullResyncs)))
	}
	if decidedBy == byTotal.metric && ahead(byTotal) {
		parts = append(parts, fmt.Sprintf("%s loads in all against %s", human.Number(w.DBDemand), human.Number(r.DBDemand)))
	}
	if len(parts) == 0 {
		return figures(w) + ", narrowly ahead of " + rival.Name
	}
	return english.WordSeries(parts, "and") + " for " + rival.Name
}

// price gives what the winner was measured to cost, then what its layers always cost.
func price(winner, rival Standing) string {
	w, r := winner.Metrics, rival.Metrics
	behind := func(c criterion) bool { return c.clearlyAhead(rival, winner) }
	var parts []string
	for _, count := range []struct {
		n    Number
		what string
	}{{w.Wrong, "answered wrongly"}, {w.Shed, "shed"}, {w.Stale, "stale, by up to " + human.Number(w.MaxStalenessMillis) + " ms"}, {w.ExpiredHits, "served past the TTL"}} {
		if count.n > 0 {
			parts = append(parts, fmt.Sprintf("%s of requests %s", human.Percent(ratio(count.n, w.Requests)), count.what))
		}
	}
	if w.LostWrites > 0 {
		parts = append(parts, human.Number(w.LostWrites)+" acknowledged writes lost")
	}
	if slow, quick := winner.Writes.P50Millis, rival.Writes.P50Millis; slow > 1.2*quick+2 {
		parts = append(parts, fmt.Sprintf("slower writes (p50 of %s ms against %s ms)", human.Number(slow), human.Number(quick)))
	}
	if w.LostCacheWrites > 0 && !byLoss.clearlyAhead(winner, rival) {
		parts = append(parts, human.Number(w.LostCacheWrites)+" acknowledged cache writes lost")
	}
	if w.CacheWriteErrors > 1.2*r.CacheWriteErrors+10 {
		parts = append(parts, fmt.Sprintf("more failed cache writes (%s against %s)", human.Number(w.CacheWriteErrors), human.Number(r.CacheWriteErrors)))
	}
	if behind(bySuccess) {
		parts = append(parts, fmt.Sprintf("lower success (%s against %s)", human.Percent(w.SuccessRatio), human.Percent(r.SuccessRatio)))
	}
	if behind(byDemand) {
		parts = append(parts, fmt.Sprintf("higher peak demand (%s/s against %s/s)", human.Number(w.DBPeakQPS), human.Number(r.DBPeakQPS)))
	}
	if (!w.DBDemand.Known() || !r.DBDemand.Known()) && behind(byQueries) {
		parts = append(parts, fmt.Sprintf("more reads of the database (%s against %s)", human.Number(w.DBQueries), human.Number(r.DBQueries)))
	}
	if behind(byLatency) {
		parts = append(parts, fmt.Sprintf("a higher p99 (%s ms against %s ms)", human.Number(w.P99Millis), human.Number(r.P99Millis)))
	}
	// A writer's keys are no cost: the winner may have more because it lost fewer.
	if w.RedisPeakKeys > 1.2*r.RedisPeakKeys+100 && r.RedisPeakKeys > 0 && !w.CacheWrites.Known() {
		parts = append(parts, fmt.Sprintf("%s more keys in Redis", human.Number(w.RedisPeakKeys-r.RedisPeakKeys)))
	}
	if parts = append(parts, winner.Strategy.Prices...); len(parts) == 0 {
		return "nothing that this run measured"
	}
	if last := len(parts) - 1; last > 0 && slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(p, ", ") || strings.Contains(p, " and ") }) {
		return strings.Join(parts[:last], "; ") + "; and " + parts[last]
	}
	return english.OxfordWordSeries(parts, "and")
}

func (r *Run) unranked(all []Standing) string {
	if s := all[0]; len(all) == 1 {
		return fmt.Sprintf("%s ran alone, with %s%s (%s).", s.Name, figures(s.Metrics), r.sloNote(s), r.certainty())
	}
	var each []string
	for _, s := range all {
		each = append(each, s.Name+" has "+figures(s.Metrics))
	}
	return fmt.Sprintf("No winner, since controls are not ranked: %s (%s).", strings.Join(each, "; "), r.certainty())
}

// peakDemand names a figure that leaves writes out.
func peakDemand(m Metrics) string {
	if m.DBWrites > 0 {
		return "peak demand for database reads"
	}
	return "peak database demand"
}

// figures leads with any harm that success does not show.
func figures(m Metrics) string {
	var parts []string
	for _, harm := range []struct {
		n    Number
		what string
	}{{m.Wrong, "wrong answers"}, {m.LostWrites, "acknowledged writes lost"}, {m.Stale, "stale answers"}, {m.LostCacheWrites, "acknowledged cache writes lost"}} {
		if harm.n > 0 {
			parts = append(parts, human.Number(harm.n)+" "+harm.what)
		}
	}
	load := fmt.Sprintf("%s of %s/s", peakDemand(m), human.Number(m.DBPeakQPS))
	if !m.DBDemand.Known() {
		load = completedReads(m)
	}
	if parts = append(parts, human.Percent(m.SuccessRatio)+" success", load, "p99 of "+human.Number(m.P99Millis)+" ms"); m.Unchecked > 0 {
		parts = append(parts, human.Number(m.Unchecked)+" answers unchecked")
	}
	return english.WordSeries(parts, "and")
}

func completedReads(m Metrics) string {
	return human.Number(m.DBQueries) + " " + english.PluralWord(int(m.DBQueries), "read", "") + " completed by the database"
}

// aboutOwn says how the user's own did, where the sentence has been about another.
func (r *Run) aboutOwn(all []Standing, best Standing) (text string) {
	for _, s := range all {
		if !s.Own || s.Name == best.Name && s.Metrics.Unchecked == 0 {
			continue
		}
		if text += fmt.Sprintf(" Your %s has %s", s.Name, figures(s.Metrics)); !r.SLO.metBy(s.Metrics) {
			text += "; it misses the SLO"
		}
		text += "."
	}
	return text
}

func (r *Run) sloNote(s Standing) string {
	if r.SLO.metBy(s.Metrics) {
		return ""
	}
	return ", though " + s.Name + " misses the SLO"
}

// certainty says what stands behind each figure.
func (r *Run) certainty() string {
	if r.Scale != nil {
		return "as measured at " + r.Scale.Text + " scale; " + r.trialsBehind()
	}
	return r.trialsBehind()
}

func (r *Run) trialsBehind() string {
	switch {
	case r.Repeats == 1:
		return "one trial per strategy, so the noise is unknown"
	case r.Repeats < 6:
		return fmt.Sprintf("medians of %d trials, compared by their ranges; an interval needs six", r.Repeats)
	}
	return fmt.Sprintf("medians of %d trials, compared by their 95%% intervals", r.Repeats)
}

func inconclusive(s *Summary) string {
	var finished int
	var flawed []string
	var first Flaw
	for _, standing := range s.Strategies {
		finished += len(standing.Trials)
		if i := slices.IndexFunc(standing.Trials, func(t TrialResult) bool { return !t.Valid }); i >= 0 {
			if flawed = append(flawed, standing.Name); len(flawed) == 1 {
				first = standing.Trials[i].Flaws[0]
			}
		}
	}
	if !s.Complete {
		return fmt.Sprintf("Inconclusive: the run stopped after %d of %d trials.", finished, s.Repeats*len(s.Strategies))
	}
	return fmt.Sprintf("Inconclusive: a trial of %s was invalid twice. For %s, %s.", strings.Join(flawed, ", "), flawed[0], first)
}
