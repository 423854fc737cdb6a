package plan

import (
	"cmp"
	"time"

	"github.com/cachelab/cachelab/internal/human"
	"github.com/cachelab/cachelab/internal/message"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/workloads"
)

// addProductionSettings has the lines for keyspaces, pages, hit ratios and capacity. Their figures are as run.
func (p *Plan) addProductionSettings(all *settings) {
	s := p.Scenario
	if !s.InProductionNumbers() {
		return
	}
	if len(s.Keyspaces) > 0 {
		for _, k := range s.AllKeyspaces() {
			all.add(message.New("settings.keyspace", "name", k.Name), keyspaceSetting(k))
		}
	}
	reads := describeReads(s)
	for _, stream := range s.Traffic {
		all.addReads(stream, reads)
	}
	if s.Database.Capacity() > 0 && !p.Service.OwnSchema() {
		all.add(message.New("settings.capacity"), p.capacitySetting())
	}
}

func keyspaceSetting(k scenarios.Keyspace) message.Message {
	rows := human.Number(float64(k.Rows))
	if k.OnlyInRedis() {
		return message.New("setting.keyspace_in_redis", "rows", rows, "bytes", k.ValueSize, "ttl", k.TTL)
	}
	return message.New("setting.keyspace", "rows", rows, "bytes", k.ValueSize, "ttl", k.TTL, "time", *k.QueryTime)
}

func (s *settings) addReads(stream workloads.Stream, reads []record.Read) {
	var parts, hitRatios []message.Message
	for _, read := range reads {
		if read.Stream != stream.Name {
			continue
		}
		parts = append(parts, partSetting(read))
		if read.HitRatio > 0 {
			hitRatios = append(hitRatios, message.New("setting.hit_ratio", "keyspace", read.Keyspace,
				"ratio", human.Percent(read.HitRatio), "rows", human.Number(float64(read.WorkingSet)), "cold", human.Percent(read.ColdShare)))
		}
	}
	if all := stream.Parts(); len(parts) > 0 && stream.Keys.Trace == nil && (len(all) > 1 || all[0].Count > 1) {
		s.add(message.New("settings.page", "stream", stream.Name), message.Clauses(parts...))
	}
	if len(hitRatios) > 0 {
		s.add(message.New("settings.hit_ratio", "stream", stream.Name), message.Clauses(hitRatios...))
	}
}

func partSetting(read record.Read) message.Message {
	if read.Batch {
		return message.New("setting.part.batch", "keys", read.Count, "keyspace", read.Keyspace)
	}
	return message.New("setting.part.each", "count", read.Count, "keyspace", read.Keyspace)
}

func (p *Plan) capacitySetting() message.Message {
	d := p.Scenario.Database
	keptBy := message.New("setting.capacity.connections")
	switch {
	case p.isPaced():
		keptBy = message.New("setting.capacity.paced")
	case cmp.Or(d.Cores, d.Connections) < d.Connections:
		keptBy = message.New("setting.capacity.cores")
	}
	mean := d.MeanQueryTime().Round(10 * time.Microsecond)
	capacity := message.New("setting.capacity", "rate", human.Number(d.Capacity()), "time", mean, "how", keptBy)
	for _, changed := range p.Scenario.Scaled() {
		if changed.Path == "database.query_time" {
			return message.Clauses(capacity, message.New("setting.capacity.lengthened", "written", changed.Written, "run", changed.Run))
		}
	}
	return capacity
}
