package host

import (
	"slices"
	"syscall"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"
)

func signal(pids []int, sig syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, sig) // it may have just exited
	}
}

func childrenOf(parents ...int) []int {
	var children []int
	pids, _ := psutil.Pids()
	for _, pid := range pids {
		parent, err := (&psutil.Process{Pid: pid}).Ppid()
		if err == nil && slices.Contains(parents, int(parent)) {
			children = append(children, int(pid))
		}
	}
	return children
}

func allExit(pids []int, timeout time.Duration) bool {
	deadline := time.Now().Add(timeout)
	for time.Now().Before(deadline) {
		if !slices.ContainsFunc(pids, func(pid int) bool { return !exited(pid) }) {
			return true
		}
		time.Sleep(20 * time.Millisecond)
	}
	return false
}

// exited counts a zombie too: in a container there may be no init to reap it.
func exited(pid int) bool {
	status, err := (&psutil.Process{Pid: int32(pid)}).Status()
	return err != nil || slices.Contains(status, psutil.Zombie)
}
