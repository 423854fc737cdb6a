package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/cachelab/cachelab/record"
	"github.com/cachelab/cachelab/scenarios"
)

func TestTheLessonsPagesFollowFromTheRecords(t *testing.T) {
	t.Chdir("../..")
	all, err := openAll()
	if err != nil {
		t.Fatal(err)
	}
	for lang, file := range pageFiles {
		want, err := page(all, lang)
		if got, _ := os.ReadFile(file); err != nil || string(got) != string(want) {
			t.Errorf("%s is out of date (%v); run: go run ./internal/gallery", file, err)
		}
	}
}

func TestTheRecordsAreOfTodaysLessonsAndAreSmall(t *testing.T) {
	t.Chdir("../..")
	var size int64
	for _, lesson := range scenarios.Lessons() {
		dir := filepath.Join(referenceDir, lesson)
		played, err := scenarios.Load(filepath.Join(dir, record.ScenarioFile))
		if today, _ := scenarios.Load(lesson); err != nil || string(played.YAML()) != string(today.YAML()) {
			t.Errorf("%s has changed (%v); run: make reference NAME=%[1]s", lesson, err)
		}
		for _, pattern := range []string{"run.json", record.ScenarioFile, "headline.png", "trials/*"} {
			files, _ := filepath.Glob(filepath.Join(dir, pattern))
			if len(files) == 0 {
				t.Errorf("%s has no %s", dir, pattern)
			}
			for _, file := range files {
				if info, err := os.Stat(file); err == nil {
					size += info.Size()
				}
			}
		}
	}
	if each := size / int64(len(scenarios.Lessons())); each > 400e3 {
		t.Errorf("they take %d bytes each, on average", each)
	}
}
