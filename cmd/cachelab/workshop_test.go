package main

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cachelab/cachelab/internal/labtest"
)

func workshopCommands(t *testing.T, page string) (commands []string) {
	text, err := os.ReadFile("../../docs/workshop/" + page)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range regexp.MustCompile(`(?m)^(FLAWS=\S+ )?cachelab .*`).FindAllString(string(text), -1) {
		commands = append(commands, strings.Replace(line, " --lang zh", "", 1))
	}
	return commands
}

func TestBothHandoutsHaveTheSameCommands(t *testing.T) {
	if english, chinese := workshopCommands(t, "handout.md"), workshopCommands(t, "handout.zh-CN.md"); len(english) < 12 || !slices.Equal(english, chinese) {
		t.Errorf("English: %q\nChinese: %q", english, chinese)
	}
}

// An edit that is meant to break the winner must make the lesson miss a line.
func TestLessonOfEachWorkshopCommand(t *testing.T) {
	labtest.In(t, labtest.Workshop)
	l := newLab(t, "")
	l.linkExamples()
	for _, command := range workshopCommands(t, "handout.md") {
		want := 0
		breaksALesson := strings.HasPrefix(command, "cachelab run") && strings.Contains(command, " --set ")
		if breaksALesson || strings.HasSuffix(command, "# exits 1") {
			want = exitMissed
		}
		shell, began := exec.Command("sh", "-c", command), time.Now()
		shell.Dir, shell.Env = l.work, append(os.Environ(), "TMPDIR="+l.temp)
		out, err := shell.CombinedOutput()
		if t.Logf("%s took %.0f s:\n%s", command, time.Since(began).Seconds(), out); codeOf(err) != want {
			t.Errorf("%s exits %d, not %d", command, codeOf(err), want)
		} else if time.Since(began) > 90*time.Second {
			t.Errorf("%s is too long for an exercise", command)
		}
	}
}
