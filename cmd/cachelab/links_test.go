package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	relativeLink = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	namedAnchor  = regexp.MustCompile(`<a id="([^"]+)">`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func anchorsOf(page []byte) (anchors []string) {
	for _, match := range heading.FindAllStringSubmatch(string(page), -1) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	for _, match := range namedAnchor.FindAllStringSubmatch(string(page), -1) {
		anchors = append(anchors, match[1])
	}
	return anchors
}

// manualPages lists every page of Markdown that a user may read.
func manualPages(t *testing.T) (pages []string) {
	for _, pattern := range []string{
		"*.md", "docs/*.md", "docs/*/*.md", "scoreboard/libraries/*/README.md", "examples/*/README.md", "examples/*/*/README.md",
	} {
		found, _ := filepath.Glob("../../" + pattern)
		if len(found) == 0 {
			t.Errorf("nothing is at %s", pattern)
		}
		pages = append(pages, found...)
	}
	return pages
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	for _, page := range manualPages(t) {
		text, _ := os.ReadFile(page)
		for _, link := range relativeLink.FindAllStringSubmatch(string(text), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			_, err := os.Stat(target)
			if linked, _ := os.ReadFile(target); err != nil || anchor != "" && !slices.Contains(anchorsOf(linked), anchor) {
				t.Errorf("%s: %s", page, link[0])
			}
		}
	}
}
