package strategies

import "time"

// Span is a length of time, given outright or as a share of a TTL.
type Span struct {
	Fixed time.Duration
	Share float64
}

// Of returns the span for the given TTL.
func (s Span) Of(ttl time.Duration) time.Duration {
	return s.Fixed + time.Duration(s.Share*float64(ttl))
}
