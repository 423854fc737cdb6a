package record

import (
	"slices"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
)

// This file words what a verdict says of keyspaces.

// lostEntries gives the keyspaces that live only in Redis and were found to lack entries, and how many reads found that.
func (c *contender) lostEntries() (keyspaces []Message, reads Number) {
	for _, k := range c.Strategy.Keyspaces {
		gone := c.Within("keyspaces", k.Name).Wrong
		for _, trial := range c.Trials {
			if worst := trial.Within("keyspaces", k.Name).Wrong; trial.Valid && c.Metrics.Wrong == 0 && worst > gone {
				gone = worst // which the median would hide
			}
		}
		if k.OnlyInRedis && gone > 0 {
			keyspaces, reads = append(keyspaces, message.Literal(k.Name)), reads+gone
		}
	}
	return keyspaces, reads
}

// onlyLostEntries is true of a strategy whose wrong answers were all for want of such entries.
func (c *contender) onlyLostEntries() bool {
	lost, _ := c.lostEntries()
	return len(lost) > 0 && !slices.ContainsFunc(c.Strategy.Keyspaces, func(k Keyspace) bool {
		return !k.OnlyInRedis && slices.ContainsFunc(c.Trials, func(t TrialResult) bool {
			return t.Valid && t.Within("keyspaces", k.Name).Wrong > 0
		})
	})
}

func (c *contender) losses(who Message) Message {
	keyspaces, reads := c.lostEntries()
	if len(keyspaces) == 0 {
		return Message{}
	}
	count := message.Literal(c.count(reads))
	if c.Metrics.Wrong == 0 {
		count = message.New("verdict.up_to", "figure", count)
	}
	return message.New("keyspace.lost", "who", who, "keyspaces", message.And(keyspaces...), "count", count)
}

// harm is the sentence for a harm that the strategy did.
func (c *contender) harm(h countedHarm, who Message) Message {
	if h.metric == "wrong" && c.onlyLostEntries() {
		return c.losses(who)
	}
	return h.sentence(who, c.harmCount(h.metric))
}

// onlyInRedis explains, once, the trouble of the keyspaces that have no database behind them.
func onlyInRedis(all []*contender) (said []Message) {
	for _, k := range all[0].Strategy.Keyspaces {
		if !k.OnlyInRedis {
			continue
		}
		lost := slices.ContainsFunc(all, func(c *contender) bool { return c.Within("keyspaces", k.Name).Wrong > 0 })
		unreached := slices.ContainsFunc(all, func(c *contender) bool {
			return cutOff(c.Metrics) && c.Metrics.Failed > 0 && c.Within("keyspaces", k.Name).Requests > 0
		})
		if lost {
			said = append(said, message.New("keyspace.lost.why", "keyspace", k.Name))
		} else if unreached {
			said = append(said, message.New("keyspace.unreached", "keyspace", k.Name))
		}
	}
	return said
}

// assumedOfReads gives what a request reads, and how much of that is cached, since the two decide the demand.
func (r *Run) assumedOfReads(all []*contender) (assumed []Message) {
	for _, stream := range r.Streams {
		assumed = append(assumed, r.assumedPage(stream))
	}
	var asked, hot []Message
	for _, check := range hitRatiosOf(all) {
		if check.Asked.Known() {
			asked = append(asked, message.New("keyspace.share", "keyspace", check.Keyspace, "share", human.Percent(check.Asked)))
		}
	}
	if len(asked) > 0 {
		assumed = append(assumed, message.New("keyspace.assume.hit_ratios", "ratios", message.And(asked...)))
	}
	for _, read := range r.Reads {
		if read.HitRatio > 0 && read.WorkingSet > 0 {
			rows := human.Number(r.Magnification().Times(Number(read.WorkingSet)))
			hot = append(hot, message.New("keyspace.rows", "keyspace", read.Keyspace, "n", rows))
		}
	}
	strained := func(c *contender) bool {
		return c.Metrics.DBSustainedLoad > 1 || overloaded(c.Metrics) || c.Metrics.Shed > 0
	}
	if len(hot) > 0 && slices.ContainsFunc(all, strained) {
		assumed = append(assumed, message.New("keyspace.assume.working_set", "rows", message.And(distinct(hot)...)))
	}
	return assumed
}

// assumedPage is nothing for a stream whose requests read one key.
func (r *Run) assumedPage(stream string) Message {
	var parts []Message
	var keys int
	for _, read := range r.readsOf(stream) {
		keys += read.Count
		part := message.New("keyspace.read.each", "count", read.Count, "keyspace", read.Keyspace)
		if read.Batch {
			part = message.New("keyspace.read.batch", "count", read.Count, "keyspace", read.Keyspace)
		}
		parts = append(parts, part)
	}
	if keys < 2 {
		return Message{}
	}
	return message.New("keyspace.assume.page", "stream", stream, "reads", message.And(parts...))
}

// assumedOfStaleKeyspaces is assumedOfStaleness for each keyspace that had stale answers, with its own times.
func assumedOfStaleKeyspaces(all []*contender) (assumed []Message) {
	for _, listed := range all[0].Strategy.Keyspaces {
		i := slices.IndexFunc(all, func(c *contender) bool { return c.Within("keyspaces", listed.Name).Stale > 0 })
		if i < 0 || len(all[i].Strategy.Keyspaces) < 2 {
			continue
		}
		s, system := all[i].Strategy, all[i].Strategy.system()
		k := s.Keyspaces[s.keyspaceNamed(listed.Name)]
		s.Keyspaces, s.QueryTime, system.TTL, s.System = nil, k.QueryTime, k.TTL, &system
		assumed = append(assumed, message.New("verdict.assume.for", "who", k.Name, "assumption", assumedOfStaleness(s, all[i].Metrics)))
	}
	return assumed
}
