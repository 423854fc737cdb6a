package capture

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/cachelab/cachelab/internal/suggest"
)

// Formats lists those that can be imported.
func Formats() []string { return []string{"monitor", "twitter", "meta", "csv"} }

var (
	monitorLine = regexp.MustCompile(`(?m)^\s*\+?\d+\.\d+\s+\[\d+ \S+\]\s+"`)
	twitterLine = regexp.MustCompile(`\A\s*\d+,.+,\d+,\d+,\w+,[a-z]+,\d+\s*(\n|\z)`)
)

// readAll hands every request of a capture to the tally.
func (t *tally) readAll(ctx context.Context, input io.Reader) error {
	if t.Format = t.options.Format; t.Format != "" && !slices.Contains(Formats(), t.Format) {
		return suggest.Unknown("format", t.Format, Formats())
	}
	unpacked, done, err := unpack(input)
	if err != nil {
		return err
	}
	defer done()
	text := bufio.NewReaderSize(&guard{ctx: ctx, text: unpacked}, headSize)
	head, err := text.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	switch untold := t.Format == "" && t.options.KeyColumn == ""; {
	case len(head) == 0:
		return errors.New("it is empty")
	case string(bytes.TrimSpace(head)) == "OK":
		return errors.New("MONITOR saw no command; capture while there is traffic")
	case bytes.HasPrefix(head, []byte("NOAUTH")), bytes.HasPrefix(head, []byte("NOPERM")):
		return errors.New("it holds Redis's refusal of MONITOR; give redis-cli a login, with REDISCLI_AUTH or --user")
	case bytes.Contains(head, []byte("\r")) && !bytes.Contains(head, []byte("\n")):
		return errors.New("its lines end in a bare carriage return; save it with LF or CRLF")
	case t.Format == "monitor", untold && monitorLine.Match(head):
		t.Format = "monitor"
		return eachLine(text, t.readMonitor)
	case t.Format == "twitter", untold && twitterLine.Match(head):
		t.Format = "twitter"
		return eachLine(text, t.readTwitter)
	}
	return t.readTable(head, text)
}
