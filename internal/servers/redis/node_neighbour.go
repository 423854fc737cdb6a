package redis

import (
	"context"
	"strings"
)

// This file is what some other client of a node does to it. Its keys begin with "other:".

const bigKey = "other:big"

// inBatches runs a script over 1..n, a little at a time so that no Sentinel takes the node for dead.
func (n *Node) inBatches(ctx context.Context, count int64, body string) error {
	const batch = 20_000
	for from := int64(1); from <= count; from += batch {
		script := "for i = tonumber(ARGV[1]), tonumber(ARGV[2]) do " + body + " end return 0"
		if err := n.admin.Eval(ctx, script, []string{bigKey}, from, min(from+batch-1, count)).Err(); err != nil {
			return err
		}
	}
	return nil
}

// AddBigKey makes a hash of so many fields.
func (n *Node) AddBigKey(ctx context.Context, fields int64) error {
	return n.inBatches(ctx, fields, `redis.call("HSET", KEYS[1], "field:" .. i, i)`)
}

// RemoveBigKey removes it with DEL or UNLINK.
func (n *Node) RemoveBigKey(ctx context.Context, command string) (fields int64, err error) {
	if fields, err = n.admin.HLen(ctx, bigKey).Result(); err != nil {
		return 0, err
	}
	return fields, n.admin.Do(ctx, strings.ToUpper(command), bigKey).Err()
}

// AddKeys makes so many small keys.
func (n *Node) AddKeys(ctx context.Context, keys int64) error {
	return n.inBatches(ctx, keys, `redis.call("SET", "other:" .. i, 0)`)
}

// ListKeys looks through all the keys for a pattern that none has, with KEYS or with SCAN.
func (n *Node) ListKeys(ctx context.Context, scan bool) (keys, calls int64, err error) {
	const pattern = "*:session:*"
	if keys, err = n.admin.DBSize(ctx).Result(); err != nil {
		return 0, 0, err
	}
	if !scan {
		return keys, 1, n.admin.Keys(ctx, pattern).Err()
	}
	for cursor := uint64(0); err == nil && (calls == 0 || cursor != 0); calls++ {
		_, cursor, err = n.admin.Scan(ctx, cursor, pattern, 1000).Result()
	}
	return keys, calls, err
}
