package harness_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cachelab/cachelab/faults"
	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
	"github.com/cachelab/cachelab/strategies"
)

// No delay can fail a request of this scenario.
const unhurried = `
duration: 500ms
database: {rows: 1, connections: 4, query_time: 1ms}
app: {instances: 2, timeout: 10s, redis_timeout: 5s, redis_connections: 4}
traffic: [{name: users, rate: 100, arrivals: constant}]
strategies: [{name: mine, use: [jitter]}]
`

type readCounter struct{ reads atomic.Int64 }

func (c *readCounter) Install(p *strategies.Path) {
	next := p.Read
	p.Read = func(ctx context.Context, request strategies.Request) (strategies.Answer, error) {
		c.reads.Add(1)
		return next(ctx, request)
	}
}

type dropHotKey struct{}

func (dropHotKey) Inject(ctx context.Context, stage faults.Stage) (faults.Effect, error) {
	removed, err := stage.Servers[0].(faults.Keyspace).Delete(ctx, stage.KeysOf(1))
	prove := func(context.Context) (string, error) { return fmt.Sprint("dropped ", removed), nil }
	return faults.Effect{Prove: prove}, err
}

func TestALayerAndAFaultOfYourOwnArePlayed(t *testing.T) {
	t.Parallel()
	s, counter := parse(t, unhurried), &readCounter{}
	s.Strategies[0].Use = append(s.Strategies[0].Use, counter)
	s.Faults = []faults.Fault{{At: 100 * time.Millisecond, Target: faults.Master, Action: dropHotKey{}}}
	run := must(harness.Run(t.Context(), s, harness.Options{Dir: t.TempDir(), Runtime: harness.Local}))(t)

	if got, wanted := counter.reads.Load(), int64(50*len(run.Trials)); got != wanted {
		t.Errorf("the layer saw %d reads of %d", got, wanted)
	}
	if layers := run.Strategies[0].Layers; len(layers) != 2 || layers[1].Type != "own_read_counter" {
		t.Errorf("the record has the layers %v", layers)
	}
	if fault := run.Trials[0].Faults[0]; fault.Type != "own_drop_hot_key" || fault.Proof != "dropped 1" {
		t.Errorf("the record has the fault %+v", fault)
	}
}

func TestALabWithNoRuntimeNamesItsOwnAndRefusesAnImage(t *testing.T) {
	t.Parallel()
	lab := must(harness.OpenLab(t.Context(), harness.Options{}))(t)
	defer lab.Close()

	dir := t.TempDir()
	onImage := parse(t, unhurried+"redis: {image: redis:7.4}")
	_, ran := lab.Run(t.Context(), onImage, harness.Options{Dir: dir})
	played := lab.Play(t.Context(), onImage, func(*harness.Live) { t.Fatal("it plays") }, func(record.Bucket) {})
	for _, err := range []error{ran, played} {
		refusal, ok := errors.AsType[*scenarios.Error](err)
		if !ok || !strings.Contains(refusal.Cause, "the local runtime cannot run the image redis:7.4") {
			t.Errorf("got %v", err)
		}
	}
	if left := must(os.ReadDir(dir))(t); len(left) > 0 {
		t.Errorf("the refusal left %v", left)
	}

	run := must(lab.Run(t.Context(), parse(t, unhurried), harness.Options{Dir: dir}))(t)
	if run.Environment.Runtime != "local" {
		t.Errorf("the record names the runtime %q", run.Environment.Runtime)
	}
	if _, err := harness.OpenLab(t.Context(), harness.Options{Runtime: "dokcer"}); err == nil {
		t.Error("an unknown runtime was opened")
	}
}
