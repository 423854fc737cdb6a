package service

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/cachelab/cachelab/internal/servers/host"
)

const (
	versionHeader = "X-Row-Version"
	maxReplySize  = 16 << 20
)

// process is one copy of the service, from its start to its end.
type process struct {
	*api
	running   *host.Service
	transport *http.Transport // used bare, so no redirect and no proxy leads anywhere else
	inFlight  atomic.Int64
	cpu       time.Duration // when last asked; negative before that
}

func newProcess(running *host.Service, api *api) *process {
	transport := &http.Transport{
		MaxIdleConnsPerHost: 1 << 16,
		// An idle connection is dropped before the 5 s after which many servers close it under a request.
		IdleConnTimeout:    4 * time.Second,
		DisableCompression: true,
	}
	return &process{api: api, running: running, transport: transport, cpu: -1}
}

func (p *process) call(ctx context.Context, method string, id int64, body []byte) (response, error) {
	p.inFlight.Add(1)
	defer p.inFlight.Add(-1)
	url := "http://" + p.running.Addr() + withID(p.program.URL, id)
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return response{}, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	answered, err := p.transport.RoundTrip(request)
	if err != nil {
		return response{}, err
	}
	defer answered.Body.Close()
	body, err = io.ReadAll(io.LimitReader(answered.Body, maxReplySize))
	return response{answered.StatusCode, answered.Header.Get(versionHeader), body}, err
}

// newCPU is what it has used since it was last asked.
func (p *process) newCPU() time.Duration {
	before := p.cpu
	p.cpu = p.running.CPU()
	if before < 0 {
		return 0
	}
	return max(0, p.cpu-before)
}
