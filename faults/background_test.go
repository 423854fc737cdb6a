package faults

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// target counts the damage that is done to it.
type target struct{ damage atomic.Int64 }

func (*target) Name() string                           { return "node" }
func (*target) Disturbed() bool                        { return false }
func (*target) AddBigKey(context.Context, int64) error { return nil }
func (*target) AddKeys(context.Context, int64) error   { return nil }

func (t *target) Upgrade(context.Context) error {
	t.damage.Add(1)
	return nil
}

func (t *target) RemoveBigKey(context.Context, string) (int64, error) { return t.damage.Add(1), nil }

func (t *target) ListKeys(context.Context, bool) (int64, int64, error) {
	return t.damage.Add(1), 1, nil
}

func (t *target) PlanDrain(ctx context.Context) (string, []moveStep, error) { return t.PlanGrowth(ctx) }

func (t *target) PlanGrowth(context.Context) (string, []moveStep, error) {
	step := func(context.Context) (int64, int64, error) {
		t.damage.Add(1)
		return 10, 1, nil
	}
	return "newcomer", []moveStep{step, step, step, step}, nil
}

func TestInjectDoesTheDamageAndProveOnlyLooks(t *testing.T) {
	for action, wanted := range map[Action]int64{&Deploy{}: 1, &Reshard{}: 4, &RemoveBigKey{}: 1, &ListKeys{}: 1} {
		synctest.Test(t, func(t *testing.T) {
			server := &target{}
			injecting, cancel := context.WithCancel(t.Context())
			effect, err := action.Inject(injecting, Stage{Servers: []Server{server}, For: time.Second})
			cancel()
			if err != nil {
				t.Fatal(err)
			}
			time.Sleep(2 * time.Second)
			if got := server.damage.Load(); got != wanted {
				t.Errorf("%T took %d steps before any proof, not %d", action, got, wanted)
			}
			proof, err := effect.Prove(t.Context())
			if got := server.damage.Load(); got != wanted || proof == "" || err != nil {
				t.Errorf("%T after its proof: %d steps, %q, %v", action, got, proof, err)
			}
		})
	}
}

func TestTheEndOfTheTrialCutsAPassingFaultShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &target{}
		effect, err := new(Reshard).Inject(t.Context(), Stage{Servers: []Server{server}, For: 4 * time.Second})
		if err != nil {
			t.Fatal(err)
		}
		trial, cancel := context.WithTimeout(t.Context(), 1500*time.Millisecond)
		defer cancel()
		proof, err := effect.Prove(trial)
		time.Sleep(time.Minute)
		const wanted = "20 slots and 2 keys moved to newcomer in 1.50 s, and then the run ended"
		if proof != wanted || err != nil || server.damage.Load() != 2 {
			t.Errorf("%d steps, %q, %v", server.damage.Load(), proof, err)
		}
	})
}
