package faults

import "context"

// inBackground starts the work of a Passing fault, which goes on after Inject has returned.
// The function that it returns waits for the outcome. If that function's context ends
// first, the trial is over: the work is told to stop, and reports how far it got.
func inBackground[Outcome any](
	ctx context.Context, work func(context.Context) (Outcome, error),
) (await func(context.Context) (Outcome, error)) {
	// Inject's context bounds only the injection.
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	var outcome Outcome
	var err error
	go func() {
		defer close(done)
		defer stop()
		outcome, err = work(working)
	}()
	return func(ctx context.Context) (Outcome, error) {
		select {
		case <-done:
		case <-ctx.Done():
			stop()
			<-done
		}
		return outcome, err
	}
}

// notInjected is the effect of a fault that failed before its work could start.
func notInjected(err error) Effect {
	return Effect{Prove: func(context.Context) (string, error) { return "", err }}
}
