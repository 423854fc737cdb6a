package strategies

import "context"

// ReadMany reads the rows of one request. It fails if any of them does.
type ReadMany func(ctx context.Context, requests []Request) ([]Answer, error)

// oneByOne is a loop over a client's Get, as most code begins: each key costs a
// round trip and a turn at the pool, one after another.
func (p *Path) oneByOne(ctx context.Context, requests []Request) ([]Answer, error) {
	answers := make([]Answer, len(requests))
	for i, req := range requests {
		var err error
		if answers[i], err = p.Read(ctx, req); err != nil {
			return nil, err
		}
	}
	return answers, nil
}
