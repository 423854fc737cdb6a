package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/cachelab/cachelab/harness"
	"github.com/cachelab/cachelab/record"
)

// What the lab itself costs. These are benchmarks, since a busy machine would fail them as tests.

func hits(seconds int, rate float64, client string) string {
	return fmt.Sprintf("duration: %ds\ndatabase: {value_size: 100}\napp: {client: %s}\ntraffic: [{rate: %.0f}]\nstrategies: [{name: naive}]", seconds, client, rate)
}

// measure runs the program, reads its JSON, and returns its peak memory in MB.
func measure[T any](b *testing.B, l lab, into *T, args ...string) float64 {
	cmd := l.command(append(args, "--json")...)
	out, err := cmd.Output()
	if json.Unmarshal(out, into) != nil {
		b.Fatal(err)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1e6
	if runtime.GOOS == "linux" {
		peak *= 1024 // it counts in KiB
	}
	return peak
}

func within(b *testing.B, unit string, got, budget float64) {
	if b.ReportMetric(got, unit); got > budget {
		b.Errorf("%.2f %s is over the budget of %v", got, unit, budget)
	}
}

func validPeak(b *testing.B, scenario string) float64 {
	var summary record.Summary
	peak := measure(b, newLab(b, scenario), &summary, "run", "s.yaml")
	if !summary.Valid {
		b.Fatal(summary.Verdict.Sentence)
	}
	return peak
}

func BenchmarkFiveThousandPerSecond(b *testing.B) {
	for b.Loop() {
		short := validPeak(b, hits(10, 5000, "pooled"))
		within(b, "MB", short, 200)
		within(b, "×-when-10×-longer", validPeak(b, hits(100, 5000, "pooled"))/short, 1.2)
	}
}

func BenchmarkAgainstRedisBenchmark(b *testing.B) {
	const target = 1.5
	for b.Loop() {
		var r harness.BenchResult
		measure(b, newLab(b, ""), &r, "bench")
		b.ReportMetric(r.Lab, "lab/s")
		if b.ReportMetric(r.Ratio, "×-peer"); r.Ratio < target {
			b.Errorf("%v× redis-benchmark is under the target of %v", r.Ratio, target)
		}
		short := validPeak(b, hits(6, target*r.Peer, "pipelined"))
		within(b, "MB-at-target", short, 300)
		within(b, "×-when-10×-longer", validPeak(b, hits(60, target*r.Peer, "pipelined"))/short, 1.2)
	}
}

func BenchmarkARateOutOfReach(b *testing.B) {
	for b.Loop() {
		var summary record.Summary
		within(b, "MB", measure(b, newLab(b, hits(3, 1e6, "pipelined")), &summary, "run", "s.yaml"), 1500)
		if summary.Valid {
			b.Errorf("it passed for a finding: %s", summary.Verdict.Sentence)
		}
	}
}

func BenchmarkAMillionRows(b *testing.B) {
	l := newLab(b, "duration: 100ms\ndatabase: {rows: 1000000}\ntraffic: [{rate: 100, arrivals: constant}]\nstrategies: [{name: naive}]")
	for b.Loop() {
		began := time.Now()
		measure(b, l, new(record.Summary), "run", "s.yaml")
		within(b, "s-for-the-whole-run", time.Since(began).Seconds(), 15)
	}
}

func BenchmarkReport(b *testing.B) {
	l := newLab(b, "")
	measure(b, l, new(record.Summary), "run", "avalanche", "--out", "out")
	for b.Loop() {
		began := time.Now()
		measure(b, l, new(record.Summary), "report", "out")
		within(b, "s", time.Since(began).Seconds(), 3)
	}
}

// Every key is new, which is the worst case for memory.
func BenchmarkImportOfTenMillionLines(b *testing.B) {
	l := newLab(b, "")
	file, err := os.Create(filepath.Join(l.work, "capture.txt"))
	if err != nil {
		b.Fatal(err)
	}
	lines := bufio.NewWriter(file)
	for n := range 10_000_000 {
		fmt.Fprintf(lines, "%d.%06d [0 10.0.0.1:50000] \"get\" \"user:profile:%d\"\n", 1_700_000_000+n/50_000, n%50_000*20, n)
	}
	if err := errors.Join(lines.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		var found struct{ Keys int }
		began := time.Now()
		within(b, "MB", measure(b, l, &found, "import", "capture.txt", "--out", b.TempDir()), 500)
		if within(b, "s", time.Since(began).Seconds(), 60); found.Keys != 10_000_000 {
			b.Errorf("%d keys", found.Keys)
		}
	}
}
