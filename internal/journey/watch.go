package journey

import "context"

type watcherKey struct{}

// Watched asks the free play that runs under this context to hand over its sample as it goes.
// The context carries the wish, since the public harness should not promise this package's types.
func Watched(ctx context.Context, watcher func(Sample)) context.Context {
	return context.WithValue(ctx, watcherKey{}, watcher)
}

// WatcherOf is nil if nobody is watching.
func WatcherOf(ctx context.Context) func(Sample) {
	watcher, _ := ctx.Value(watcherKey{}).(func(Sample))
	return watcher
}
