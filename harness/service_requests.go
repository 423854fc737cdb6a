package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/cachelab/cachelab/internal/checker"
	"github.com/cachelab/cachelab/internal/engine"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/workloads"
)

// This file takes a request to a service, and holds the reply to the ledger.

const (
	versionHeader = "X-Row-Version"
	maxReplySize  = 16 << 20
)

func (s *service) call(ctx context.Context, p *serviceProcess, method string, id int64, body []byte) (reply, error) {
	p.inFlight.Add(1)
	defer p.inFlight.Add(-1)
	request, err := http.NewRequestWithContext(ctx, method, "http://"+p.Addr()+withID(s.URL, id), bytes.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := p.transport.RoundTrip(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(io.LimitReader(response.Body, maxReplySize))
	return reply{response.StatusCode, response.Header.Get(versionHeader), body}, err
}

// route knows at once which copies are up, as the lab's own fleet does.
func (s *service) route(draw uint32) (int, *serviceProcess) {
	size := uint32(len(s.copies))
	if p := s.copies[draw%size].process.Load(); p != nil {
		return int(draw % size), p
	}
	var up []int
	for number, i := range s.copies {
		if i.process.Load() != nil {
			up = append(up, number)
		}
	}
	if len(up) == 0 {
		return 0, nil
	}
	number := up[draw/size%uint32(len(up))]
	return number, s.copies[number].process.Load()
}

// Serve implements engine.Target.
func (s *service) Serve(ctx context.Context, arrival workloads.Arrival) engine.Result {
	t := s.trial
	instance, p := s.route(arrival.Route)
	if p == nil {
		return engine.Result{Outcome: record.Failed}
	} else if arrival.Op != workloads.Read {
		return engine.Result{Outcome: s.write(ctx, instance, p, arrival)}
	}
	read := t.ledger.Begin(arrival.ID, instance, t.recorder.Now())
	r, err := s.call(ctx, p, http.MethodGet, arrival.ID, nil)
	if err != nil || !inTime(ctx) {
		return engine.Result{Outcome: record.Failed}
	} else if !r.succeeded() && r.status != http.StatusNotFound {
		return engine.Result{Outcome: s.errors.note(http.MethodGet, r)}
	}
	if r.succeeded() {
		s.found.Store(true)
	} else if arrival.ID >= 1 && arrival.ID <= t.Database.Rows {
		s.missed.Store(true)
	}
	held, judged := r.row(arrival.ID)
	if !judged || s.Schema != "" { // the lab does not know the rows of another schema
		s.versionless.Store(s.Schema == "")
		return engine.Result{Outcome: record.OK, Unchecked: true}
	}
	outcome, staleness := t.ledger.Judge(read, checker.Answer{Copy: held, At: t.recorder.Now(), Source: ownSource})
	return engine.Result{Outcome: outcome, Staleness: staleness}
}

func inTime(ctx context.Context) bool {
	deadline, _ := ctx.Deadline()
	return ctx.Err() == nil && time.Now().Before(deadline)
}

// write gives the service the version to store. The table keeps the highest, whatever order they come in.
func (s *service) write(ctx context.Context, instance int, p *serviceProcess, arrival workloads.Arrival) record.Outcome {
	t, absent := s.trial, arrival.Op == workloads.Delete
	trace := &checker.Trace{Instance: instance}
	trace.Add(record.Step{At: t.recorder.Now(), Kind: record.WriteBegan})
	row := struct {
		ID      int64   `json:"id"`
		Version int64   `json:"version"`
		Value   *string `json:"value"`
	}{ID: arrival.ID}
	row.Version, _ = t.ledger.Issue(row.ID, absent)
	method := http.MethodDelete
	if !absent {
		method, row.Value = http.MethodPut, new(s.table.Value(row.ID, row.Version))
	}
	body, _ := json.Marshal(row) // numbers and a string
	r, err := s.call(ctx, p, method, row.ID, body)
	t.lastWrite.Store(int64(t.recorder.Now()))
	if err != nil || !inTime(ctx) {
		return record.Failed
	} else if !r.succeeded() {
		return s.errors.note(method, r)
	}
	now := t.recorder.Now()
	trace.Add(record.Step{At: now, Kind: record.WriteAcknowledged, Version: row.Version, Absent: absent})
	t.ledger.Acknowledge(row.ID, row.Version, now, trace)
	return record.OK
}

// warmRow also finds a service that is not wired up as the lab expects, before anything is measured.
func (s *service) warmRow(ctx context.Context, id int64, turn int) error {
	p := s.copies[turn%len(s.copies)].process.Load()
	r, err := s.call(ctx, p, http.MethodGet, id, nil)
	held, judged := r.row(id)
	request := "GET " + withID(s.URL, id)
	switch ownRows := s.Schema != ""; {
	case err != nil:
		err = fmt.Errorf("did not answer %s: %w", request, err)
	case r.status == http.StatusNotFound && (!ownRows || id == 1):
		err = fmt.Errorf("answered %s with 404, and that row must exist; check --url", request)
	case !r.succeeded() && r.status != http.StatusNotFound:
		err = fmt.Errorf("answered %s with %d %.200q", request, r.status, r.body)
	case judged && !ownRows && held != checker.Copy{ID: id, Version: 1}:
		err = fmt.Errorf("answered %s with id %d and version %d, and the row has id %d and version 1", request, held.ID, held.Version, id)
	default:
		return nil
	}
	return p.Blame(err)
}
