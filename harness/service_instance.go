package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/servers/host"
)

// serviceInstance is one place in a service's fleet.
type serviceInstance struct {
	service *service
	number  int
	env     []string
	process atomic.Pointer[serviceProcess] // nil while it is down
	refusal error                          // why its latest replacement did not start
}

type serviceProcess struct {
	*host.Service
	transport *http.Transport // used bare, so no redirect and no proxy leads anywhere else
	inFlight  atomic.Int64
	cpu       time.Duration // when last asked; negative before that
}

// Name implements faults.Server.
func (i *serviceInstance) Name() string { return fmt.Sprint("service-", i.number) }

// Replace is the restart_app fault. Its error may become evidence in a result, so it leaves the log out.
func (i *serviceInstance) Replace(ctx context.Context) error {
	err := i.start(ctx)
	if err == nil || ctx.Err() == nil {
		i.refusal = err
	}
	if err != nil {
		return errors.New("it was not yet listening")
	}
	return nil
}

// start runs the command, and gives it traffic once it listens.
func (i *serviceInstance) start(ctx context.Context) error {
	t := i.service.trial
	started, err := t.lab.StartService(i.Name(), i.service.Command, i.env)
	if err != nil {
		return err
	}
	if err := started.AwaitListening(ctx, cmp.Or(i.service.Wait, 30*time.Second)); err != nil {
		started.Stop(0)
		return err
	}
	i.process.Store(&serviceProcess{Service: started, cpu: -1, transport: &http.Transport{
		// An idle connection is dropped before the 5 s after which many servers close it under a request.
		MaxIdleConnsPerHost: 1 << 16, IdleConnTimeout: 4 * time.Second, DisableCompression: true,
	}})
	go func() {
		if err := started.Wait(); err != nil {
			t.abort(err)
		}
	}()
	return nil
}

// Crash is the restart_app fault.
func (i *serviceInstance) Crash() (requests, connections int64, err error) {
	p := i.process.Load()
	if p == nil {
		return 0, 0, errors.New(i.Name() + " is already down")
	}
	requests = p.inFlight.Load()
	i.stop(0)
	return requests, 0, nil
}

func (i *serviceInstance) stop(grace time.Duration) {
	if p := i.process.Swap(nil); p != nil {
		p.transport.CloseIdleConnections()
		p.Stop(grace)
	}
}

// newCPU is what it has used since it was last asked.
func (p *serviceProcess) newCPU() time.Duration {
	before := p.cpu
	if p.cpu = p.CPU(); before < 0 {
		return 0
	}
	return max(0, p.cpu-before)
}
