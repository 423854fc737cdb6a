package db

import (
	"context"
	"fmt"
)

// External is a schema of the lab's own in somebody else's server.
type External interface {
	// CreateSchema makes it, and says what the server is, such as MariaDB and 10.11.6.
	CreateSchema(ctx context.Context) (product, version string, err error)
	// Open puts a link in front of the server, if it has room for so many connections.
	Open(ctx context.Context, connections int) (Server, error)
	// DropSchema ends the lab's sessions and removes its schema, if it made one.
	DropSchema(ctx context.Context) error
}

// CheckRoom keeps the lab's pool from locking a server's other clients out.
func CheckRoom(product string, free, wanted int) error {
	const spare = 10
	if free < wanted+spare {
		return fmt.Errorf("%s has %d connections free, and the lab would take %d and leave %d for others; "+
			"lower database.connections, or use --scale", product, free, wanted, spare)
	}
	return nil
}
