package strategies

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// layout is how rows are kept in Redis. A strategy has one, by default a plain
// string for each row, and the layers of the layout slot each replace it.
type layout struct {
	// fetch returns redis.Nil if there is no entry.
	fetch func(ctx context.Context, id int64) (Entry, error)
	store func(Entry) [][]any
	// keys are those whose deletion removes the entry.
	keys func(id int64) []string
	// opaque says that their values are not what ParseEntry reads.
	opaque bool
}

func (p *Path) plainLayout() layout {
	return layout{
		fetch: func(ctx context.Context, id int64) (Entry, error) { return p.getEntry(ctx, p.Key(id)) },
		store: func(e Entry) [][]any { return [][]any{p.SetCommand(e)} },
		keys:  func(id int64) []string { return []string{p.Key(id)} },
	}
}

func (p *Path) getEntry(ctx context.Context, key string) (Entry, error) {
	return parseReply(p.Redis.Do(ctx, "GET", key))
}

// parseReply gives the zero entry for a lease.
func parseReply(reply *redis.Cmd) (Entry, error) {
	data, err := reply.Text()
	entry, _ := ParseEntry(data)
	return entry, err
}

// StoreCommands are the Redis commands with which this path stores an entry.
func (p *Path) StoreCommands(e Entry) [][]any { return p.layout.store(e) }

// Keys names the copies of a row in Redis. Plain is false if ParseEntry cannot read them.
func (p *Path) Keys(id int64) (keys []string, plain bool) { return p.layout.keys(id), !p.layout.opaque }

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
