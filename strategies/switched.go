package strategies

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

// Switched is a layer that is deployed behind a flag. Reads go around it unless
// On is set. It hears of writes all along, so what it keeps stays right.
type Switched struct {
	Layer
	On *atomic.Bool
}

// The other layers change what Redis holds, need servers of their own, or work in the background.
var switchable = []string{
	"backoff", "retry_budget", "validate", "local_cache", "bloom", "cuckoo", "refresh_ahead", "xfetch", "singleflight", "mutex",
	"detached_fill", "jitter", "null_cache", "breaker", "rate_limit", "adaptive_limit", "bulkhead", "newest_first",
}

// Switchable says why a layer cannot be switched on or off in service, if it cannot.
func Switchable(layer Layer) error {
	if kind, _ := KindOf(layer); !slices.Contains(switchable, kind.Name) {
		return fmt.Errorf("%s must be on from the start to the end; these can be switched on or off: %s", kind.Name, strings.Join(switchable, ", "))
	}
	return nil
}

// Install implements Layer.
func (s Switched) Install(p *Path) {
	p.installWhere(s.Layer, condition{
		read:    func(context.Context, int64) bool { return s.On.Load() },
		command: func(context.Context, any) bool { return s.On.Load() },
	})
}
