package strategies

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// A pipeline and a batch both look up many keys in one round trip. Each key then takes the
// whole read path with its reply in hand, so that every layer meets it as it would meet it alone.

// lookedUp is the outcome of a lookup that was made ahead of its read.
type lookedUp struct {
	sent  time.Time
	entry Entry
	err   error
}

// lookUpAll gives a reply for each key, as a GET of it would. With mget it sends MGET, and not many GETs.
type lookUpAll func(ctx context.Context, keys []string, mget bool) []*redis.Cmd

// lookAhead makes the lookups of the wanted requests, but for those that a layer in front will answer.
func (p *Path) lookAhead(ctx context.Context, requests []Request, wanted func(Request) bool) []Request {
	requests = slices.Clone(requests)
	keys := make([]string, 0, len(requests))
	asking := make([]*Request, 0, len(requests))
	mget := false
	for i, req := range requests {
		if !wanted(req) {
			continue
		}
		requests[i].lookedAhead = true
		requests[i].inFront = !p.keyspaceOf(req.ID).OnlyInRedis && p.answersInFront(ctx, req.ID)
		if !requests[i].inFront && !p.RetentionOf(req.ID).Uncached {
			keys = append(keys, p.layoutOf(req.ID).key(req.ID))
			asking = append(asking, &requests[i])
			mget = mget || req.Batch != 0
		}
	}
	if len(keys) == 0 {
		return requests
	}
	sent, outcomes := time.Now(), make([]lookedUp, len(keys))
	for i, reply := range p.lookUpAll(ctx, keys, mget) {
		entry, err := p.layoutOf(asking[i].ID).decode(ctx, reply)
		outcomes[i] = lookedUp{sent: sent, entry: entry, err: err}
		asking[i].ahead = &outcomes[i]
	}
	return requests
}

// answerInFront tells lookAhead of ids that a layer answers from memory.
func (p *Path) answerInFront(answers func(id int64) bool) {
	others := p.answersInFront
	p.answersInFront = func(ctx context.Context, id int64) bool { return answers(id) || others(ctx, id) }
}

// sendLookups makes one round trip to each node. A Cluster takes an MGET only for keys of one slot.
func sendLookups(ctx context.Context, to Pipeliner, cluster bool, keys []string, mget bool) []*redis.Cmd {
	var commands [][]any
	if !mget {
		for _, key := range keys {
			commands = append(commands, []any{"GET", key})
		}
		return to.DoAll(ctx, commands)
	}

	type place struct{ command, position int }
	places, commandOfSlot := make([]place, len(keys)), map[uint16]int{}
	for i, key := range keys {
		var slot uint16
		if cluster {
			slot = hashSlot(key)
		}
		command, begun := commandOfSlot[slot]
		if !begun {
			command = len(commands)
			commandOfSlot[slot] = command
			commands = append(commands, []any{"MGET"})
		}
		places[i] = place{command, len(commands[command]) - 1}
		commands[command] = append(commands[command], key)
	}
	answered := to.DoAll(ctx, commands)
	replies := make([]*redis.Cmd, len(keys))
	for i, at := range places {
		replies[i] = asGet(answered[at.command], at.position)
	}
	return replies
}

// asGet takes one key's reply out of an MGET's.
func asGet(mget *redis.Cmd, position int) *redis.Cmd {
	values, err := mget.Slice()
	switch {
	case err != nil:
		return redis.NewCmdResult(nil, err)
	case values[position] == nil:
		return redis.NewCmdResult(nil, redis.Nil)
	}
	return redis.NewCmdResult(values[position], nil)
}

// hashSlot is a Cluster's, for a key with no hash tag: its CRC-16/XMODEM. go-redis does not export its own.
func hashSlot(key string) (crc uint16) {
	const polynomial, slots = 0x1021, 16384
	for _, b := range []byte(key) {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*polynomial
		}
	}
	return crc % slots
}

// lookUpSome sends the lookups that are picked one way, and puts their replies among the others.
func lookUpSome(ctx context.Context, by lookUpAll, keys []string, mget bool, into []*redis.Cmd, picked func(int) bool) {
	var some []string
	var positions []int
	for i, key := range keys {
		if picked(i) {
			some, positions = append(some, key), append(positions, i)
		}
	}
	if len(some) == 0 {
		return
	}
	for i, reply := range by(ctx, some, mget) {
		into[positions[i]] = reply
	}
}

// lookUpEither sends each lookup the first way if it is chosen, and otherwise the second.
func lookUpEither(ctx context.Context, keys []string, mget bool, chosen func(string) bool, first, second lookUpAll) []*redis.Cmd {
	replies := make([]*redis.Cmd, len(keys))
	lookUpSome(ctx, first, keys, mget, replies, func(i int) bool { return chosen(keys[i]) })
	lookUpSome(ctx, second, keys, mget, replies, func(i int) bool { return replies[i] == nil })
	return replies
}

// failed is false for a miss.
func failed(reply *redis.Cmd) bool { return reply.Err() != nil && !errors.Is(reply.Err(), redis.Nil) }

// pipelinerOf sends commands one by one to a client that cannot pipeline them.
func pipelinerOf(client Redis) Pipeliner {
	if pipeliner, can := client.(Pipeliner); can {
		return pipeliner
	}
	return oneAtATime{client}
}

type oneAtATime struct{ Redis }

func (o oneAtATime) DoAll(ctx context.Context, commands [][]any) (replies []*redis.Cmd) {
	for _, command := range commands {
		replies = append(replies, o.Do(ctx, command...))
	}
	return replies
}
