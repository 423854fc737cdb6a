package capture

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// columns are the positions of what a table has, and -1 for what it lacks.
type columns struct {
	key, op, time, repeats, size, ttl, hits int

	count    int
	comma    rune
	timeUnit time.Duration // zero: by the size of the number
	line     int           // of the header
}

const maxTitleLines = 20

// findHeader looks for the first line that has a key column, with any of the usual separators.
func findHeader(head []byte, keyColumn string) (columns, error) {
	keyNames := []string{"key", "cache_key", "redis_key", "key_name", "key_id", "object_id", "obj_id"}
	if keyColumn != "" {
		keyNames = []string{columnName(keyColumn)}
	}
	lines := bytes.SplitN(head, []byte("\n"), maxTitleLines+1)
	for i, line := range lines[:min(len(lines), maxTitleLines)] {
		for _, comma := range ",;\t|" {
			names, _ := newReader(bytes.NewReader(line), comma).Read()
			for j := range names {
				names[j] = columnName(names[j])
			}
			if c := columnsOf(names, keyNames); c.key >= 0 {
				c.comma, c.line = comma, i+1
				return c, nil
			}
		}
	}
	if keyColumn != "" {
		return columns{}, fmt.Errorf("none of its first %d lines is a header with a column named %.60q", maxTitleLines, keyColumn)
	}
	if bytes.ContainsAny(lines[0], ",;\t|") {
		return columns{}, errors.New("it looks like a table, and has no header with a column named key; " +
			"give --key-column NAME or, if it has no header, add one such as time,key,op")
	}
	return columns{}, errors.New("it is not the output of MONITOR or INFO, an access log, a cache trace or a table; " +
		"if each whole line is a key, give --format keys")
}

var wordBreaks = strings.NewReplacer(" ", "_", "-", "_", "(", "", ")", "")

func columnName(text string) string {
	return wordBreaks.Replace(strings.ToLower(strings.TrimSpace(text)))
}

func columnsOf(names, keyNames []string) columns {
	find := func(wanted ...string) int {
		for _, name := range wanted {
			if i := slices.Index(names, name); i >= 0 {
				return i
			}
		}
		return -1
	}
	timeNames := []string{"op_time", "timestamp", "time", "ts", "datetime", "@timestamp", "created_at"}
	c := columns{
		key: find(keyNames...), op: find("op", "operation", "command", "cmd", "method", "action", "op_type", "type"), time: find(timeNames...),
		repeats: find("op_count"), size: find("size", "value_size", "bytes"), ttl: find("ttl"), hits: find("cache_hits"), count: len(names),
	}
	for _, name := range timeNames {
		for _, unit := range []string{"s", "ms", "us", "ns"} {
			if c.time < 0 {
				if c.time = find(name + "_" + unit); c.time >= 0 {
					c.timeUnit, _ = time.ParseDuration("1" + unit)
				}
			}
		}
	}
	return c
}

func newReader(text io.Reader, comma rune) *csv.Reader {
	rows := csv.NewReader(text)
	rows.Comma, rows.FieldsPerRecord, rows.ReuseRecord, rows.TrimLeadingSpace = comma, -1, true, comma != '\t'
	return rows
}

// readTable reads a CSV file by its header. Meta's traces are such files.
func (t *tally) readTable(head []byte, text io.Reader) error {
	c, err := findHeader(head, t.options.KeyColumn)
	if err != nil {
		return err
	}
	if t.Timed, t.ReadsAssumed = c.time >= 0, c.op < 0; c.repeats >= 0 {
		t.Format = cmp.Or(t.Format, "meta")
	}
	t.Format, t.seesMisses = cmp.Or(t.Format, "csv"), c.op >= 0
	for rows := newReader(text, c.comma); ; {
		row, err := rows.Read()
		broken, isBroken := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case isBroken && broken.StartLine < broken.Line:
			return fmt.Errorf("line %d opens a quote that takes in the lines after it", broken.StartLine)
		case isBroken && broken.Line > c.line:
			err = t.unreadable(int64(broken.Line), "it has a stray quote")
		case isBroken:
			err = nil
		case err == nil:
			if line, _ := rows.FieldPos(0); line > c.line {
				err = t.readRow(c, int64(line), row)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (t *tally) readRow(c columns, line int64, row []string) error {
	filled := func(cell string) bool { return strings.TrimSpace(cell) != "" }
	cell := func(column int) string {
		if column < 0 || column >= len(row) {
			return ""
		}
		return strings.TrimSpace(row[column])
	}
	t.key = append(t.key[:0], cell(c.key)...)
	r := request{line: line, key: t.key, effect: reads}
	switch {
	case !slices.ContainsFunc(row, filled):
		return nil
	case len(row) <= max(c.key, c.op, c.time, c.repeats), len(row) > c.count && slices.ContainsFunc(row[c.count:], filled):
		return t.unreadable(line, "its cells do not match the header")
	case len(r.key) == 0:
		return t.unreadable(line, "its key is empty")
	}
	if timed := false; c.time >= 0 {
		if r.at, timed = parseTime(cell(c.time), c.timeUnit); !timed {
			return t.unreadable(line, "its time is neither a plain number nor a date such as 2026-01-31 12:00:00")
		}
	}
	doubtfulTime := -1
	// 1.250 ms is a usual time, except where the point may be a thousands separator.
	if c.timeUnit > 0 && c.timeUnit < time.Second && (c.comma == ';' || strings.Contains(cell(c.time), ",")) {
		doubtfulTime = c.time
	}
	for _, column := range []int{c.repeats, c.size, c.ttl, doubtfulTime} {
		if text := cell(column); isAmbiguous(text) {
			return fmt.Errorf("line %d has %.30q, which could be misread; save that column as whole numbers, with no thousands separator or unit", line, text)
		}
	}
	repeats, counted := parseNumber(cmp.Or(cell(c.repeats), "1"))
	if !counted || repeats < 1 || repeats > maxRepeats || repeats != math.Trunc(repeats) {
		return t.unreadable(line, fmt.Sprint("its op_count is not a whole number from 1 to ", maxRepeats))
	}
	if c.op >= 0 {
		op, known := t.operationNamed(line, []byte(cell(c.op)))
		if r.effect = op.effect; !known {
			return nil
		}
	}
	size, _ := parseNumber(cell(c.size))
	ttl, _ := parseNumber(cell(c.ttl))
	t.noteValue(r.key, int64(size), int64(ttl))
	t.sizesHits = t.sizesHits || r.effect == reads && size > 0
	foundNothing := isZero(cell(c.size)) && (isZero(cell(c.hits)) || c.hits < 0 && t.sizesHits)
	r.missed = foundNothing || strings.EqualFold(cell(c.op), "miss")
	for range int(repeats) {
		if err := t.add(r); err != nil {
			return err
		}
	}
	return nil
}

const maxRepeats = 1_000_000
