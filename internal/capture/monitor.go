package capture

import (
	"bytes"
	"strconv"

	"github.com/cachelab/cachelab/workloads"
)

// readMonitor reads `seconds.micros [db client] "command" "argument" ...`.
func (t *tally) readMonitor(number int64, line []byte) error {
	if line = bytes.TrimPrefix(line, []byte("+")); string(line) == "OK" {
		return nil
	}
	stamp, rest, _ := bytes.Cut(line, []byte("["))
	opening := bytes.IndexByte(rest, '"')
	at, timed := parseTime(string(bytes.TrimSpace(stamp)), 0)
	if opening < 0 || !timed || !t.splitArguments(rest[opening:]) {
		return t.unreadable(number, "it is not a whole line of MONITOR")
	}
	command, args := t.fields[0], t.fields[1:]
	op, known := t.operationNamed(number, command)
	if !known {
		return nil
	} else if len(args) == 0 {
		return t.unreadable(number, "its command has no key")
	}
	if op.effect == stores {
		t.noteStore(command, args)
	}
	keys := args
	if op.keyStep == 0 {
		keys = args[:1]
	}
	database := rest[:max(0, bytes.IndexAny(rest, " \t"))]
	for i := 0; i < len(keys); i += max(1, op.keyStep) {
		// A batch that is longer than a request may be is cut into several.
		more := op.batch && i+1 < len(keys) && (i+1)%workloads.MaxPageKeys != 0
		if err := t.add(request{line: number, at: at, key: keys[i], effect: op.effect, database: database, more: more}); err != nil {
			return err
		}
	}
	return nil
}

// splitArguments leaves them in t.fields, still escaped. It is false for a line that is cut short.
func (t *tally) splitArguments(text []byte) bool {
	for t.fields = t.fields[:0]; len(text) > 0; text = bytes.TrimLeft(text, " \t") {
		end := 1
		for ; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		if text[0] != '"' || end >= len(text) {
			return false
		}
		t.fields, text = append(t.fields, text[1:end]), text[end+1:]
	}
	return true
}

// noteStore takes the size and the TTL from the commands that show them plainly.
func (t *tally) noteStore(command []byte, args [][]byte) {
	is := func(word []byte, name string) bool { return bytes.EqualFold(word, []byte(name)) }
	ttl := func(text []byte, inSeconds bool) {
		n, _ := strconv.ParseInt(string(text), 10, 64)
		if !inSeconds {
			n = (n + 999) / 1000
		}
		t.noteValue(args[0], 0, n)
	}
	switch {
	case len(args) == 3 && (is(command, "setex") || is(command, "psetex")):
		ttl(args[1], is(command, "setex"))
		t.noteValue(args[0], unescapedSize(args[2]), 0)
	case len(args) >= 2 && is(command, "set"):
		t.noteValue(args[0], unescapedSize(args[1]), 0)
		for i := 2; i+1 < len(args); i++ {
			if is(args[i], "ex") || is(args[i], "px") {
				ttl(args[i+1], is(args[i], "ex"))
			}
		}
	}
}

func unescapedSize(text []byte) (size int64) {
	for i := 0; i < len(text); i, size = i+1, size+1 {
		if text[i] == '\\' {
			if i++; text[i] == 'x' {
				i += 2
			}
		}
	}
	return size
}
