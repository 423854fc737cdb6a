package service

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/servers/db"
)

// api is how every copy of the service is asked for a row, and given one.
type api struct {
	program Program
	table   db.Table
	ledger  *checker.Ledger
	seen    *observations
}

var errLate = errors.New("the caller had left")

// request is a call of the traffic's. What comes after its caller has left is not looked at.
func (p *process) request(ctx context.Context, method string, id int64, body []byte) (response, error) {
	r, err := p.call(ctx, method, id, body)
	if err == nil && !checker.InTime(ctx) {
		err = errLate
	}
	return r, err
}

// Read implements app.Process.
func (p *process) Read(ctx context.Context, id int64) (checker.Reply, error) {
	r, err := p.request(ctx, http.MethodGet, id, nil)
	switch {
	case err != nil:
		return checker.Reply{}, err
	case r.succeeded():
		p.seen.found.Store(true)
	case r.status != http.StatusNotFound:
		return checker.Reply{}, p.seen.failure(http.MethodGet, r.status)
	case id >= 1 && id <= p.table[0].Count:
		p.seen.missed.Store(true)
	}
	if p.program.OwnSchema() {
		return checker.Reply{Unchecked: true}, nil
	}
	row, versioned := r.row(id)
	if !versioned {
		p.seen.versionless.Store(true)
	}
	return checker.Reply{Copy: row, Source: checker.OwnSource, Unchecked: !versioned}, nil
}

// ReadMany implements app.Process. A scenario that would call it is refused.
func (*process) ReadMany(context.Context, []int64, []int) ([]checker.Reply, error) {
	return nil, errors.ErrUnsupported
}

// Write gives the service the version to store. The table keeps the highest, whatever order they come in.
func (p *process) Write(ctx context.Context, id int64, deletes bool) (checker.Copy, error) {
	row := struct {
		ID      int64   `json:"id"`
		Version int64   `json:"version"`
		Value   *string `json:"value"`
	}{ID: id}
	row.Version, _ = p.ledger.Issue(id, deletes)
	method := http.MethodDelete
	if !deletes {
		method = http.MethodPut
		row.Value = new(p.table.Value(id, row.Version))
	}
	body, _ := json.Marshal(row) // numbers and a string
	r, err := p.request(ctx, method, id, body)
	if err == nil && !r.succeeded() {
		err = p.seen.failure(method, r.status)
	}
	return checker.Copy{ID: id, Version: row.Version, Absent: deletes}, err
}

// warmRow also finds a service that is not wired up as the lab expects, before anything is measured.
func (p *process) warmRow(ctx context.Context, id int64) error {
	r, err := p.call(ctx, http.MethodGet, id, nil)
	row, versioned := r.row(id)
	request := "GET " + withID(p.program.URL, id)
	labRows := !p.program.OwnSchema()
	switch {
	case err != nil:
		err = fmt.Errorf("did not answer %s: %w", request, err)
	case r.status == http.StatusNotFound && (labRows || id == 1):
		err = fmt.Errorf("answered %s with 404, and that row must exist; check --url", request)
	case !r.succeeded() && r.status != http.StatusNotFound:
		err = fmt.Errorf("answered %s with %d %.200q", request, r.status, r.body)
	case versioned && labRows && row != checker.Copy{ID: id, Version: 1}:
		err = fmt.Errorf("answered %s with id %d and version %d, and the row has id %d and version 1",
			request, row.ID, row.Version, id)
	default:
		return nil
	}
	return p.running.Blame(err)
}
