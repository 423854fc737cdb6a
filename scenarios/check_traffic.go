package scenarios

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cachelab/cachelab/workloads"
)

const maxPageKeys = workloads.MaxPageKeys

// use is the ids that a stream asks for in one keyspace, to read or to write them.
type use struct {
	workloads.Part
	path   []any // to its keys in the file
	writes bool
}

func (s *Scenario) usesOf(position int) (uses []use) {
	stream := s.Traffic[position]
	for i, part := range stream.Reads {
		uses = append(uses, use{Part: part, path: []any{"traffic", position, "reads", i}})
	}
	if len(stream.Reads) == 0 || stream.Changes() > 0 {
		stream.Reads = nil
		for _, part := range stream.Parts() {
			uses = append(uses, use{Part: part, path: []any{"traffic", position}, writes: stream.Changes() > 0})
		}
	}
	return uses
}

func (s *Scenario) checkTraffic(root *node) error {
	for i, stream := range s.Traffic {
		if err := cmp.Or(s.checkStream(root, i), s.checkPage(root, i)); err != nil {
			return err
		}
		for _, use := range s.usesOf(i) {
			if err := cmp.Or(s.checkUse(root, stream, use), s.checkHitRatio(root, stream, use)); err != nil {
				return err
			}
		}
	}
	if s.Workload().PeakRate() == 0 {
		return root.at("traffic", 0, "rate").errorf("every rate is 0, so there is nothing to measure")
	}
	return nil
}

func (s *Scenario) checkStream(root *node, i int) error {
	stream := s.Traffic[i]
	at := func(steps ...any) place { return root.at(append([]any{"traffic", i}, steps...)...) }
	switch {
	case len(stream.Rate) == 0 && stream.Keys.Trace == nil:
		return at("rate").errorf("stream %s needs a rate", stream.Name)
	case stream.Start >= s.Duration:
		return at("start").errorf("stream %s starts at %v, and the run ends at %v", stream.Name, stream.Start, s.Duration)
	case stream.Stop != 0 && stream.Stop <= stream.Start:
		return at("stop").errorf("stream %s must stop after it starts", stream.Name)
	case stream.Changes() > 1+1e-9:
		return at("writes").errorf("writes, inserts and deletes are shares of the stream's requests, and add up to more than 100%%")
	case stream.Keys.Pattern == workloads.Absent && stream.Writes > 0:
		return at("writes").errorf("writes updates rows, and absent ids have none; use inserts")
	}
	for j := 1; j < len(stream.Rate); j++ {
		if stream.Rate[j].At < stream.Rate[j-1].At {
			return at("rate", j).errorf("the points of a ramp must be in order of time")
		}
	}
	return nil
}

// checkPage refuses what a stream with reads would ignore.
func (s *Scenario) checkPage(root *node, i int) error {
	stream := s.Traffic[i]
	if len(stream.Reads) == 0 {
		return nil
	}
	at := func(steps ...any) place { return root.at(append([]any{"traffic", i}, steps...)...) }
	var keys int
	for j, part := range stream.Reads {
		keys += part.Count
		switch {
		case part.Keys.PerRequest > 0:
			return at("reads", j, "keys").errorf("in reads, the number of keys is count, as in {count: %d}", part.Keys.PerRequest)
		case part.Keys.Pattern == workloads.Traced || part.Keys.File != "" || part.Keys.Speed != 0:
			return at("reads", j, "keys").errorf("a trace has its own requests, so it is a stream's keys, and cannot be among its reads")
		}
	}
	switch {
	case len(stream.Reads) > maxItems:
		return at("reads", maxItems).errorf("reads may have %d items at most", maxItems)
	case keys > maxPageKeys:
		return at("reads").errorf("one request would read %d keys, and the limit is %d", keys, maxPageKeys)
	case stream.Changes() >= 1:
		return at("reads").errorf("every request of stream %s is a write, so it has no reads", stream.Name)
	case stream.HitRatio > 0:
		return at("hit_ratio").errorf("stream %s has reads, so give each of them its own hit_ratio", stream.Name)
	case stream.Keys.PerRequest > 0 || stream.Keys.Trace != nil:
		return at("keys").errorf("stream %s has reads, which take the place of per_request and of a trace", stream.Name)
	case stream.Changes() == 0 && (stream.Keyspace != "" || stream.Keys != defaultKeys()):
		return at().errorf("stream %s has reads, so its own keyspace and keys are for writes, and it has none; "+
			"put them in an item of reads", stream.Name)
	}
	return nil
}

func (s *Scenario) checkUse(root *node, stream workloads.Stream, u use) error {
	at := func(steps ...any) place { return root.at(slices.Concat(u.path, steps)...) }
	if err := s.checkKeyspaceName(u.Keyspace); err != nil {
		return at("keyspace").errorf("%v", err)
	}
	traffic := s.Workload()
	keyspace, absent := s.AllKeyspaces()[traffic.Position(u.Keyspace)], u.Keys.Pattern == workloads.Absent
	rows := "database.rows"
	if keyspace.Name != "" {
		rows = "the rows of " + keyspace.Name
	}
	switch {
	case u.Keyspace == "" && len(s.Keyspaces) > 1:
		return at().errorf("stream %s needs a keyspace here; choose from %s", stream.Name, strings.Join(s.keyspaceNames(), ", "))
	case u.Keys.IDs == workloads.Malformed && u.writes:
		return at("keys", "ids").errorf("a malformed id cannot be inserted or deleted")
	case !absent && u.Keys.IDs == workloads.Malformed:
		return at("keys", "ids").errorf("ids: malformed needs pattern: absent")
	case !absent && u.Keys.Count > keyspace.Rows:
		return at("keys", "count").errorf("count %d is above %s, %d; use pattern: absent for ids with no row", u.Keys.Count, rows, keyspace.Rows)
	case absent && keyspace.OnlyInRedis():
		return at("keys", "pattern").errorf("%s has source: none, so an absent id could not be told from a lost entry", keyspace.Name)
	case traffic.AbsentRoom() < absentIDs(stream, u, s.Duration):
		return root.at("database", "max_id").errorf("max_id leaves too few absent ids above rows for stream %s", stream.Name)
	}
	return nil
}

// absentIDs is the most that a stream will ask for, with room for chance.
func absentIDs(stream workloads.Stream, u use, run time.Duration) int64 {
	requests := (1.5*stream.Rate.Peak()*run.Seconds() + 100) * float64(u.Count)
	switch {
	case u.Keys.Pattern == workloads.Absent:
		return cmp.Or(u.Keys.Count, int64(requests))
	case u.writes && stream.Inserts > 0:
		return int64(stream.Inserts*requests) + 100
	}
	return 0
}

func (s *Scenario) checkHitRatio(root *node, stream workloads.Stream, u use) error {
	if u.HitRatio == 0 {
		return nil
	}
	at := root.at(append(slices.Clone(u.path), "hit_ratio")...)
	keyspace := s.AllKeyspaces()[s.Workload().Position(u.Keyspace)]
	switch {
	case u.Keys.Pattern != workloads.Zipf && u.Keys.Pattern != workloads.Uniform:
		return at.errorf("pattern: %s decides the hit ratio by itself; leave out hit_ratio, or use zipf or uniform", u.Keys.Pattern)
	case keyspace.OnlyInRedis():
		return at.errorf("%s has source: none, so it misses only when an entry is lost; leave out its hit_ratio", keyspace.Name)
	case stream.Changes() >= 1:
		return at.errorf("every request of stream %s is a write, so it has no hit_ratio", stream.Name)
	case stream.Start > 0 || len(stream.Rate) > 0 && stream.Rate.At(0) == 0:
		return at.errorf("hit_ratio describes traffic that has been running for a long time, and stream %s has none at 0s; "+
			"start it at 0s, or leave out hit_ratio", stream.Name)
	case s.Cache.Warm == Together && s.Cache.Age >= keyspace.TTL:
		return at.errorf("cache.age is not below the ttl of these keys, %v, so none would be cached at 0s; "+
			"lower it, or use cache.warm: staggered", keyspace.TTL)
	}
	return nil
}
