// Package journey follows a bounded sample of a trial's requests, step by step, for the workbench to replay.
// No metric and no verdict is computed from it.
package journey

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"time"
)

// Millis is a time since the trial's 0s. It is stored in milliseconds, to a tenth.
type Millis time.Duration

// MarshalJSON implements json.Marshaler.
func (m Millis) MarshalJSON() ([]byte, error) {
	tenths := time.Duration(m).Round(100*time.Microsecond) / (100 * time.Microsecond)
	return strconv.AppendFloat(nil, float64(tenths)/10, 'f', -1, 64), nil
}

// Request is what happened to one request. Between its steps it is in the app.
type Request struct {
	// At is when it was due. With the stream and the row, it identifies the same arrival under another strategy.
	At       Millis `json:"at"`
	Stream   int    `json:"stream,omitempty"`
	Row      int64  `json:"row"`
	Rows     int    `json:"rows,omitempty"` // how many it reads, if that is more than one
	Write    bool   `json:"write,omitempty"`
	Instance int    `json:"instance,omitempty"` // NoInstance if it reached none

	// Ended is when its caller got an answer or gave up. A step can go on after that.
	Ended   Millis `json:"ended,omitempty"`
	Outcome string `json:"outcome,omitempty"` // empty while the caller waits

	Steps []Step `json:"steps,omitempty"` // in the order in which they began
	Cut   bool   `json:"cut,omitempty"`   // it took more steps than are kept
}

// NoInstance is the Instance of a request that found them all down, or that the lab dropped.
const NoInstance = -1

// Step is a stay at one place.
type Step struct {
	Kind    string `json:"kind"`
	From    Millis `json:"from"`
	To      Millis `json:"to,omitempty"`      // zero while it lasts
	Result  string `json:"result,omitempty"`  // empty if it simply worked
	Version int64  `json:"version,omitempty"` // of the row that it read or stored, if that is known
}

// Kinds of step.
const (
	Backlog = "backlog" // waits for a worker
	Queue   = "queue"   // waits for a database connection
	Query   = "query"
	Commit  = "commit"

	// The rest are calls to Redis.
	Lookup = "lookup"
	Lock   = "lock"
	Unlock = "unlock"
	Fill   = "fill"
	FillIf = "fill_if" // a script stores the row if a condition holds, and does not say whether it did
	Delete = "delete"
	Other  = "other"
)

// Results of a step.
const (
	Hit     = "hit"
	Miss    = "miss"
	Refused = "refused" // the lock is not its own, or the key was filled already
	Failed  = "failed"
)

// A request that polls for a lock could take steps without end. After a few, each poll replaces the one before it.
const (
	mostPolls = 24
	mostSteps = 64
)

// Journey collects the steps of a sampled request. A nil one, of a request outside the sample, ignores them.
type Journey struct {
	now func() time.Duration

	mu      sync.Mutex
	request Request
}

type contextKey struct{}

// Of finds the journey of the request whose context this is, or which began this work.
func Of(ctx context.Context) *Journey {
	j, _ := ctx.Value(contextKey{}).(*Journey)
	return j
}

// Reach notes the instance that the load balancer chose.
func (j *Journey) Reach(instance int) {
	if j == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.request.Instance = instance
}

// End notes how the request ended for its caller.
func (j *Journey) End(outcome string) {
	if j == nil {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.request.Ended, j.request.Outcome = Millis(j.now()), outcome
}

// IsAbout says whether the request is for this row alone.
func (j *Journey) IsAbout(row int64) bool {
	return j != nil && j.request.Rows == 0 && j.request.Row == row
}

// Visit is a step that has begun. The zero value is one that is not kept.
type Visit struct {
	journey *Journey
	step    int
}

// Enter begins a step.
func (j *Journey) Enter(kind string) Visit {
	if j == nil {
		return Visit{}
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	taken := len(j.request.Steps)
	if taken > mostPolls && isPoll(kind) && j.request.Steps[taken-1].isFruitlessPoll() {
		taken--
		j.request.Steps, j.request.Cut = j.request.Steps[:taken], true
	}
	if taken >= mostSteps {
		j.request.Cut = true
		return Visit{}
	}
	j.request.Steps = append(j.request.Steps, Step{Kind: kind, From: Millis(j.now())})
	return Visit{j, taken}
}

func isPoll(kind string) bool { return kind == Lookup || kind == Lock }

func (s Step) isFruitlessPoll() bool {
	return isPoll(s.Kind) && (s.Result == Miss || s.Result == Refused)
}

// Leave ends the step.
func (v Visit) Leave(result string, version int64) {
	if v.journey == nil {
		return
	}
	v.journey.mu.Lock()
	defer v.journey.mu.Unlock()
	step := &v.journey.request.Steps[v.step]
	step.To, step.Result, step.Version = Millis(v.journey.now()), result, version
}

// ResultOf is the result of a step that can only work or fail.
func ResultOf(err error) string {
	if err != nil {
		return Failed
	}
	return ""
}

func (j *Journey) soFar() Request {
	j.mu.Lock()
	defer j.mu.Unlock()
	request := j.request
	request.Steps = slices.Clone(request.Steps)
	return request
}
