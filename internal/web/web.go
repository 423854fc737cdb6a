// Package web is the workbench: one page, and the API behind it. It plays one run at a time.
package web

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/internal/hanzi"
	"github.com/cachelab/cachelab/internal/language"
	"github.com/cachelab/cachelab/scenarios"
)

//go:embed assets
var assets embed.FS

// Options are what only the command line may choose.
type Options struct {
	Results   string
	Runtime   harness.Runtime
	Language  language.Language
	Overrides []scenarios.Override // of every scenario, such as its scale
}

// Workbench serves the page.
type Workbench struct {
	Options
	token    string
	freePlay *scenarios.Scenario

	serving context.Context
	playing sync.WaitGroup
	reading sync.Mutex // see paced

	mu      sync.Mutex
	session *session // the latest, if there has been one
}

// New readies a workbench.
func New(options Options) (*Workbench, error) {
	free, err := scenarios.Parse("free-play", freePlayText, options.Overrides...)
	return &Workbench{Options: options, token: rand.Text(), freePlay: free}, err
}

// Address is the page's, with the token that lets it change things.
func (w *Workbench) Address(listener net.Listener) string {
	addr := *listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return fmt.Sprintf("http://%s/?token=%s", &addr, w.token)
}

// Serve returns when the context has ended and the servers of any run are gone.
func (w *Workbench) Serve(ctx context.Context, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	w.serving = ctx
	server := &http.Server{Handler: w.guard(w.routes()), ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	err := server.Serve(listener)
	w.mu.Lock()
	stop()
	w.mu.Unlock()
	w.playing.Wait()
	if errors.Is(err, http.ErrServerClosed) {
		return nil
	}
	return err
}

func (w *Workbench) routes() http.Handler {
	mux := http.NewServeMux()
	page, _ := fs.Sub(assets, "assets") // the name is a valid one
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("GET /hanzi.ttf", func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "font/ttf")
		out.Header().Set("Cache-Control", "max-age=86400")
		_, _ = out.Write(hanzi.Font)
	})
	mux.Handle("GET /api/catalog", paced(w, w.catalog))
	mux.Handle("GET /api/layers/{type}", answer(w, layerSource))
	mux.Handle("GET /api/session", answer(w, w.watch))
	mux.HandleFunc("GET /api/session/requests/{slice}", w.showSlice)
	mux.Handle("GET /api/runs", paced(w, w.listRuns))
	mux.Handle("GET /api/runs/{id}", paced(w, w.showRun))
	mux.HandleFunc("GET /api/runs/{id}/report", w.showReport)
	mux.HandleFunc("GET /api/runs/{id}/requests/{file}", w.showSample)
	mux.Handle("GET /api/runs/{id}/against/{other}", paced(w, w.compareRuns))
	mux.Handle("POST /api/scenario", answer(w, w.writeScenario))
	mux.Handle("POST /api/lesson", answer(w, w.startLesson))
	mux.Handle("POST /api/play", answer(w, w.startFreePlay))
	mux.Handle("POST /api/act", answer(w, w.act))
	mux.Handle("POST /api/stop", answer(w, w.stop))
	return mux
}
