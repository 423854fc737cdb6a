package fleet

import (
	"context"
	"io"
	"testing"

	goredis "github.com/redis/go-redis/v9"
)

func TestACallToRedisIsToldByItsCommandAndReply(t *testing.T) {
	const release = `if redis.call("GET", KEYS[1]) == ARGV[1] then return redis.call("DEL", KEYS[1]) end return 0`
	entry := make([]byte, 50)
	for _, c := range []struct {
		command []any
		reply   any
		want    string
	}{
		{[]any{"GET", "k"}, string(entry), "lookup hit"},
		{[]any{"GET", "k"}, "a lease", "lookup miss"},
		{[]any{"GET", "k"}, goredis.Nil, "lookup miss"},
		{[]any{"GET", "k"}, io.EOF, "lookup failed"},
		{[]any{"MGET", "k", "l"}, []any{string(entry), nil}, "lookup miss"},
		{[]any{"SET", "lock:k", "token", "NX", "PX", 100}, "OK", "lock "},
		{[]any{"SET", "lock:k", "token", "NX", "PX", 100}, goredis.Nil, "lock refused"},
		{[]any{"SET", "k", entry, "NX", "PX", 100}, goredis.Nil, "fill refused"},
		{[]any{"EVAL", release, 1, "lock:k", "token"}, int64(1), "unlock "},
		{[]any{"EVAL", release, 1, "lock:k", "token"}, int64(0), "unlock refused"},
		{[]any{"DEL", "k"}, int64(0), "delete "},
	} {
		reply := goredis.NewCmd(context.Background())
		if err, failed := c.reply.(error); failed {
			reply.SetErr(err)
		} else {
			reply.SetVal(c.reply)
		}
		if result, _ := resultOf(nil, c.command, reply); purposeOf(c.command)+" "+result != c.want {
			t.Errorf("%.2v is %s %s, not %s", c.command, purposeOf(c.command), result, c.want)
		}
	}
}
