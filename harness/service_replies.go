package harness

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/record"
)

// reply is a service's answer over HTTP.
type reply struct {
	status  int
	version string // from its header
	body    []byte
}

func (r reply) succeeded() bool { return r.status/100 == 2 }

// row is what a reply says of the row. It is false if that cannot be judged.
func (r reply) row(asked int64) (checker.Copy, bool) {
	if r.status == http.StatusNotFound {
		return checker.Copy{ID: asked, Absent: true}, true
	}
	var fields struct{ ID, Version json.RawMessage }
	_ = json.Unmarshal(r.body, &fields) // any other body has no version
	// Some drivers give a bigint as a string.
	whole := func(text string) (int64, error) { return strconv.ParseInt(strings.Trim(text, `"`), 10, 64) }
	id, err := whole(string(fields.ID))
	if err != nil {
		id = asked
	}
	version, err := whole(cmp.Or(r.version, string(fields.Version)))
	return checker.Copy{ID: id, Version: version}, err == nil
}

// errorReplies counts them by kind, since a route that is missing would otherwise look like an overload.
type errorReplies struct {
	mu     sync.Mutex
	counts map[string]int
}

// note returns the outcome of a reply that is no answer.
func (e *errorReplies) note(method string, r reply) record.Outcome {
	if r.status == http.StatusTooManyRequests || r.status == http.StatusServiceUnavailable {
		return record.Shed
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.counts == nil {
		e.counts = map[string]int{}
	}
	e.counts[fmt.Sprint(method, " ", r.status)]++
	return record.Failed
}

func (e *errorReplies) cautions() []string {
	var kinds []string
	for _, kind := range slices.Sorted(maps.Keys(e.counts)) {
		kinds = append(kinds, fmt.Sprint(kind, " × ", e.counts[kind]))
	}
	if len(kinds) == 0 {
		return nil
	}
	return []string{"Of the service's failures, these were errors and not timeouts: " + strings.Join(kinds, ", ") + "."}
}
