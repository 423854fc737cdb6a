package strategies

import (
	"cmp"
	"context"
	"fmt"
	"time"
)

// StaleIfError answers with an expired entry when the entry cannot be rebuilt (RFC 5861).
//
// The problem: when the database is down, reads of each row begin to fail as its entry expires.
// The mechanism: Redis keeps each entry for Grace past its TTL. A read that finds an entry expired
// queries the database, and returns the old value if the query fails or takes longer than Wait.
// The price: more memory, and stale answers. The database gets just as many queries, and a key that
// was deleted or lost has no old value to return.
type StaleIfError struct {
	Grace time.Duration `yaml:"grace" range:"1ms..8760h"`
	// Wait is how long a rebuild may take. Zero means half of the request's timeout.
	Wait time.Duration `yaml:"wait,omitempty" range:"1ms..10m"`
}

// Check implements Checker.
func (s StaleIfError) Check(env Env) error {
	if s.Wait >= env.Timeout {
		return fmt.Errorf("wait must be below app.timeout, %v, to leave time for the old answer", env.Timeout)
	}
	return nil
}

// Install implements Layer.
func (s StaleIfError) Install(p *Path) {
	p.Grace, p.rebuildsHits = s.Grace, true
	next := p.Read
	p.Read = func(ctx context.Context, req Request) (Answer, error) {
		old, err := next(ctx, req)
		if err != nil || old.Source != FromRedis || time.Now().Before(old.Expires) {
			return old, err
		}
		ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.Wait, p.Timeout/2))
		defer cancel()
		req.Replacing, req.ahead = old.Filled, nil
		if fresh, err := p.Rebuild(ctx, req); err == nil {
			return fresh, nil
		}
		old.AfterFailure = true
		return old, nil
	}
}
