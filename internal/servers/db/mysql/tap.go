package mysql

import (
	"bytes"
	"encoding/binary"
	"net"
	"regexp"
	"sync"
	"time"

	protocol "github.com/go-mysql-org/go-mysql/mysql"

	"github.com/cachelab/cachelab/internal/servers/db"
)

// tap is a service's connection to the server. It changes no byte, and counts each statement as its answer begins.
type tap struct {
	net.Conn
	answered *answered

	mu             sync.Mutex
	sent, received packets
	greeted        bool
	waiting        []command // some drivers send the next before the last is answered
	prepared       map[uint32]db.StatementKind
}

type command struct {
	code      byte
	kind      db.StatementKind // of its text
	statement uint32           // the prepared one that it executes
}

// MariaDB's additions to the protocol.
const (
	bulkExecute    = 0xfa
	latestPrepared = 0xffffffff
)

func newTap(server net.Conn, counts *answered) *tap {
	return &tap{Conn: server, answered: counts, prepared: map[uint32]db.StatementKind{}}
}

func (t *tap) Write(data []byte) (int, error) {
	t.mu.Lock()
	t.sent.feed(data, t.noteCommand)
	t.mu.Unlock()
	return t.Conn.Write(data)
}

func (t *tap) Read(buffer []byte) (int, error) {
	n, err := t.Conn.Read(buffer)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.received.feed(buffer[:n], t.noteAnswer)
	if err != nil {
		t.waiting = nil
	}
	return n, err
}

// Close gives a statement a second to be answered, since the server goes on with one whose client has
// gone, and looks for that no more often. The relay closes the connection again when its Read ends.
func (t *tap) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.waiting) == 0 {
		return t.Conn.Close()
	}
	time.AfterFunc(time.Second, func() { _ = t.Conn.Close() })
	return nil
}

func (t *tap) noteCommand(sequence byte, payload []byte) {
	if !t.greeted {
		t.greeted = true
		const unreadable = protocol.CLIENT_COMPRESS | protocol.CLIENT_ZSTD_COMPRESSION_ALGORITHM | protocol.CLIENT_SSL
		if numberAt(payload, 0)&unreadable != 0 {
			t.answered.markUnreadable()
		}
	}
	if sequence != 0 || len(payload) == 0 {
		return
	}
	next := command{code: payload[0]}
	switch next.code {
	case protocol.COM_STMT_CLOSE:
		delete(t.prepared, numberAt(payload, 1))
		return
	case protocol.COM_QUIT, protocol.COM_STMT_SEND_LONG_DATA: // these get no answer either
		return
	case protocol.COM_QUERY, protocol.COM_STMT_PREPARE:
		const noAttributes = "\x00\x01" // which MySQL's own clients put first
		next.kind = kindOf(bytes.TrimPrefix(payload[1:], []byte(noAttributes)))
	case protocol.COM_STMT_EXECUTE, bulkExecute:
		next.statement = numberAt(payload, 1)
	}
	t.waiting = append(t.waiting, next)
}

func (t *tap) noteAnswer(sequence byte, payload []byte) {
	if sequence != 1 || len(t.waiting) == 0 {
		return
	}
	asked := t.waiting[0]
	t.waiting = t.waiting[1:]
	if len(payload) == 0 || payload[0] == protocol.ERR_HEADER {
		return
	}
	switch asked.code {
	case protocol.COM_QUERY:
		t.answered.add(asked.kind)
	case protocol.COM_STMT_PREPARE:
		t.prepared[numberAt(payload, 1)] = asked.kind
		t.prepared[latestPrepared] = asked.kind
	case protocol.COM_STMT_EXECUTE, bulkExecute:
		t.answered.add(t.prepared[asked.statement])
	}
}

// numberAt is zero if the payload is too short.
func numberAt(payload []byte, offset int) uint32 {
	if len(payload) < offset+4 {
		return 0
	}
	return binary.LittleEndian.Uint32(payload[offset:])
}

// notSQL is strings and comments, whose words could be taken for SQL. The last string may have been cut short.
var notSQL = regexp.MustCompile(`(?s)'([^'\\]|\\.)*'?|"([^"\\]|\\.)*"?|/\*.*?\*/|(-- |#)[^\n]*`)

func kindOf(statement []byte) db.StatementKind {
	return db.KindOf(string(notSQL.ReplaceAll(statement, []byte(" "))))
}
