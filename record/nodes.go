package record

import (
	"cmp"
	"slices"
	"time"
)

// Roles of a Redis node.
const (
	Master   = "master"
	Replica  = "replica"
	Unlinked = "unlinked" // a replica with no working link to its master
	Loading  = "loading"  // reading its data from disk
	Silent   = "silent"   // it did not answer the lab
)

// NodeSample is what one Redis node said of itself within a bucket.
type NodeSample struct {
	Role    string `json:"role"`
	Bytes   int64  `json:"bytes"`
	Keys    int64  `json:"keys"`
	Clients int64  `json:"clients"`
	// Behind is the bytes of its master's writes that a replica lacked. It is nil
	// for a master, and when the master did not answer.
	Behind *int64        `json:"behind_bytes,omitempty"`
	Fork   time.Duration `json:"fork_ns,omitempty"` // for which a fork stopped it
	Slow   int64         `json:"slow,omitempty"`    // entries of its slow log
	NodeCounts
}

// NodeCounts is what a node did in a span of time. After a silence, the span covers that too.
type NodeCounts struct {
	Span             time.Duration `json:"span_ns"`
	CPU              time.Duration `json:"cpu_ns,omitempty"`
	Ops              int64         `json:"ops,omitempty"`
	Evicted          int64         `json:"evicted,omitempty"`
	Expired          int64         `json:"expired,omitempty"`
	Rejected         int64         `json:"rejected,omitempty"` // connections
	Forks            int64         `json:"forks,omitempty"`
	FullResyncs      int64         `json:"full_resyncs,omitempty"` // that it served
	PartialResyncs   int64         `json:"partial_resyncs,omitempty"`
	ReplicationBytes int64         `json:"replication_bytes,omitempty"` // that it sent
}

// Add takes in a later sample: its role and keys, the higher of each gauge, and the sum of each count.
func (s *NodeSample) Add(later NodeSample) {
	s.Role, s.Keys = later.Role, later.Keys
	s.Bytes, s.Clients, s.Fork = max(s.Bytes, later.Bytes), max(s.Clients, later.Clients), max(s.Fork, later.Fork)
	if later.Behind != nil && (s.Behind == nil || *later.Behind > *s.Behind) {
		s.Behind = later.Behind
	}
	s.Span, s.CPU, s.Slow = s.Span+later.Span, s.CPU+later.CPU, s.Slow+later.Slow
	s.Ops, s.Evicted, s.Expired = s.Ops+later.Ops, s.Evicted+later.Evicted, s.Expired+later.Expired
	s.Rejected, s.Forks = s.Rejected+later.Rejected, s.Forks+later.Forks
	s.FullResyncs, s.PartialResyncs = s.FullResyncs+later.FullResyncs, s.PartialResyncs+later.PartialResyncs
	s.ReplicationBytes += later.ReplicationBytes
}

// SlowCommand is an entry of a node's slow log.
type SlowCommand struct {
	Node    string        `json:"node"`
	At      time.Duration `json:"at_ns"` // when the lab read it
	Took    time.Duration `json:"took_ns"`
	Command string        `json:"command"` // its name and first argument
}

// Slowest keeps the few commands that took longest, in that order.
func Slowest(commands []SlowCommand) []SlowCommand {
	slices.SortStableFunc(commands, func(a, b SlowCommand) int { return cmp.Compare(b.Took, a.Took) })
	return commands[:min(len(commands), 10)]
}

// NodeMetrics are the figures of one node over a stretch of a trial. They are
// unknown if it was silent throughout.
type NodeMetrics struct {
	Roles        []string `json:"roles"` // in order of time
	Seconds      Number   `json:"-"`     // that the counts cover
	Ops          Number   `json:"ops"`
	CPUSeconds   Number   `json:"cpu_s"`
	Evictions    Number   `json:"evictions"`
	Expiries     Number   `json:"expiries"`
	SlowCommands Number   `json:"slow_commands"`
	Keys         Number   `json:"keys"` // at the end
	PeakBytes    Number   `json:"peak_bytes"`
	PeakClients  Number   `json:"peak_clients"`
	PeakLagBytes Number   `json:"replication_lag_peak_bytes"`
}

// Role is the latest. It is empty if the lab did not ask.
func (m NodeMetrics) Role() string {
	if len(m.Roles) == 0 {
		return ""
	}
	return m.Roles[len(m.Roles)-1]
}

// NodeResult is one node over a whole trial.
type NodeResult struct {
	Name string `json:"name"`
	NodeMetrics
}

// NodePoint is one node over a short stretch.
type NodePoint struct {
	Start, Width time.Duration
	NodeMetrics
}

func measureNode(buckets []Bucket, node int) NodeMetrics {
	var sum NodeSample
	roles := []string{}
	for _, b := range buckets {
		switch {
		case len(b.Nodes) == 0: // the lab was late, and asked nobody
		case b.Nodes[node] == nil:
			roles = append(roles, Silent)
		default:
			sum.Add(*b.Nodes[node])
			roles = append(roles, sum.Role)
		}
	}
	if sum.Role == "" {
		return NodeMetrics{slices.Compact(roles), unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown}
	}
	return NodeMetrics{
		Roles: slices.Compact(roles), Seconds: Number(sum.Span.Seconds()), Ops: Number(sum.Ops), CPUSeconds: Number(sum.CPU.Seconds()),
		Evictions: Number(sum.Evicted), Expiries: Number(sum.Expired), SlowCommands: Number(sum.Slow),
		Keys: Number(sum.Keys), PeakBytes: Number(sum.Bytes), PeakClients: Number(sum.Clients), PeakLagBytes: optional(sum.Behind),
	}
}

func optional(n *int64) Number {
	if n == nil {
		return unknown
	}
	return Number(*n)
}

func (t *Trial) nodeResults() (results []NodeResult, slowLog []SlowCommand) {
	results, slowLog = []NodeResult{}, []SlowCommand{}
	for i, name := range t.Nodes {
		results = append(results, NodeResult{name, measureNode(t.Buckets, i)})
	}
	for _, b := range t.Buckets {
		slowLog = Slowest(append(slowLog, b.SlowLog...))
	}
	return results, slowLog
}

// NodeSeries cuts the run of one of a trial's Nodes into points of the given number of buckets.
func (r *Run) NodeSeries(t *Trial, node, bucketsPerPoint int) (points []NodePoint) {
	var start time.Duration
	for chunk := range slices.Chunk(r.played(t), bucketsPerPoint) {
		width := time.Duration(len(chunk)) * BucketWidth
		points = append(points, NodePoint{start, width, measureNode(chunk, node)})
		start += width
	}
	return points
}

// addNodes fills in the totals of all nodes.
func (m *Metrics) addNodes(buckets []Bucket) {
	var sum NodeSample
	var unlinked time.Duration
	for _, b := range buckets {
		for _, sample := range b.Nodes {
			if sample != nil {
				sum.Add(*sample)
			}
		}
		if slices.ContainsFunc(b.Nodes, func(s *NodeSample) bool { return s != nil && s.Role == Unlinked }) {
			unlinked += BucketWidth
		}
	}
	if sum.Role == "" {
		return
	}
	m.RedisOps, m.RedisCPUSeconds, m.RedisSlowCommands = Number(sum.Ops), Number(sum.CPU.Seconds()), Number(sum.Slow)
	m.RedisEvictions, m.RedisExpiries, m.RedisRejected = Number(sum.Evicted), Number(sum.Expired), Number(sum.Rejected)
	m.RedisForks, m.RedisForkPeakMillis = Number(sum.Forks), milliseconds(sum.Fork)
	m.FullResyncs, m.PartialResyncs = Number(sum.FullResyncs), Number(sum.PartialResyncs)
	m.ReplicationBytes, m.ReplicationLagPeakBytes, m.UnlinkedSeconds = Number(sum.ReplicationBytes), optional(sum.Behind), Number(unlinked.Seconds())
}
