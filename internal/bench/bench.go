// Package bench finds the highest rate at which the lab's results are valid on this machine.
package bench

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

const (
	keys, valueSize = 10_000, 100
	maxLagMillis    = 10
	lowest, highest = 500, 1_000_000
	precision       = 0.06
)

// The timeouts bound the requests in flight, and so the memory, at a rate that is too high.
const scenario = `
name: bench
duration: 3s
database: {rows: %d, value_size: %d}
app: {timeout: 250ms, on_cache_error: fail}
traffic: [{name: users, rate: %v, keys: {pattern: uniform}}]
strategies: [{name: hits}]`

// Result is what bench --json prints.
type Result struct {
	Format int    `json:"format"`
	Client string `json:"client"`
	// Lab is the highest rate that held, or 0 if none did.
	Lab            float64            `json:"lab_rps"`
	Peer           float64            `json:"peer_rps"`
	PeerPipelined  float64            `json:"peer_pipelined_rps"`
	Ratio          float64            `json:"ratio"`
	PipelinedRatio float64            `json:"pipelined_ratio"`
	Probes         []Probe            `json:"probes"`
	Environment    record.Environment `json:"environment"`
}

// Probe is one rate that was tried.
type Probe struct {
	Rate    float64       `json:"rps"`
	Held    bool          `json:"held"`
	Cause   string        `json:"cause,omitempty"` // if it did not
	LagP99  record.Number `json:"lag_p99_ms"`
	Latency record.Number `json:"p99_ms"`
}

// Run measures redis-benchmark and then the lab, against one server. It tells of each probe as it ends.
func Run(ctx context.Context, client string, tell func(Probe)) (_ *Result, err error) {
	first, err := at(client, lowest)
	if err != nil {
		return nil, err
	}
	if _, _, err := harness.ChooseRuntime(ctx, first, harness.Local); err != nil {
		return nil, err
	}
	lab, err := harness.OpenLab(ctx, harness.Local, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, lab.Close()) }()
	peer, err := lab.MeasurePeer(ctx, keys, valueSize)
	if err != nil {
		return nil, err
	}

	r := &Result{Format: record.Format, Client: client, Peer: math.Round(peer.Unpipelined), PeerPipelined: math.Round(peer.Pipelined)}
	r.Lab, err = highestRate(round(peer.Unpipelined), func(rate float64) (bool, error) {
		// A near miss gets a second try, as an invalid trial has already had.
		for range 2 {
			probe, valid, err := r.try(ctx, lab, rate)
			if err != nil {
				return false, err
			}
			r.Probes = append(r.Probes, probe)
			if tell(probe); probe.Held || !valid {
				return probe.Held, nil
			}
		}
		return false, nil
	})
	r.Ratio, r.PipelinedRatio = math.Round(1e3*r.Lab/r.Peer)/1e3, math.Round(1e3*r.Lab/r.PeerPipelined)/1e3
	return r, err
}

func at(client string, rate float64) (*scenarios.Scenario, error) {
	return scenarios.Parse("bench", fmt.Appendf(nil, scenario, keys, valueSize, int64(rate)), scenarios.Override{Path: "app.client", Value: client})
}

// round keeps two digits.
func round(rate float64) float64 {
	grain := math.Pow10(int(math.Log10(max(rate, lowest))) - 1)
	return min(max(math.Round(rate/grain)*grain, lowest), highest)
}

// highestRate steps up or down from a guess until it has a rate on each side, and then bisects.
func highestRate(rate float64, holds func(rate float64) (bool, error)) (good float64, _ error) {
	const stride = 1.5
	for bad := math.Inf(1); rate > good && rate < bad && rate > good*(1+precision/2); {
		if held, err := holds(rate); err != nil {
			return 0, err
		} else if held {
			good = rate
		} else {
			bad = rate
		}
		switch {
		case good == 0:
			rate = round(bad / (stride * stride))
		case math.IsInf(bad, 1):
			rate = round(good * stride)
		default:
			rate = round(math.Sqrt(good * bad))
		}
	}
	return good, nil
}

func (r *Result) try(ctx context.Context, lab *harness.Lab, rate float64) (_ Probe, valid bool, _ error) {
	s, err := at(r.Client, rate)
	if err != nil {
		return Probe{}, false, err
	}
	dir := filepath.Join(lab.Scratch(), "probe")
	defer func() { _ = os.RemoveAll(dir) }()
	run, err := lab.Run(ctx, s, harness.Options{Dir: dir})
	if err != nil {
		return Probe{}, false, err
	}
	r.Environment = run.Environment
	trial := run.Summarize().Strategies[0].Trials[0]
	m := trial.Metrics
	probe := Probe{Rate: rate, LagP99: m.LagP99Millis, Latency: m.P99Millis}
	switch {
	case !trial.Valid:
		probe.Cause = trial.Flaws[0].Cause
	case m.OK < m.Requests:
		probe.Cause = fmt.Sprintf("%v requests were not answered rightly in time", m.Requests-m.OK)
	case m.LagP99Millis > maxLagMillis:
		probe.Cause = fmt.Sprintf("the lab started requests late (p99 %.0f ms, limit %d)", m.LagP99Millis, maxLagMillis)
	}
	probe.Held = probe.Cause == ""
	return probe, trial.Valid, nil
}
