package strategies

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// layout is how rows are kept in Redis. A keyspace has one, by default a plain
// string for each row, and the layers of the layout slot each replace it.
type layout struct {
	// A lookup sends the command for the key, and decodes its reply. Decode returns redis.Nil if there is no entry.
	command string
	key     func(id int64) string
	decode  func(ctx context.Context, reply *redis.Cmd) (Entry, error)

	store func(Entry) [][]any
	// keys are those whose deletion removes the entry.
	keys func(id int64) []string
	// opaque says that their values are not what ParseEntry reads.
	opaque bool
}

func (p *Path) plainLayout() layout {
	return layout{
		command: "GET", key: p.Key, decode: decodePlain,
		store: func(e Entry) [][]any { return [][]any{p.SetCommand(e)} },
		keys:  func(id int64) []string { return []string{p.Key(id)} },
	}
}

// decodePlain gives the zero entry for a lease.
func decodePlain(_ context.Context, reply *redis.Cmd) (Entry, error) {
	data, err := reply.Text()
	entry, _ := ParseEntry(data)
	return entry, err
}

// fetch looks a row up, unless that has been done for the request.
func (p *Path) fetch(ctx context.Context, req Request) (Entry, error) {
	if req.ahead != nil {
		return req.ahead.entry, req.ahead.err
	}
	kept := p.layoutOf(req.ID)
	return kept.decode(ctx, p.Redis.Do(ctx, kept.command, kept.key(req.ID)))
}

// StoreCommands are the Redis commands with which this path stores an entry.
func (p *Path) StoreCommands(e Entry) [][]any { return p.layoutOf(e.ID).store(e) }

// Keys names the copies of a row in Redis. Plain is false if ParseEntry cannot read them.
func (p *Path) Keys(id int64) (keys []string, plain bool) {
	kept := p.layoutOf(id)
	return kept.keys(id), !kept.opaque
}

// doAll sends the commands one by one, since their keys may be on different shards.
func (p *Path) doAll(ctx context.Context, commands [][]any) (err error) {
	for _, command := range commands {
		err = errors.Join(err, p.Redis.Do(ctx, command...).Err())
	}
	return err
}

// ErrUndecodable marks an entry that the instance cannot read. It is no failure of Redis.
var ErrUndecodable = errors.New("cannot decode the cached entry")

func undecodable(cause error) error { return fmt.Errorf("%w: %w", ErrUndecodable, cause) }
