package capture

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"text/template"
	"time"
)

//go:embed scenario.yaml.tmpl
var scenarioSource string

const (
	// laptopRate is what two cores can offer, with room for misses and faults.
	laptopRate = 3000
	maxRate    = 1_000_000
	tableBytes = 1 << 30
)

// blanks fill the template. They are all numbers, so no text of a capture can reach a scenario.
type blanks struct {
	*Findings
	Replay                 bool
	File                   string
	Duration, Flush, TTL   time.Duration
	Shrink                 int64 // the scale is 1 over this, and so is the speed of a replay
	Size, Connections      int64
	RateText, WritePercent string
	Speed                  string
	Sparse                 bool // chance could leave a run with no request
}

func rounded(n float64) string {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 4, 64), 64)
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func (f *Findings) writeScenarios(dir string) error {
	rate := min(f.Rate, maxRate)
	fitted := blanks{
		Findings: f, File: traceFile, Shrink: int64(math.Ceil(rate / laptopRate)), Sparse: rate < 5,
		Duration: time.Duration(min(max(10, math.Ceil(3/rate)), 3600)) * time.Second,
		TTL:      time.Duration(min(cmp.Or(f.TTLSeconds, 3600), 365*24*3600)) * time.Second,
		Size:     min(cmp.Or(f.ValueSize, 200), 1<<20, tableBytes/f.Keys),
		RateText: rounded(rate), WritePercent: rounded(100 * f.WriteShare),
	}
	fitted.Connections, fitted.Flush = 20*fitted.Shrink, 2*time.Second

	replay := fitted
	replay.Replay, replay.Connections, replay.Speed = true, 20, rounded(max(1/float64(fitted.Shrink), 0.0001))
	replay.Duration = min(min(f.period, time.Hour)*time.Duration(fitted.Shrink), time.Minute)
	replay.Flush = min(fitted.Flush, replay.Duration/4)
	return errors.Join(fitted.write(filepath.Join(dir, ScenarioFile)), replay.write(filepath.Join(dir, ReplayFile)))
}

func (b blanks) write(path string) error {
	var text bytes.Buffer
	if err := template.Must(template.New("").Parse(scenarioSource)).Execute(&text, b); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}
