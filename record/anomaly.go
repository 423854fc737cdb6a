package record

import "time"

// Anomaly is a stale or wrong answer, with the steps that led to it: how its copy
// came to be, the write that put that copy out of date, and the read itself.
type Anomaly struct {
	Outcome  string        `json:"outcome"`
	ID       int64         `json:"id"`
	Keyspace string        `json:"keyspace,omitempty"` // of the ID, if the scenario lists any
	At       time.Duration `json:"at_ns"`              // when the read began
	Floor    int64         `json:"floor"`              // the highest version that had been acknowledged by then

	AnswerID int64  `json:"answer_id"`
	Version  int64  `json:"version"`
	Absent   bool   `json:"absent"`
	Source   string `json:"source"` // database, other_load, redis, local_cache, filter, or own for the user's service or code

	Steps []Step `json:"steps"` // in order of time
}

// Step is one moment of an anomaly's timeline.
type Step struct {
	At       time.Duration `json:"at_ns"`
	Kind     string        `json:"kind"`
	Instance *int          `json:"instance,omitempty"` // nil if not known
	Version  int64         `json:"version,omitempty"`
	Absent   bool          `json:"absent,omitempty"`  // that version is no row
	Command  string        `json:"command,omitempty"` // with its key
	Failed   bool          `json:"failed,omitempty"`
}

// Kinds of step.
const (
	CopyWarmed  = "copy_warmed"  // the copy was in the cache at 0s
	CopyWritten = "copy_written" // a write sent it there
	LoadBegan   = "load_began"
	LoadEnded   = "load_ended"

	WriteBegan        = "write_began"
	WriteCommitted    = "write_committed"
	WriteCalledRedis  = "write_called_redis" // at the reply
	WriteAcknowledged = "write_acknowledged"

	ReadBegan    = "read_began"
	ReadAnswered = "read_answered"
)
