package record

import (
	"slices"
	"strings"

	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/internal/metric"
)

// words tells what struck, what happened without help, what the lead changed, what it cost, and how sure that is.
func (j *judgement) words() words {
	headline := j.headline()
	told := []*contender{j.baseline}
	findings := slices.Concat(j.run.causes(j.baseline), j.run.account(j.baseline))
	if j.lead != j.baseline {
		told = append(told, j.lead)
		findings = append(findings, j.run.account(j.lead)...)
	}
	findings = slices.Concat(findings, j.changes(headline), j.costs())
	for _, c := range j.all {
		if c.Own && !slices.Contains(told, c) {
			told = append(told, c)
			findings = append(findings, j.run.account(c)...)
		}
	}

	rest := slices.DeleteFunc(slices.Clone(j.all), func(c *contender) bool { return slices.Contains(told, c) })
	others := j.company(rest)
	if slices.Contains(rest, j.rival) && j.rival.gravity() < doesHarm && len(j.winners) > 0 {
		others = append(others, j.whyNot(j.rival, j.rival.subject()))
	}
	findings = slices.Concat(findings, distinct(slices.Concat(others, j.limits(rest), j.otherApps(rest), j.harmsOf(rest))), j.tightGuards(), j.failovers())
	findings = slices.Concat(findings, j.run.remarks(j.all), j.howSure())
	return words{headline, findings, j.run.assumptions(j.all, j.lead), j.reason}
}

// distinct is only for sentences that name their subject. Two that begin with "It" can be alike and both needed.
func distinct(sentences []Message) (kept []Message) {
	for _, sentence := range sentences {
		if !slices.ContainsFunc(kept, func(earlier Message) bool { return earlier.String() == sentence.String() }) {
			kept = append(kept, sentence)
		}
	}
	return kept
}

// changes gives the lead's sure gains over the baseline that neither the headline nor the accounts have told.
func (j *judgement) changes(headline Message) (changes []Message) {
	topic, other := j.topic()
	paths := j.run.focusPaths()
	switch {
	case !j.lead.Strategy.SeesDemand() || !j.baseline.Strategy.SeesDemand():
		paths = append(paths, "db_queries") // all that is known of a service's demand
	case len(paths) == 0:
		paths = []metric.Path{peakDemand}
	}
	if topic != "" && topic != collapse && topic != writesAtRisk {
		paths = append(paths, topic)
	}
	for i, path := range paths {
		inHeadline := other == j.baseline && strings.Contains(headline.String(), j.run.MetricCalled(string(path)).String())
		told := inHeadline || inAccount(path) || slices.Contains(paths[:i], path)
		shown := j.pair(j.lead, j.baseline, path)
		if told || !j.ahead(j.lead, j.baseline, path) || !shown.better {
			continue
		}
		name, from, to := shown.name, shown.theirs, shown.mine
		change := message.New("verdict.gain.cut", "who", it(), "metric", name, "from", from, "to", to)
		if path.Kind().Better == metric.Higher {
			change = message.New("verdict.gain.raised", "who", it(), "metric", name, "from", from, "to", to)
		}
		changes = append(changes, message.New("verdict.headline.alone", "gain", change))
	}
	return changes
}

// focusPaths leaves out a metric in which no way is better.
func (r *Run) focusPaths() (paths []metric.Path) {
	for _, focus := range r.Focus {
		if path := metric.Path(focus); path.Kind().Better != metric.Neither {
			paths = append(paths, path)
		}
	}
	return paths
}

func inAccount(path metric.Path) bool {
	counted := slices.ContainsFunc(countedHarms, func(h countedHarm) bool { return h.metric == string(path) })
	return counted || path == "success_ratio"
}
