package engine

import "time"

// EndEarly ends the traffic at the next whole second, and returns that time.
// It returns zero if the traffic ends by then anyway.
func (e *Engine) EndEarly() time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	end := e.config.Recorder.Now().Truncate(time.Second) + time.Second
	if e.config.End > 0 && end >= e.config.End {
		return 0
	}
	e.config.End = end
	return end
}

func (e *Engine) end() time.Duration {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.config.End
}
