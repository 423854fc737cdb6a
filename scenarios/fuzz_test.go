package scenarios

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// wantRefusalOrRepeat holds any input to one of two ends: a refusal, or a scenario whose resolved file gives itself again.
func wantRefusalOrRepeat(t *testing.T, s *Scenario, err error) {
	if err == nil {
		same(t, string(s.YAML()), string(mustParse(t, string(s.YAML())).YAML()))
	} else if _, ok := errors.AsType[*Error](err); !ok {
		t.Errorf("%v is no *Error", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(full)
	f.Add(minimal)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parse(text)
		wantRefusalOrRepeat(t, s, err)
	})
}

func FuzzOverride(f *testing.F) {
	f.Add("strategies.guarded.use.jitter.spread=30s")
	f.Add("faults=[{at: 1s, for: 1s, every: 2s, type: pause}]")
	f.Add("strategies.naive.actions=[{at: 1s, type: enable, layer: bulkhead}]")
	f.Add(`expect=['abs(naive.p99_ms - che(100, 0.9, 10)) < 2 ** 3 and naive.recovery in ["recovered"]']`)
	f.Fuzz(func(t *testing.T, set string) {
		s, err := parse(full, set)
		wantRefusalOrRepeat(t, s, err)
	})
}

func FuzzRedisConf(f *testing.F) {
	f.Add("maxmemory 1g\nsave 60 1\nsave \"\"\n# a comment\nappendonly 'yes'\nbind 0.0.0.0\n")
	path := filepath.Join(f.TempDir(), "redis.conf")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var s *Scenario
		taken, _, err := RedisConf(path)
		if err == nil {
			s, err = Parse("mine.yaml", []byte(minimal), taken...)
		}
		wantRefusalOrRepeat(t, s, err)
	})
}
