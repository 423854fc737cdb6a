package capture

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxLine = 32 << 20 // MONITOR prints whole values
	// headSize is how much of a capture is looked at to tell its format.
	headSize = 64 << 10
)

// unpack gives the text of a capture that is plain, gzip or zstd.
func unpack(input io.Reader) (text io.Reader, done func(), err error) {
	raw := bufio.NewReaderSize(input, headSize)
	text, done = raw, func() {}
	switch magic, _ := raw.Peek(4); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		text, err = gzip.NewReader(raw)
	case bytes.Equal(magic, []byte("\x28\xb5\x2f\xfd")), bytes.HasSuffix(magic, []byte("\x2a\x4d\x18")):
		var decoder *zstd.Decoder
		decoder, err = zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		text, done = decoder, decoder.Close
	}
	// Keys are bytes, so only a byte-order mark has them decoded.
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), done, err
}

// guard ends the reading at an interrupt, and at a line that would fill the memory.
type guard struct {
	ctx        context.Context
	text       io.Reader
	lineLength int
}

func (g *guard) Read(buffer []byte) (int, error) {
	n, err := g.text.Read(buffer)
	if end := bytes.LastIndexByte(buffer[:n], '\n'); end >= 0 {
		g.lineLength = n - end
	} else if g.lineLength += n; g.lineLength > maxLine {
		return 0, fmt.Errorf("a line is longer than %d MB", maxLine>>20)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the compressed file is cut short; unpack what there is, and import that")
	}
	if g.ctx.Err() != nil {
		return 0, g.ctx.Err()
	}
	return n, err
}

// eachLine visits the lines that are not blank, without their ends.
func eachLine(text io.Reader, visit func(number int64, line []byte) error) error {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, headSize), 2*maxLine)
	for number := int64(1); lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := visit(number, line); err != nil {
				return errors.Join(lines.Err(), err)
			}
		}
	}
	return lines.Err()
}
