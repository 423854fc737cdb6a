package record

import (
	"github.com/cachelab/cachelab/internal/expect"
	"github.com/cachelab/cachelab/internal/lru"
)

// Prediction is what theory says of one metric, from the settings alone.
type Prediction struct {
	// Stream or Window, if set, narrows the metric.
	Stream string  `json:"stream,omitempty"`
	Window string  `json:"window,omitempty"`
	Metric string  `json:"metric"`
	Law    string  `json:"law"`
	Value  float64 `json:"value"`
	// PerRequest makes Value a factor of the requests that were scheduled.
	PerRequest bool `json:"per_request,omitempty"`
	// WhileDown says that it holds only where next to nothing succeeds.
	WhileDown bool `json:"while_down,omitempty"`
	// LRU, in place of Value, asks for Che's hit ratio at the number of keys that Redis had room for.
	LRU *Popularity `json:"lru,omitempty"`
}

// Popularity is a Zipf distribution.
type Popularity struct {
	Keys int64   `json:"keys"`
	Skew float64 `json:"skew"`
}

// TheoryCheck is a prediction beside its measurement.
type TheoryCheck struct {
	Metric    string `json:"metric"` // as an expect line names it, after the strategy
	Law       string `json:"law"`
	Predicted Number `json:"predicted"`
	Measured  Number `json:"measured"`
}

func (s Standing) theory() []TheoryCheck {
	checks := []TheoryCheck{}
	for _, p := range s.Strategy.Predictions {
		ref, path := expect.Reference{}, p.Metric
		if p.Stream != "" {
			ref.Scope, ref.Name = "traffic", p.Stream
		} else if p.Window != "" {
			ref.Scope, ref.Name = "windows", p.Window
		}
		if ref.Scope != "" {
			path = ref.Scope + "." + ref.Name + "." + path
		}
		m, predicted := s.Within(ref.Scope, ref.Name), Number(p.Value)
		if p.PerRequest {
			predicted *= m.Requests
		} else if p.LRU != nil {
			predicted = Number(lru.HitRatio(float64(p.LRU.Keys), p.LRU.Skew, float64(m.RedisPeakKeys)))
		}
		if measured := m.number(p.Metric); measured.Known() && (!p.WhileDown || m.SuccessRatio < 0.02) {
			checks = append(checks, TheoryCheck{path, p.Law, predicted, measured})
		}
	}
	return checks
}
