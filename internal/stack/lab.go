// Package stack starts and removes the real servers: Redis in its three
// topologies, PostgreSQL, and the links in front of them.
//
// This is the local runtime. Servers are child processes on loopback, with
// random passwords and all their files in one private temporary folder.
package stack

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	folderPrefix = "cachelab-"
	// markerFile says that a folder is the lab's. It is written after lockFile is
	// locked, so a marked folder with a free lock belongs to no living run.
	markerFile = "made-by-cachelab"
	lockFile   = "lock"
)

// Lab is the folder and the programs with which one run starts its servers.
type Lab struct {
	programs Programs
	dir      string
	lock     *flock.Flock
	password string
}

// Open finds the server programs and makes the folder.
func Open() (*Lab, error) {
	programs := FindPrograms()
	if err := programs.Err(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(tempDir(), folderPrefix)
	if err != nil {
		return nil, fmt.Errorf("making a temporary folder: %w", err)
	}
	lab := &Lab{programs: programs, dir: dir, lock: flock.New(filepath.Join(dir, lockFile)), password: rand.Text()}
	// Others may pass through but not list it: under root, PostgreSQL runs as another user.
	err = errors.Join(lab.lock.Lock(), os.WriteFile(filepath.Join(dir, markerFile), nil, 0o600), os.Chmod(dir, 0o711))
	if err != nil {
		return nil, errors.Join(err, lab.Close())
	}
	return lab, nil
}

// Programs are the servers that the lab starts.
func (l *Lab) Programs() Programs { return l.programs }

// Close removes the folder. Close the servers first.
func (l *Lab) Close() error {
	return errors.Join(os.RemoveAll(l.dir), l.lock.Close())
}

// tempDir is absolute, since servers change directory and Clean matches their arguments.
func tempDir() string {
	dir, err := filepath.Abs(os.TempDir())
	if err != nil {
		return os.TempDir()
	}
	return dir
}
