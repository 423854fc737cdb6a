package fleet_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// memoryRedis speaks enough of Redis's protocol for cache-aside. Its keys never expire.
type memoryRedis struct{ values sync.Map }

func (r *memoryRedis) dial(context.Context, string, string) (net.Conn, error) {
	client, server := net.Pipe()
	go func() {
		defer server.Close()
		requests := bufio.NewReader(server)
		for {
			command, err := readCommand(requests)
			if err != nil {
				return
			}
			_, _ = io.WriteString(server, r.reply(command))
		}
	}()
	return client, nil
}

func readCommand(from *bufio.Reader) (words []string, _ error) {
	var count, size int
	if _, err := fmt.Fscanf(from, "*%d\n", &count); err != nil {
		return nil, err
	}
	for range count {
		if _, err := fmt.Fscanf(from, "$%d\n", &size); err != nil {
			return nil, err
		}
		word := make([]byte, size+len("\r\n"))
		if _, err := io.ReadFull(from, word); err != nil {
			return nil, err
		}
		words = append(words, string(word[:size]))
	}
	return words, nil
}

func (r *memoryRedis) reply(command []string) string {
	switch strings.ToUpper(command[0]) {
	case "PING":
		return "+PONG\r\n"
	case "SET":
		r.values.Store(command[1], command[2])
		return "+OK\r\n"
	case "DEL":
		r.values.Delete(command[1])
		return ":1\r\n"
	case "GET":
		if value, held := r.values.Load(command[1]); held {
			return fmt.Sprintf("$%d\r\n%s\r\n", len(value.(string)), value)
		}
		return "$-1\r\n"
	}
	return "-ERR unknown command\r\n"
}

func (r *memoryRedis) eachValue(_ context.Context, keys []string, visit func(int, string)) error {
	for i, key := range keys {
		if value, held := r.values.Load(key); held {
			visit(i, value.(string))
		}
	}
	return nil
}

// memoryDatabase is a server and its connections in one. Every row starts at version 1.
type memoryDatabase struct {
	db.ChangeLog // no layer here follows it
	queryTime    time.Duration

	mu      sync.Mutex
	written map[int64]db.Row
	reads   int64
}

func (d *memoryDatabase) Connect(context.Context) (db.Conn, error) { return &memoryConn{d}, nil }
func (d *memoryDatabase) Slowdown() time.Duration                  { return 0 }
func (d *memoryDatabase) ResetReads(context.Context) error         { return nil }

func (d *memoryDatabase) Reads(context.Context) (db.ReadCount, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return db.ReadCount{Reads: d.reads}, nil
}

func (d *memoryDatabase) row(id int64) db.Row {
	if row, ok := d.written[id]; ok {
		return row
	}
	return db.Row{ID: id, Version: 1, Value: "first"}
}

func (d *memoryDatabase) EachVersion(_ context.Context, ids []int64, visit func(id, version int64, absent bool)) error {
	for _, id := range ids {
		visit(id, d.row(id).Version, d.row(id).Absent)
	}
	return nil
}

type memoryConn struct{ *memoryDatabase }

func (*memoryConn) Prepare(context.Context, bool) error       { return nil }
func (*memoryConn) EachID(context.Context, func(int64)) error { return nil }
func (*memoryConn) Broken() bool                              { return false }
func (*memoryConn) Close()                                    {}

func (c *memoryConn) Read(_ context.Context, id int64) (db.Row, error) {
	defer time.Sleep(c.queryTime)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reads++
	return c.row(id), nil
}

func (c *memoryConn) ReadMany(_ context.Context, ids []int64) (rows []db.Row, _ error) {
	defer time.Sleep(c.queryTime)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.reads++
	for _, id := range ids {
		rows = append(rows, c.row(id))
	}
	return rows, nil
}

func (c *memoryConn) Write(_ context.Context, rows []db.Row) (int64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, row := range rows {
		c.written[row.ID] = row
	}
	return int64(len(rows)), nil
}
