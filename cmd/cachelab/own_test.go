package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"github.com/cachelab/cachelab/internal/labtest"
)

func examples(t *testing.T) string {
	dir, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func goService(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "service")
	if out, err := exec.Command("go", "build", "-o", binary, filepath.Join(examples(t), "go-service")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return "'" + binary + "'"
}

func TestOwnServiceServersAndTraffic(t *testing.T) {
	labtest.In(t, labtest.Services)
	script(t, "own.txtar")
}

func TestTheGoExampleGoesFromRedToGreen(t *testing.T) {
	labtest.In(t, labtest.Services)
	script(t, "service.txtar", "SERVICE="+goService(t), "EXAMPLES="+examples(t))
}

func TestThePythonExampleGoesFromRedToGreen(t *testing.T) {
	labtest.In(t, labtest.Services)
	app := filepath.Join(examples(t), "python-service", "app.py")
	python, err := exec.Command("bash", "../../scripts/python.sh", "--find").Output()
	if err != nil {
		t.Fatal("no Python has the example's packages; make test-services installs them")
	}
	script(t, "service.txtar", "SERVICE="+strings.TrimSpace(string(python))+" '"+app+"'", "EXAMPLES="+examples(t))
}

func TestAServicesWholeGroupEndsWithTheLab(t *testing.T) {
	labtest.In(t, labtest.Services)
	service := goService(t)
	for name, c := range map[string]struct {
		command string
		signal  os.Signal
		code    int
		said    string
	}{
		"a crash":      {"(until [ -e go ]; do sleep 0.05; done; echo dying; kill -9 $$) & exec " + service, nil, exitServer, "dying"},
		"an interrupt": {"exec " + service, os.Interrupt, exitInterrupted, "interrupted"},
		"kill -9":      {"exec " + service, os.Kill, -1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, "duration: 60s\napp: {instances: 2}\ndatabase: {rows: 10}\ntraffic: [{rate: 10}]\nstrategies: [{name: service}]")
			// The first command is a helper that ignores SIGTERM.
			run := l.command("run", "s.yaml", "--out", "out", "--url", "/items/{id}", "--service", "(trap '' TERM; sleep 100) & "+c.command)
			var said strings.Builder
			run.Stderr = &said
			if err := run.Start(); err != nil {
				t.Fatal(err)
			}
			eventually(t, "the trial's first bucket", func() bool {
				text, _ := os.ReadFile(filepath.Join(l.work, "out", "trials", "service.0.0.jsonl.partial"))
				return strings.Contains(string(text), "bucket")
			})
			inWork := func() int {
				all, _ := psutil.Processes()
				return len(slices.DeleteFunc(all, func(p *psutil.Process) bool {
					dir, _ := p.Cwd()
					return dir != l.work || int(p.Pid) == run.Process.Pid // in a container, where the lab works cannot be read
				}))
			}
			if running := inWork(); running < 6 { // each of two instances has its leash, its helper and itself
				t.Errorf("only %d processes run", running)
			}
			if c.signal != nil {
				_ = run.Process.Signal(c.signal)
			} else {
				_ = os.WriteFile(filepath.Join(l.work, "go"), nil, 0o600)
			}
			if code := codeOf(run.Wait()); code != c.code || !strings.Contains(said.String(), c.said) {
				t.Errorf("exit code %d: %s", code, said.String())
			}
			eventually(t, "the group to end", func() bool { return inWork() == 0 })
		})
	}
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
