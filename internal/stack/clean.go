package stack

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	psutil "github.com/shirou/gopsutil/v4/process"

	"github.com/cachelab/cachelab/internal/docker"
)

// Leftover is what a run that was killed has left behind.
type Leftover struct {
	Dir      string // which may be gone, if all else is in Docker
	Servers  int
	inDocker bool
}

// Leftovers lists what this user's runs have made and no living run holds. With
// no Docker engine in reach, it goes by the folders alone.
func Leftovers(ctx context.Context) []Leftover {
	found := map[string]Leftover{}
	entries, _ := os.ReadDir(tempDir())
	for _, entry := range entries {
		dir := filepath.Join(tempDir(), entry.Name())
		if strings.HasPrefix(entry.Name(), folderPrefix) && abandoned(dir) {
			engine, _ := os.ReadFile(filepath.Join(dir, markerFile))
			found[dir] = Leftover{Dir: dir, Servers: len(serversIn(dir)), inDocker: len(engine) > 0}
		}
	}
	for _, thing := range inDocker(ctx) {
		dir := thing.Labels[labLabel]
		if !filepath.IsAbs(dir) || !strings.HasPrefix(filepath.Base(dir), folderPrefix) {
			continue
		}
		if _, err := os.Lstat(dir); errors.Is(err, os.ErrNotExist) || abandoned(dir) {
			leftover := Leftover{dir, found[dir].Servers, true}
			if thing.Container {
				leftover.Servers++
			}
			found[dir] = leftover
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Leftover) int { return strings.Compare(a.Dir, b.Dir) })
}

func inDocker(ctx context.Context) []docker.Thing {
	engine, err := docker.Connect(ctx)
	if err != nil {
		return nil
	}
	defer engine.Close()
	things, _ := engine.Labelled(ctx, map[string]string{ownerLabel: owner()})
	return things
}

func abandoned(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
		return false
	}
	if _, err := os.Lstat(filepath.Join(dir, markerFile)); err != nil {
		return false
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	defer lock.Close()
	free, _ := lock.TryLock()
	return free
}

// Remove ends the folder's servers and deletes it.
func (l Leftover) Remove(ctx context.Context) error {
	if l.inDocker {
		engine, err := docker.Connect(ctx)
		if err != nil {
			return fmt.Errorf("%s may have left containers: %w", l.Dir, err)
		}
		// Not by its owner too, since a laptop's name can change.
		if err := errors.Join(engine.Sweep(ctx, map[string]string{labLabel: l.Dir}), engine.Close()); err != nil {
			return err
		}
	}
	servers := serversIn(l.Dir)
	all := append(childrenOf(servers...), servers...)
	// SIGQUIT lets PostgreSQL give back its shared memory. Frozen processes must run to act on it.
	signal(servers, syscall.SIGQUIT)
	signal(all, syscall.SIGCONT)
	if !allExit(all, 3*time.Second) {
		signal(slices.DeleteFunc(all, exited), syscall.SIGKILL)
		if !allExit(serversIn(l.Dir), 3*time.Second) {
			return fmt.Errorf("a server in %s will not exit", l.Dir)
		}
	}
	if err := os.RemoveAll(l.Dir); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

// serversIn knows the lab's servers by their command lines, which name the
// folder. A stored process id could have passed to a stranger.
func serversIn(dir string) []int {
	var servers []int
	pids, _ := psutil.Pids()
	for _, pid := range pids {
		argv, err := (&psutil.Process{Pid: pid}).CmdlineSlice()
		if err != nil || len(argv) == 0 || !slices.Contains([]string{"redis-server", "postgres", "initdb"}, filepath.Base(argv[0])) {
			continue
		}
		if slices.ContainsFunc(argv[1:], func(arg string) bool { return strings.HasPrefix(arg, dir+"/") }) {
			servers = append(servers, int(pid))
		}
	}
	return servers
}

func allExit(pids []int, patience time.Duration) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if !slices.ContainsFunc(pids, func(pid int) bool { return !exited(pid) }) {
			return true
		}
	}
	return false
}

// exited counts a zombie too: in a container there may be no init to reap it.
func exited(pid int) bool {
	status, err := (&psutil.Process{Pid: int32(pid)}).Status()
	return err != nil || slices.Contains(status, psutil.Zombie)
}
