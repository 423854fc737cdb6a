package mysql

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cachelab/cachelab/internal/servers/db"
)

func TestPacketsAreFoundHoweverTheBytesArrive(t *testing.T) {
	stream := "\x02\x00\x00\x00hi" + "\x00\x00\x00\x01" + "\x00\x00\x01\x02" + strings.Repeat("x", 1<<16) + "\x01\x00\x00\x00!"
	want := []string{"0: 2", "1: 0", fmt.Sprint("2: ", keptSize), "0: 1"}
	for _, size := range []int{1, 3, 4, 5, 8192, len(stream)} {
		var found packets
		var got []string
		for chunk := range slices.Chunk([]byte(stream), size) {
			found.feed(chunk, func(sequence byte, payload []byte) { got = append(got, fmt.Sprint(sequence, ": ", len(payload))) })
		}
		if !slices.Equal(got, want) {
			t.Errorf("in chunks of %d: %q", size, got)
		}
	}
}

func TestStringsAndCommentsAreNotTakenForSQL(t *testing.T) {
	for statement, want := range map[string]db.StatementKind{
		`SELECT * FROM posts WHERE title = 'it\'s: delete from x'`: db.Reading,
		`/* it's */ UPDATE posts SET title = '--'`:                 db.Writing,
		"# insert into x\nSELECT a FROM b":                         db.Reading,
		`SET @a = "select a from b`:                                db.Overhead,
	} {
		if got := kindOf([]byte(statement)); got != want {
			t.Errorf("%s is of kind %d", statement, got)
		}
	}
}
