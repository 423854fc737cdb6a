package service

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"

	"github.com/cachelab/cachelab/internal/checker"
)

// response is a service's answer over HTTP.
type response struct {
	status  int
	version string // from its header
	body    []byte
}

func (r response) succeeded() bool { return r.status/100 == 2 }

// row is what a response says of the row. Without a version, that cannot be judged.
func (r response) row(asked int64) (_ checker.Copy, versioned bool) {
	if r.status == http.StatusNotFound {
		return checker.Copy{ID: asked, Absent: true}, true
	}
	var fields struct{ ID, Version json.RawMessage }
	_ = json.Unmarshal(r.body, &fields) // any other body has no version
	id, err := wholeNumber(string(fields.ID))
	if err != nil {
		id = asked
	}
	version, err := wholeNumber(cmp.Or(r.version, string(fields.Version)))
	return checker.Copy{ID: id, Version: version}, err == nil
}

// wholeNumber takes a string too, since some drivers give a bigint as one.
func wholeNumber(text string) (int64, error) {
	return strconv.ParseInt(strings.Trim(text, `"`), 10, 64)
}
