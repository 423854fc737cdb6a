package record

import (
	"slices"

	"github.com/cachelab/cachelab/internal/message"
)

// Verdict says what a run found. docs/reference/method.md gives the rule.
type Verdict struct {
	// Winners lists every strategy that cannot be told from the best. It is empty if none
	// is acceptable, or if the run is inconclusive, is [TooSmall] or has fewer than two to rank.
	Winners []string `json:"winners"`
	// DecidedBy is the step that put out the last loser: a metric, "slo" or "writes_at_risk".
	DecidedBy string `json:"decided_by"`
	// Sentence is the headline, the findings and the number of trials as one paragraph.
	Sentence string `json:"sentence"`

	// Headline is the finding, in 20 words at most.
	Headline string `json:"headline"`
	// Findings say what happened without help, what the winner changed, and what it cost.
	Findings []string `json:"findings"`
	// Assumptions are the settings that decide this finding, and that production may not share.
	Assumptions []string `json:"assumptions"`
	// Certainty is Clear, TooClose, Level or TooSmall. It is empty if the run is inconclusive, or has no two to rank.
	Certainty string `json:"certainty"`

	// Baseline is the first strategy that is ranked. Lead is the winner that the words describe or,
	// with no winner, the one that came closest. Rival is the best of the losers. Any may be empty.
	Baseline string `json:"baseline"`
	Lead     string `json:"lead"`
	Rival    string `json:"rival"`
}

// judgement is a ranked run, with the parts that its strategies play in the verdict.
type judgement struct {
	*ranking
	summary *Summary
	// all has the controls too.
	all     []*contender
	winners []*contender
	// rival is nil if nobody was beaten.
	baseline, lead, rival *contender
	certainty             string
}

// judge gives a summary its verdict, and each strategy its reason.
func (r *Run) judge(s *Summary) {
	var all []*contender
	for i := range s.Strategies {
		standing := &s.Strategies[i]
		all = append(all, &contender{
			Standing: standing, described: r.asWritten(standing.Strategy),
			entries: entriesOf(*standing, r, 1), breaches: r.breaches(standing),
		})
	}
	contenders := slices.DeleteFunc(slices.Clone(all), func(c *contender) bool { return c.Control })
	for _, c := range contenders {
		if c.outdoneByACollapse(contenders) {
			c.breaches = slices.Insert(c.breaches, 0, breach{path: collapse})
		}
	}

	s.Verdict = Verdict{Winners: []string{}}
	switch {
	case !s.Valid:
		s.say(r.inconclusive(s), all)
	case !r.Scale.tooSmall(r.Messages).IsZero():
		s.Verdict.Certainty = TooSmall
		s.say(r.untrusted(all), all)
	case len(contenders) < 2:
		s.say(r.unranked(all), all)
	default:
		j := newJudgement(r.rank(contenders), s, all)
		j.name(&s.Verdict)
		s.say(j.words(), all)
		s.Focus = j.focus()
	}
}

func newJudgement(k *ranking, s *Summary, all []*contender) *judgement {
	j := &judgement{ranking: k, summary: s, all: all, baseline: k.contenders[0], lead: k.likeliest(k.unbeaten())}
	if j.lead.acceptable() {
		j.winners = k.unbeaten()
	}
	if last := k.lastBeaten(); last != nil {
		j.rival = k.likeliest(last)
	}
	j.certainty = k.certainty(j.winners)
	return j
}

func (j *judgement) name(v *Verdict) {
	for _, winner := range j.winners {
		v.Winners = append(v.Winners, winner.Name)
	}
	v.Baseline, v.Lead, v.Certainty = j.baseline.Name, j.lead.Name, j.certainty
	if j.rival != nil {
		v.Rival = j.rival.Name
	}
	if j.rival != nil && len(j.winners) > 0 {
		v.DecidedBy = j.steps[j.rival.beatenAt].name()
	}
}

// focus is the scenario's, or else the metric that the headline is about.
func (j *judgement) focus() []string {
	topic, _ := j.topic()
	if len(j.run.Focus) > 0 || topic == "" {
		return j.summary.Focus
	}
	if topic == collapse || topic == writesAtRisk {
		return j.summary.Focus
	}
	return []string{string(topic)}
}

// words is a verdict before it is put into English.
type words struct {
	headline              Message
	findings, assumptions []Message
	reason                func(*contender) Message
}

func (s *Summary) say(w words, all []*contender) {
	english := func(messages []Message) []string {
		texts := []string{}
		for _, m := range slices.DeleteFunc(slices.Clone(messages), Message.IsZero) {
			texts = append(texts, s.Messages.Add(m))
		}
		return texts
	}
	v := &s.Verdict
	v.Headline, v.Findings, v.Assumptions = s.Messages.Add(w.headline), english(w.findings), english(w.assumptions)
	paragraph := []Message{w.headline}
	for _, finding := range v.Findings {
		paragraph = append(paragraph, s.Messages.Find(finding))
	}
	if s.Valid {
		paragraph = append(paragraph, message.New("verdict.sure.trials", "count", s.Repeats))
	}
	v.Sentence = s.Messages.Add(message.Sentences(paragraph...))
	for _, c := range all {
		c.Reason = s.Messages.Add(w.reason(c))
	}
}
