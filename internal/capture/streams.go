package capture

import (
	"cmp"
	"fmt"
)

// maxStreams is the most that a scenario may have.
const maxStreams = 16

// stream is the single reads and the writes of one keyspace, or else the batches of one shape.
type stream struct {
	Name         string
	Keyspace     Keyspace
	WritePercent string
	Batches      []batch

	rate float64
}

type batch struct {
	Keyspace Keyspace
	Count    int
}

// Rate is for the template.
func (s stream) Rate() string { return rounded(s.rate) }

func (f *Findings) streams() (streams []stream) {
	rateOf := func(requests int64) float64 { return min(float64(requests)/f.Seconds, maxRate) }
	for _, k := range f.Keyspaces {
		if requests := k.singleReads + k.Writes; requests > 0 {
			writes := rounded(100 * (float64(k.Writes) / float64(requests)))
			streams = append(streams, stream{Name: cmp.Or(k.Name, "users"), Keyspace: k, WritePercent: writes, rate: rateOf(requests)})
		}
	}
	for i, page := range f.commonestPages(maxStreams - len(streams)) {
		pages := stream{Name: fmt.Sprint("pages", i+1), rate: rateOf(page.requests)}
		for position, count := range page.counts() {
			if count > 0 {
				pages.Batches = append(pages.Batches, batch{f.Keyspaces[position], count})
			}
		}
		streams = append(streams, pages)
	}
	return streams
}
