package stack

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	psutil "github.com/shirou/gopsutil/v4/process"
)

// Leftover is what a run that was killed has left behind.
type Leftover struct {
	Dir     string
	Servers int
}

// Leftovers lists this user's lab folders that no living run holds.
func Leftovers() []Leftover {
	var found []Leftover
	entries, _ := os.ReadDir(tempDir())
	for _, entry := range entries {
		dir := filepath.Join(tempDir(), entry.Name())
		if strings.HasPrefix(entry.Name(), folderPrefix) && abandoned(dir) {
			found = append(found, Leftover{dir, len(serversIn(dir))})
		}
	}
	return found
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
func (l Leftover) Remove() error {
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
