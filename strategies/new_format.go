package strategies

import (
	"context"
	"errors"
	"strings"

	"github.com/redis/go-redis/v9"
)

// NewFormat makes a deploy change the format of cached rows: the old release writes bytes, and the
// new one writes JSON.
//
// The problem: the cache outlives the code that filled it, and during a rolling deploy both
// releases share it. Neither can decode what the other wrote.
// The mechanism: Migration chooses what the new release does. It can do nothing, use a new key
// prefix, or read both formats. As the first of two deploys, it can also read both formats while
// still writing the old one.
// The price: a new prefix starts with a cold cache, and each release invalidates only its own keys.
// Reading both formats helps the new release, but the old release still cannot read the new
// entries.
type NewFormat struct {
	Migration string `yaml:"migration" oneof:"none new_prefix read_both write_old"`
	// OnError is what both releases make of an entry that they cannot decode.
	OnError string `yaml:"on_error" oneof:"fail miss"`
}

// Install implements Layer.
func (f NewFormat) Install(p *Path) {
	key, decode, encode := p.Key, decodeBytes, Entry.encode
	if p.Deployed {
		decode, encode = decodeJSON, func(e Entry) []byte { return encodeJSON(e, 1) }
		switch f.Migration {
		case "new_prefix":
			key = func(id int64) string { return strings.Replace(p.Key(id), rowPrefix, rowPrefix+"v2:", 1) }
		case "read_both":
			decode = decodeEither
		case "write_old":
			decode, encode = decodeEither, Entry.encode
		}
	}
	p.layout = layout{
		command: "GET", key: key, opaque: true,
		keys:  func(id int64) []string { return []string{key(id)} },
		store: func(e Entry) [][]any { return [][]any{p.setAs(key(e.ID), encode(e), e)} },
		decode: func(_ context.Context, reply *redis.Cmd) (Entry, error) {
			data, err := reply.Text()
			if err != nil {
				return Entry{}, err
			}
			entry, err := decode(data)
			if err != nil && f.OnError == "miss" {
				err = redis.Nil
			}
			return entry, err
		},
	}
}

// decodeBytes can tell JSON by its first byte, which in an entry is the top of an id, and so zero.
func decodeBytes(data string) (Entry, error) {
	entry, whole := ParseEntry(data)
	if !whole || !strings.HasPrefix(data, "\x00") {
		return Entry{}, undecodable(errors.New("it does not begin with an id"))
	}
	return entry, nil
}

func decodeEither(data string) (Entry, error) {
	if entry, err := decodeBytes(data); err == nil {
		return entry, nil
	}
	return decodeJSON(data)
}
