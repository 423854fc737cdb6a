package journey

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/cachelab/cachelab/workloads"
)

// These bound a sample's cost to the trial, and its size. They count the rows that are asked for.
const (
	mostPerSecond = 2_500
	mostInAll     = 25_000
)

// Sampler chooses the requests to follow, and keeps them in memory. A nil one follows none.
type Sampler struct {
	every uint32
	now   func() time.Duration

	mu       sync.Mutex
	journeys []*Journey
}

// NewSampler follows one request in so many that the sample stays within its bounds. A zero duration has no end.
func NewSampler(traffic workloads.Traffic, duration time.Duration, now func() time.Duration) *Sampler {
	var perSecond, inAll float64
	for _, stream := range traffic.Streams {
		var rows int
		for _, part := range stream.Parts() {
			rows += part.Count
		}
		rate := stream.PeakRate() * float64(max(rows, 1))
		end := duration
		if stream.Stop > 0 {
			end = min(end, stream.Stop)
		}
		perSecond += rate
		inAll += rate * max(0, end-stream.Start).Seconds()
	}
	every := math.Ceil(max(1, perSecond/mostPerSecond, inAll/mostInAll))
	return &Sampler{every: uint32(every), now: now}
}

// Begin gives a sampled request a context that carries its journey. The choice depends on the
// arrival alone, so every strategy has the same requests followed, whatever becomes of them.
func (s *Sampler) Begin(ctx context.Context, arrival workloads.Arrival) (context.Context, *Journey) {
	// The draw's low bits choose the instance, so the choice here takes the high ones.
	if s == nil || arrival.Route > math.MaxUint32/s.every {
		return ctx, nil
	}
	j := &Journey{now: s.now, request: Request{
		At: Millis(arrival.At), Stream: arrival.Stream, Row: arrival.ID,
		Write: arrival.Op != workloads.Read, Instance: NoInstance,
	}}
	if len(arrival.More) > 0 {
		j.request.Rows = 1 + len(arrival.More)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.journeys = append(s.journeys, j)
	return context.WithValue(ctx, contextKey{}, j), j
}

// Take returns the requests that were due before a time, as far as they have got, and forgets them.
func (s *Sampler) Take(before time.Duration) Sample {
	s.mu.Lock()
	all := s.journeys
	s.journeys = nil
	var taken []*Journey
	for _, j := range all {
		if j.request.At < Millis(before) {
			taken = append(taken, j)
		} else {
			s.journeys = append(s.journeys, j)
		}
	}
	s.mu.Unlock()

	sample := Sample{Format: format, Every: int(s.every), Requests: make([]Request, len(taken))}
	for i, j := range taken {
		sample.Requests[i] = j.soFar()
	}
	slices.SortStableFunc(sample.Requests, func(a, b Request) int { return int(a.At - b.At) })
	return sample
}
