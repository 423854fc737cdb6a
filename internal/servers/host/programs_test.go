package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMissingOrOldProgramsAreNamed(t *testing.T) {
	home := t.TempDir()
	t.Setenv("PATH", t.TempDir())
	find := func() Program {
		return Program{Name: "Redis", Package: "pkg", oldest: 7}.find("redis-server", []string{home})
	}
	err := Programs{Redis: find()}.Err()
	if err == nil || !strings.Contains(err.Error(), "Redis is not installed") ||
		!strings.Contains(err.Error(), "install pkg") {
		t.Errorf("with none: %v", err)
	}
	script := "#!/bin/sh\necho Redis server v=6.0.16\n"
	if err := os.WriteFile(filepath.Join(home, "redis-server"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	if problem := find().Problem; !strings.Contains(problem, "6.0.16") {
		t.Errorf("with an old one: %q", problem)
	}
}
