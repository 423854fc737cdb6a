package record

import (
	"cmp"
	"slices"

	"github.com/cachelab/cachelab/internal/metric"
)

// step is one criterion of the ranking.
type step struct {
	path metric.Path
	// term is set for a step of the SLO, which puts out nobody who meets it.
	term *term
}

const peakDemand metric.Path = "db_sustained_qps"

// name is what Verdict.DecidedBy calls the step.
func (s step) name() string {
	switch {
	case s.term != nil:
		return "slo"
	case s.path == peakDemand:
		return "db_peak_qps"
	}
	return string(s.path)
}

// canBreach is true of the first steps, which decide whether a strategy is acceptable.
func (s step) canBreach() bool {
	return s.term != nil || slices.Contains([]metric.Path{"wrong", "lost_writes", collapse, "success_ratio"}, s.path)
}

// steps puts harm first. Low database demand comes late, because rejecting every request achieves it.
func (r *Run) steps() []step {
	steps := []step{{path: "wrong"}, {path: "lost_writes"}}
	for _, t := range r.SLO.terms() {
		steps = append(steps, step{t.path, &t})
	}
	add := func(paths ...metric.Path) {
		for _, path := range paths {
			if !slices.Contains(steps, step{path: path}) {
				steps = append(steps, step{path: path})
			}
		}
	}
	add(collapse, "success_ratio")
	if r.SLO.Staleness == 0 { // or else the SLO has said how stale an answer may be
		add("stale", "stale_entries")
	}
	add("lost_cache_writes", "cache_write_errors")
	for _, focus := range r.Focus {
		if path := metric.Path(focus); path.Kind().Better != metric.Neither {
			add(path)
		}
	}
	add(writesAtRisk, peakDemand)
	// Or a service would pass every step on the database's load by being unknown.
	if slices.ContainsFunc(r.Strategies, func(s Strategy) bool { return !s.SeesDemand() }) {
		add("db_queries")
	}
	add("p99_ms", "full_resyncs", "db_demand")
	return steps
}

// contender is a strategy in the ranking.
type contender struct {
	*Standing
	// described is its Strategy in the units of the verdict's words.
	described Strategy
	entries   []*entry
	// breaches are why it is not acceptable, worst first.
	breaches []breach
	// beatenBy is nil if nobody is surely better. beatenAt is the position of the step.
	beatenBy *contender
	beatenAt int
}

func (c *contender) acceptable() bool { return len(c.breaches) == 0 }

// ranking is the contenders of a run, after every step has put out those who are surely worse.
type ranking struct {
	run        *Run
	steps      []step
	contenders []*contender
	// questions is how many comparisons share the rule's allowance for false alarms.
	questions int
	// evenedOut says that some pair's failovers were unequal, and were cut to one length.
	evenedOut bool
	duels     map[[2]*contender]duel
	contrasts map[match]contrast
}

type match struct {
	a, b *contender
	path metric.Path
}

func (r *Run) rank(contenders []*contender) *ranking {
	k := &ranking{run: r, contenders: contenders, duels: map[[2]*contender]duel{}, contrasts: map[match]contrast{}}
	k.steps = slices.DeleteFunc(r.steps(), k.moot)
	k.questions = len(k.steps) * len(contenders) * (len(contenders) - 1) / 2
	for i, a := range contenders {
		for _, b := range contenders[:i] {
			k.duel(a, b) // so that evenedOut is known, whichever pairs the steps come to
		}
	}

	anyAcceptable := slices.ContainsFunc(contenders, (*contender).acceptable)
	for i, s := range k.steps {
		// Without one, only nearness to being acceptable is ranked, and low demand must not pass for that.
		if !anyAcceptable && !s.canBreach() {
			break
		}
		field := k.unbeaten()
		slices.SortStableFunc(field, func(a, b *contender) int { return k.compare(a, b, s.path) })
		// The worst go first, and only to one who is still in, so that no step can put out everyone.
		for _, loser := range slices.Backward(field) {
			best := slices.IndexFunc(field, func(c *contender) bool { return c.beatenBy == nil && k.beats(c, loser, s) })
			if best >= 0 {
				loser.beatenBy, loser.beatenAt = field[best], i
			}
		}
	}
	return k
}

// moot is true of a step in which nobody did any harm, so that it needs no share of the allowance.
func (k *ranking) moot(s step) bool {
	return !slices.ContainsFunc(k.contenders, func(c *contender) bool {
		return slices.ContainsFunc(c.entries, func(e *entry) bool { return e.harm(s.path) > 0 })
	})
}

func (k *ranking) duel(a, b *contender) duel {
	d, known := k.duels[[2]*contender{a, b}]
	if !known {
		d = newDuel(a.entries, b.entries)
		k.evenedOut = d.evenOutFailovers(k.run) || k.evenedOut
		k.duels[[2]*contender{a, b}] = d
	}
	return d
}

func (k *ranking) contrast(a, b *contender, path metric.Path) contrast {
	c, known := k.contrasts[match{a, b, path}]
	if !known {
		c = k.duel(a, b).on(path)
		k.contrasts[match{a, b, path}] = c
	}
	return c
}

func (k *ranking) compare(a, b *contender, path metric.Path) int {
	c := k.contrast(a, b, path)
	return cmp.Compare(c.a, c.b)
}

// ahead says whether a is surely better than b in a metric, by enough to matter.
func (k *ranking) ahead(a, b *contender, path metric.Path) bool {
	return a != b && k.contrast(a, b, path).ahead(k.questions)
}

// beats never lets a strategy put out one that is more acceptable than itself.
func (k *ranking) beats(a, b *contender, s step) bool {
	switch {
	case a == b, a.gravity() > b.gravity():
		return false
	case s.term == nil:
		return k.ahead(a, b, s.path)
	}
	switch slo := k.run.SLO; {
	case slo.holds(*s.term, b.Metrics):
		return false
	case slo.holds(*s.term, a.Metrics):
		return k.contrast(a, b, s.path).surelyLower(k.questions) // crossing the bound always matters
	}
	return k.ahead(a, b, s.path)
}

func (k *ranking) unbeaten() []*contender {
	return slices.DeleteFunc(slices.Clone(k.contenders), func(c *contender) bool { return c.beatenBy != nil })
}

// likeliest picks one of several to speak of: the most acceptable, then the one that looks best, then the simplest.
func (k *ranking) likeliest(field []*contender) *contender {
	least := slices.MinFunc(field, func(a, b *contender) int { return cmp.Compare(a.gravity(), b.gravity()) })
	field = slices.DeleteFunc(slices.Clone(field), func(c *contender) bool { return c.gravity() > least.gravity() })
	for _, s := range k.steps {
		best := slices.MinFunc(field, func(a, b *contender) int { return k.compare(a, b, s.path) })
		field = slices.DeleteFunc(field, func(other *contender) bool {
			c := k.contrast(best, other, s.path)
			return c.mayBeAhead() || s.path == "success_ratio" && c.gauge.matters(c.a, c.b)
		})
	}
	return slices.MinFunc(field, func(a, b *contender) int { return cmp.Compare(a.Strategy.parts(), b.Strategy.parts()) })
}

func (s Strategy) parts() int { return len(s.Layers) + len(s.Changes) + len(s.Actions) }

// lastBeaten lists those who were put out by the last step that put out any.
func (k *ranking) lastBeaten() (last []*contender) {
	for _, c := range k.contenders {
		switch {
		case c.beatenBy == nil:
		case last == nil || c.beatenAt > last[0].beatenAt:
			last = []*contender{c}
		case c.beatenAt == last[0].beatenAt:
			last = append(last, c)
		}
	}
	return last
}
