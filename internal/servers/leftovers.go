package servers

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/cachelab/cachelab/internal/servers/host"
)

// Leftover is what a run that was killed has left behind.
type Leftover struct {
	Dir      string // which may be gone, if all else is in Docker
	Servers  int
	inDocker bool
}

// Leftovers lists what this user's runs have made and no run still uses. With
// no Docker engine in reach, it goes by the folders alone.
func Leftovers(ctx context.Context) []Leftover {
	found := map[string]Leftover{}
	entries, _ := os.ReadDir(host.TempDir())
	for _, entry := range entries {
		dir := filepath.Join(host.TempDir(), entry.Name())
		if strings.HasPrefix(entry.Name(), folderPrefix) && abandoned(dir) {
			engine, _ := os.ReadFile(filepath.Join(dir, markerFile))
			found[dir] = Leftover{Dir: dir, Servers: len(host.ServersIn(dir)), inDocker: len(engine) > 0}
		}
	}
	for _, thing := range host.InDocker(ctx) {
		dir := thing.Labels[host.LabLabel]
		if !filepath.IsAbs(dir) || !strings.HasPrefix(filepath.Base(dir), folderPrefix) {
			continue
		}
		if _, err := os.Lstat(dir); errors.Is(err, os.ErrNotExist) || abandoned(dir) {
			leftover := Leftover{Dir: dir, Servers: found[dir].Servers, inDocker: true}
			if thing.Container {
				leftover.Servers++
			}
			found[dir] = leftover
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b Leftover) int { return strings.Compare(a.Dir, b.Dir) })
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
		if err := host.RemoveFromDocker(ctx, l.Dir); err != nil {
			return err
		}
	}
	if err := host.StopServersIn(l.Dir); err != nil {
		return err
	}
	if err := os.RemoveAll(l.Dir); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
