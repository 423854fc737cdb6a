package scenarios

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readSmall reads no more of a file than it takes to refuse it.
func readSmall(path string, limit int64, what string) (text []byte, err error) {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		text, err = io.ReadAll(io.LimitReader(file, limit+1))
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, &Error{Source: path, Cause: pathErr.Err.Error()}
	} else if int64(len(text)) > limit {
		return nil, &Error{Source: path, Cause: fmt.Sprintf("%s may have %d KB at most", what, limit>>10)}
	}
	return text, err
}

func decodeText(source string, text []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), text)
	if err != nil {
		return nil, &Error{source, 1 + bytes.Count(text, []byte("\n")), "this is not UTF-8 text; save the file as UTF-8"}
	}
	// The YAML parser counts some CRLF pairs as two lines, and text copied from a web page has no-break spaces.
	return []byte(strings.NewReplacer("\r\n", "\n", "\u00a0", " ").Replace(string(text))), nil
}

const maxSchemaSize = 64 << 20

// ReadSchema reads the SQL file of a service that brings its own tables.
func ReadSchema(path string) (string, error) {
	text, err := readSmall(path, maxSchemaSize, "a schema")
	if err == nil {
		text, err = decodeText(path, text)
	}
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		err = &Error{Source: path, Cause: "it has no SQL"}
	}
	return string(text), err
}
