package nemesis

import "time"

// IdleSince gives the time at which the last scheduled fault or action was over, with its repeats and
// its undo. It is false while any is still to come or under way. One that is never undone is over once proved.
func (n *Nemesis) IdleSince() (time.Duration, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.lastOver, n.pending == 0
}

// over notes that one of the pending is.
func (n *Nemesis) over() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.pending--
	n.lastOver = n.clock.Now()
}
