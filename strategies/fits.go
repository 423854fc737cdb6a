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
		if kind.Name == rival.Name {
			return fmt.Errorf("%s is listed twice", kind.Name)
		}
		if why := cmp.Or(clash(layer, other), clash(other, layer)); why != "" {
			return fmt.Errorf("%s and %s %s", rival.Name, kind.Name, why)
		}
	}
	return nil
}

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
	case a.slot == keeping && (among("lease", "gutter", "write_through", "write_behind", "pipeline") || watchesRowKeys(second)):
		return "do not combine, since one needs each row to be one plain key"
	case a.Name == "pipeline" && among("replica_reads", "gutter"):
		return "do not combine, since a pipeline goes straight to the masters"
	case a.Name == "no_cache" && (b.slot == keeping || b.slot == lookup || watchesRowKeys(second) ||
		among("pipeline", "mutex", "redlock", "lease", "gutter", "prewarm", "admission", "replica_reads")):
		return "do not combine, since one works on rows in Redis, and no_cache keeps none there"
	}
	return ""
}

// watchesRowKeys is true of the options that tie a layer to a row's own key.
func watchesRowKeys(layer Layer) bool {
	switch layer := layer.(type) {
	case Switched:
		return watchesRowKeys(layer.Layer)
	case *Mutex:
		return layer.Fence
	case *LocalCache:
		return layer.Invalidation == "tracking"
	}
	return false
}
