package strategies

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Fits says why a layer cannot join others, if it cannot.
func Fits(layer Layer, others []Layer) error {
	if layer == nil {
		return errors.New("a layer is nil")
	}
	kind, builtIn := KindOf(layer)
	for _, other := range others {
		rival, rivalBuiltIn := KindOf(other)
		if !builtIn || !rivalBuiltIn {
			continue // the lab cannot know what a user's own layer clashes with
		}
		a, b := confinementOf(layer), confinementOf(other)
		otherKeyspaces := a.Keyspace != "" && b.Keyspace != "" && a.Keyspace != b.Keyspace
		otherStreams := a.Stream != "" && b.Stream != "" && a.Stream != b.Stream
		switch twice := kind.Name == rival.Name; {
		case twice && (otherKeyspaces || otherStreams) && slices.Contains(onlyOnce, kind.Name):
			return fmt.Errorf("%s can be listed only once; leave it unconfined to cover everything", kind.Name)
		case otherKeyspaces, twice && otherStreams && kind.Name != "local_cache":
			continue
		case twice:
			return fmt.Errorf("%s is listed twice", kind.Name)
		}
		if why := cmp.Or(clash(layer, other), clash(other, layer)); why != "" {
			return fmt.Errorf("%s and %s %s", rival.Name, kind.Name, why)
		}
	}
	return nil
}

// onlyOnce are the layers that have keys, channels or servers of their own, which two of them would share.
var onlyOnce = []string{"bloom", "cuckoo", "cdc", "gutter", "redlock"}

// clash gives the reason why one layer rules out another, or nothing.
func clash(first, second Layer) string {
	a, _ := KindOf(first)
	b, _ := KindOf(second)
	among := func(names ...string) bool { return slices.Contains(names, b.Name) }
	switch {
	case a.slot == writing && b.slot == writing:
		return "are both write paths, and a strategy has one"
	case a.slot == keeping && b.slot == keeping:
		return "both decide how a row is kept in Redis, so use one of them"
	case a.Name == "mutex" && among("redlock"), a.Name == "stale_if_error" && among("logical_expiry"):
		return "do the same job, so use one of them"
	case a.slot == keeping && (among("lease", "gutter", "write_through", "write_behind") || watchesRowKeys(second)):
		return "do not combine, since one needs each row to be one plain key"
	case a.Name == "pipeline" && keepsHashes(second):
		return "do not combine, since the pipeline sends only GETs; use as: json"
	case a.Name == "no_cache" && (b.slot == keeping || b.slot == lookup || watchesRowKeys(second) ||
		among("pipeline", "mutex", "redlock", "lease", "gutter", "prewarm", "admission", "replica_reads")):
		return "do not combine, since one works on rows in Redis, and no_cache keeps none there"
	}
	return ""
}

// watchesRowKeys is true of the options that tie a layer to a row's own key.
func watchesRowKeys(layer Layer) bool {
	switch layer := Bare(layer).(type) {
	case *Mutex:
		return layer.Fence
	case *LocalCache:
		return layer.Invalidation == "tracking"
	}
	return false
}

func keepsHashes(layer Layer) bool {
	switch fields := Bare(layer).(type) {
	case *Fields:
		return fields.As == "hash"
	case Fields:
		return fields.As == "hash"
	}
	return false
}
