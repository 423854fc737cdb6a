package strategies

import (
	"cmp"
	"context"
	"errors"
)

// With no layer, a read that fails is tried again at once, Retries times, within
// its one deadline. If the database is slow because it is busy, each retry
// makes it busier, so the overload can outlast whatever began it.

func (p *Path) retrying(read Read) Read {
	return func(ctx context.Context, req Request) (Answer, error) {
		for retry := 1; ; retry++ {
			answer, err := p.attempt(ctx, req, read)
			answer.AfterFailure, req.ahead = answer.AfterFailure || retry > 1, nil
			if err == nil || retry > p.Retries || errors.Is(err, ErrShed) || cmp.Or(ctx.Err(), p.background.Err()) != nil {
				return answer, err
			}
			if !p.MayRetry(context.WithValue(ctx, retriedID{}, req.ID), retry) {
				return answer, err
			}
		}
	}
}

func (p *Path) attempt(ctx context.Context, req Request, read Read) (Answer, error) {
	if p.AttemptTimeout == 0 {
		return read(ctx, req)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, p.AttemptTimeout, errAttemptTimeout)
	defer cancel()
	return read(ctx, req)
}
