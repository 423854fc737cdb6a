package strategies

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"
)

// ReadMany reads the rows of one request. It fails if any of them does, and then
// gives the answers so far: those of the rows that it did not reach have no ID.
type ReadMany func(ctx context.Context, requests []Request) ([]Answer, error)

// readMany is a loop over a client's Get, as most code begins: each key, or each batch of keys, costs
// a round trip and a turn at the pool, one after another. Pipeline and FanOut each take a part of that away.
func (p *Path) readMany(ctx context.Context, requests []Request) ([]Answer, error) {
	answers := make([]Answer, len(requests))
	var atOnce errgroup.Group
	var err error
	for from := 0; from < len(requests) && err == nil; {
		to := from + stepLength(requests[from:])
		step, into := requests[from:to], answers[from:to]
		if step[0].atOnce {
			atOnce.Go(func() error { return p.readStep(ctx, step, into) })
		} else {
			err = p.readStep(ctx, step, into)
		}
		from = to
	}
	return answers, cmp.Or(err, atOnce.Wait())
}

// stepLength counts the leading requests that are one batch, or is 1.
func stepLength(requests []Request) int {
	batch, length := requests[0].Batch, 1
	for batch != 0 && length < len(requests) && requests[length].Batch == batch {
		length++
	}
	return length
}

// readStep takes a batch through the retries as one request, since it is retried whole.
func (p *Path) readStep(ctx context.Context, requests []Request, answers []Answer) error {
	if len(requests) == 1 {
		return readInto(ctx, p.Read, requests[0], &answers[0])
	}
	whole, err := p.Read(ctx, Request{ID: requests[0].ID, batch: &batch{requests: requests, answers: answers}})
	for i := range answers {
		answers[i].AfterFailure = answers[i].AfterFailure || whole.AfterFailure
	}
	return err
}

func readInto(ctx context.Context, read Read, req Request, answer *Answer) (err error) {
	*answer, err = read(ctx, req)
	if err != nil {
		*answer = Answer{Entry: Entry{Row: Row{ID: req.ID}}}
	}
	return err
}
