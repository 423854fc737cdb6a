// Package narrow cuts a record's buckets down to the requests of one scope, for a chart of them alone.
package narrow

import "github.com/cachelab/cachelab/record"

// Bucket keeps the reads, the writes or, for any other scope, the stream at the given position.
func Bucket(b record.Bucket, scope string, stream int) record.Bucket {
	part := record.Bucket{Capacity: b.Capacity}
	switch scope {
	case "reads":
		part.Streams, part.Background = b.Streams, b.Background
	case "writes":
		part.Writes, part.DBWrites, part.WriteWork = b.Writes, b.DBWrites, b.WriteWork
	default:
		if stream < len(b.Streams) {
			part.Streams = b.Streams[stream : stream+1]
		}
		if stream < len(b.Writes) {
			part.Writes = b.Writes[stream : stream+1]
		}
	}
	return part
}
