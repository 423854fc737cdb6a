package strategies

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Fields stores a row as Count named fields, in a JSON string or in a Redis hash.
//
// The problem: a row can be cached as JSON or as a hash, and the choice changes the memory that it
// takes.
// The mechanism: Redis stores a hash compactly while it has few fields and each value is within
// hash-max-listpack-value, which is 64 bytes. JSON spends bytes on quotes and commas.
// The price: past that size, Redis converts the hash to a hash table, with an overhead for every
// field.
type Fields struct {
	As    string `yaml:"as" oneof:"json hash"`
	Count int    `yaml:"count" range:"1..1000"`
}

const (
	headerField = "meta"
	// hashScript replaces the hash and sets its expiry, if it has one, in one step.
	hashScript = `redis.call("DEL", KEYS[1]) redis.call("HSET", KEYS[1], unpack(ARGV, 2))
		if ARGV[1] ~= "0" then redis.call("PEXPIREAT", KEYS[1], ARGV[1]) end return 0`
)

// Check implements Checker.
func (f Fields) Check(env Env) error {
	if f.As == "hash" && env.covered().batched() {
		return errors.New("MGET cannot read a hash, so it does not work with load: batch; use as: json, or load: each")
	}
	return nil
}

// Install implements Layer.
func (f Fields) Install(p *Path) {
	if p.layout.opaque = true; f.As == "json" {
		p.layout.store = func(e Entry) [][]any { return [][]any{p.setAs(p.Key(e.ID), encodeJSON(e, f.Count), e)} }
		p.layout.decode = func(_ context.Context, reply *redis.Cmd) (Entry, error) {
			data, err := reply.Text()
			if err != nil {
				return Entry{}, err
			}
			return decodeJSON(data)
		}
		return
	}
	p.layout.store = func(e Entry) [][]any {
		command := []any{"EVAL", hashScript, 1, p.Key(e.ID), p.removalTime(e)}
		for name, value := range fieldsOf(e, f.Count) {
			command = append(command, name, value)
		}
		return [][]any{command}
	}
	p.layout.command = "HGETALL"
	p.layout.decode = func(_ context.Context, reply *redis.Cmd) (Entry, error) {
		pairs, err := reply.StringSlice()
		if err != nil {
			return Entry{}, err
		} else if len(pairs) == 0 {
			return Entry{}, redis.Nil
		}
		fields := map[string]string{}
		for i := 0; i+1 < len(pairs); i += 2 {
			fields[pairs[i]] = pairs[i+1]
		}
		return entryOf(fields)
	}
}

func fieldName(n int) string { return fmt.Sprint("field_", n) }

// fieldsOf writes the header in Base64, which is text and still fits a packed hash.
func fieldsOf(e Entry, count int) map[string]string {
	fields, value := map[string]string{}, e.Value
	for n := range count {
		fields[fieldName(n)] = value[n*len(value)/count : (n+1)*len(value)/count]
	}
	e.Value = ""
	fields[headerField] = base64.StdEncoding.EncodeToString(e.encode())
	return fields
}

func entryOf(fields map[string]string) (Entry, error) {
	header, err := base64.StdEncoding.DecodeString(fields[headerField])
	entry, whole := ParseEntry(string(header))
	if err != nil || !whole {
		return Entry{}, undecodable(errors.New("it has no header"))
	}
	var value strings.Builder
	for n := range len(fields) - 1 {
		value.WriteString(fields[fieldName(n)])
	}
	entry.Value = value.String()
	return entry, nil
}

func encodeJSON(e Entry, count int) []byte {
	data, _ := json.Marshal(fieldsOf(e, count)) // a map of strings cannot fail
	return data
}

func decodeJSON(data string) (Entry, error) {
	var fields map[string]string
	if err := json.Unmarshal([]byte(data), &fields); err != nil {
		return Entry{}, undecodable(err)
	}
	return entryOf(fields)
}
