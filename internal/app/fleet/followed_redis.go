package fleet

import (
	"context"
	"errors"
	"strings"

	goredis "github.com/redis/go-redis/v9"

	"github.com/cachelab/cachelab/internal/journey"
	"github.com/cachelab/cachelab/internal/redisclient"
	"github.com/cachelab/cachelab/strategies"
)

// followedRedis adds each call to its request's journey. It tells what a call is
// for from the command alone, so that the layers need no measuring code.
type followedRedis struct{ client *redisclient.Counted }

// Do implements strategies.Redis.
func (f followedRedis) Do(ctx context.Context, args ...any) *goredis.Cmd {
	j := journey.Of(ctx)
	if j == nil || ctx.Err() != nil { // the client sends nothing for a caller who has gone
		return f.client.Do(ctx, args...)
	}
	visit := j.Enter(purposeOf(args))
	reply := f.client.Do(ctx, args...)
	visit.Leave(resultOf(j, args, reply))
	return reply
}

// DoAll implements strategies.Pipeliner. A pipeline is one step, with the result of its first command that missed or failed.
func (f followedRedis) DoAll(ctx context.Context, commands [][]any) []*goredis.Cmd {
	j := journey.Of(ctx)
	if j == nil || ctx.Err() != nil || len(commands) == 0 {
		return f.client.DoAll(ctx, commands)
	}
	visit := j.Enter(purposeOf(commands[0]))
	replies := f.client.DoAll(ctx, commands)
	var result string
	var version int64
	for i, reply := range replies {
		result, version = resultOf(j, commands[i], reply)
		if result == journey.Miss || result == journey.Failed {
			break
		}
	}
	visit.Leave(result, version)
	return replies
}

// purposeOf relies on an entry being sent as bytes, and a lock's token as a string.
func purposeOf(args []any) string {
	if len(args) < 2 {
		return journey.Other
	}
	verb, _ := args[0].(string)
	subject, _ := args[1].(string) // a key, or a script
	_, storesEntry := entryIn(args)
	switch verb = strings.ToUpper(verb); {
	case verb == "GET", verb == "MGET", verb == "HGETALL", verb == "HMGET":
		return journey.Lookup
	case verb == "SET" && !storesEntry && has(args, "NX") && has(args, "PX"):
		return journey.Lock
	case verb == "SET":
		return journey.Fill
	case verb == "EVAL" && storesEntry:
		return journey.FillIf
	case verb == "EVAL" && strings.Contains(subject, `return redis.call("DEL"`), verb == "DEL" && strings.Contains(subject, "lock:"):
		return journey.Unlock
	case verb == "DEL":
		return journey.Delete
	}
	return journey.Other
}

func resultOf(j *journey.Journey, args []any, reply *goredis.Cmd) (result string, version int64) {
	kind, isNil := purposeOf(args), errors.Is(reply.Err(), goredis.Nil)
	switch {
	case reply.Err() != nil && !isNil:
		return journey.Failed, 0
	case kind == journey.Lookup:
		return lookedUp(j, reply.Val())
	case kind == journey.Lock && has(args, "GET"): // a lease, which is taken if the key held nothing
		if isNil {
			return "", 0
		}
		if result, version = lookedUp(j, reply.Val()); result == journey.Hit {
			return result, version
		}
		return journey.Refused, 0
	case isNil && (kind == journey.Lock || kind == journey.Fill), kind == journey.Unlock && reply.Val() == int64(0):
		return journey.Refused, 0
	}
	stored, _ := entryIn(args)
	return "", versionIn(j, string(stored))
}

func lookedUp(j *journey.Journey, value any) (result string, version int64) {
	switch value := value.(type) {
	case string:
		if _, isEntry := strategies.ParseEntry(value); isEntry {
			return journey.Hit, versionIn(j, value)
		}
	case []any:
		for _, each := range value {
			if each == nil {
				return journey.Miss, 0
			}
		}
		if len(value) > 0 {
			return journey.Hit, 0
		}
	}
	return journey.Miss, 0
}

// versionIn is zero for another row's entry, and for one in another format.
func versionIn(j *journey.Journey, value string) int64 {
	if entry, isEntry := strategies.ParseEntry(value); isEntry && j.IsAbout(entry.ID) {
		return entry.Version
	}
	return 0
}

// entryIn finds the last argument that is bytes.
func entryIn(args []any) (entry []byte, found bool) {
	for _, arg := range args {
		if data, isBytes := arg.([]byte); isBytes {
			entry, found = data, true
		}
	}
	return entry, found
}

func has(args []any, option string) bool {
	for _, arg := range args {
		if text, _ := arg.(string); text == option {
			return true
		}
	}
	return false
}
