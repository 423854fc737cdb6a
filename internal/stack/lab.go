// Package stack starts and removes the real servers: Redis in its three
// topologies, PostgreSQL, and the links in front of them.
//
// Servers are child processes (local*.go) or containers (docker*.go), with a
// random password. Everything else is written once, on the host of runtime.go.
// Servers that already run are borrowed instead (external*.go).
package stack

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

const (
	folderPrefix = "cachelab-"
	// markerFile says that a folder is the lab's. It is written after lockFile is
	// locked, so a marked folder with a free lock belongs to no living run. It holds
	// the version of the Docker engine, if the run used one.
	markerFile = "made-by-cachelab"
	lockFile   = "lock"
)

// Lab is the runtime in which one run starts its servers, and its private folder.
type Lab struct {
	Engine string // Docker's version, if that is the runtime

	servers  runtime
	dir      string
	lock     *flock.Flock
	password string
	theirs   *external // nil unless that is the runtime
	// guestPassword is a service's, and tells its connections from those of other servers.
	guestPassword string

	mu       sync.Mutex
	programs map[programKey]Program
}

type programKey struct {
	kind  serverKind
	image string
}

func open(engine string, start func(dir string) (runtime, error)) (*Lab, error) {
	dir, err := os.MkdirTemp(tempDir(), folderPrefix)
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder: %w", err)
	}
	lab := &Lab{Engine: engine, dir: dir, lock: flock.New(filepath.Join(dir, lockFile)), password: rand.Text(), guestPassword: rand.Text(), programs: map[programKey]Program{}}
	// Others may pass through but not list it: under root, PostgreSQL runs as another user.
	if err = errors.Join(lab.lock.Lock(), os.WriteFile(filepath.Join(dir, markerFile), []byte(engine), 0o600), os.Chmod(dir, 0o711)); err == nil {
		lab.servers, err = start(dir)
	}
	if err != nil {
		return nil, errors.Join(err, lab.Close())
	}
	return lab, nil
}

// Dir is the private folder.
func (l *Lab) Dir() string { return l.dir }

// RedisProgram is the Redis of an image or, for none, of the runtime.
func (l *Lab) RedisProgram(ctx context.Context, image string) (Program, error) {
	return l.program(ctx, programKey{redisServer, image})
}

// PostgresProgram is the PostgreSQL of an image or, for none, of the runtime.
func (l *Lab) PostgresProgram(ctx context.Context, image string) (Program, error) {
	return l.program(ctx, programKey{postgresServer, image})
}

func (l *Lab) program(ctx context.Context, key programKey) (_ Program, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	program, known := l.programs[key]
	if !known {
		if program, err = l.servers.find(ctx, key.kind, key.image); err == nil {
			l.programs[key] = program
		}
	}
	return program, err
}

// Close removes the folder, and all else that the runtime made. Close the servers first.
func (l *Lab) Close() (err error) {
	if l.servers != nil {
		err = l.servers.close()
	}
	if err = errors.Join(err, os.RemoveAll(l.dir), l.lock.Close()); err != nil {
		return closeError{err}
	}
	return nil
}

type closeError struct{ error }

// LeftBehind picks from an error the failure of a Close, if it holds one. After an interrupt, that alone is news.
func LeftBehind(err error) error {
	left, _ := errors.AsType[closeError](err)
	return left.error
}

// tempDir is absolute, since servers change directory and Clean matches their arguments.
func tempDir() string {
	dir, err := filepath.Abs(os.TempDir())
	if err != nil {
		return os.TempDir()
	}
	return dir
}
