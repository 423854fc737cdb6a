package scenarios

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/cachelab/cachelab/workloads"
)

const (
	maxTraceSize = 1 << 30
	maxTraceRate = 1_000_000
)

// traceName has no folder in it, so a scenario can reach only what lies beside it, and a run's folder can hold a copy.
var traceName = regexp.MustCompile(`^[\pL\pN][\pL\pN_. -]{0,99}\.trace$`)

func (s *Scenario) loadTraces(root *node, dir string) (err error) {
	for i := range s.Traffic {
		stream, at := &s.Traffic[i], root.at("traffic", i, "keys")
		keys := &stream.Keys
		switch {
		case keys.Pattern != workloads.Traced && (keys.File != "" || keys.Speed != 0):
			return at.errorf("file and speed need pattern: trace")
		case keys.Pattern != workloads.Traced:
			continue
		case !traceName.MatchString(keys.File):
			return at.errorf("pattern: trace needs the name of a .trace file in the scenario's own folder, as in file: traffic.trace; cachelab import writes one")
		case len(stream.Rate) > 0 || stream.Changes() > 0 || keys.Count > 0 || keys.PerRequest > 0:
			return at.errorf("a trace has its own rate, writes and keys, so stream %s cannot set them; keys.speed plays it faster or slower", stream.Name)
		case s.ScaleText() != "":
			return at.errorf("a trace cannot be scaled; slow it down with keys.speed")
		}
		if keys.Trace, err = readTrace(filepath.Join(dir, keys.File)); err != nil {
			return at.errorf("%s %v", filepath.Join(dir, keys.File), err)
		} else if rows := s.AllKeyspaces()[s.Workload().Position(stream.Keyspace)].Rows; keys.Trace.Keys > rows {
			return at.errorf("the trace has %d keys, and database.rows is only %d", keys.Trace.Keys, rows)
		} else if stream.PeakRate() > maxTraceRate {
			return at.errorf("the trace would reach %.0f requests a second, and the limit is %d; lower keys.speed", stream.PeakRate(), maxTraceRate)
		}
	}
	return nil
}

func readTrace(path string) (*workloads.Trace, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxTraceSize) {
		return nil, fmt.Errorf("must be a file of %d GB at most", maxTraceSize>>30)
	}
	file, err := os.ReadFile(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot be read: %w", pathErr.Err)
	}
	return workloads.ParseTrace(file)
}
