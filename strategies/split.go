package strategies

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Split stores a large value in parts.
//
// The problem: Redis serves one command at a time, so a large value delays every other client. All
// of its traffic also goes to one shard.
// The mechanism: the row's key holds only a header, and the value is cut into Parts pieces, each
// under its own key. Their names include the row's version, so parts of two versions never mix.
// The price: each part takes a round trip, the total bytes are the same, and the eviction of any
// one part causes a miss. After a write, the old version's parts stay until their TTL ends.
type Split struct {
	Parts int `yaml:"parts" range:"2..256"`
}

// Install implements Layer.
func (s Split) Install(p *Path) {
	partKey := func(e Entry, n int) string { return fmt.Sprintf("%s/%d/%d", p.Key(e.ID), e.Version, n) }
	p.layout.store = func(e Entry) (commands [][]any) {
		header := e
		if header.Value = ""; !e.Absent {
			for n := range s.Parts {
				commands = append(commands, p.setAs(partKey(e, n), e.Value[n*len(e.Value)/s.Parts:(n+1)*len(e.Value)/s.Parts], e))
			}
		}
		return slices.Concat(commands, [][]any{p.SetCommand(header)}) // last, so that nobody finds it before its parts
	}
	p.layout.decode = func(ctx context.Context, reply *redis.Cmd) (Entry, error) {
		entry, err := decodePlain(ctx, reply)
		if err != nil || entry.Absent {
			return entry, err
		}
		parts := make([]string, s.Parts)
		for n := range parts {
			if parts[n], err = p.Redis.Do(ctx, "GET", partKey(entry, n)).Text(); err != nil {
				return Entry{}, err // redis.Nil too: a miss
			}
		}
		entry.Value = strings.Join(parts, "")
		return entry, nil
	}
}
