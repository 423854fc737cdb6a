package faults

import (
	"context"
	"fmt"
	"io"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// server obeys every fault or, if it is deaf, none.
type server struct {
	deaf, dead, frozen bool
	delay              time.Duration
	deleted            []string
}

func (s *server) Name() string                 { return "node" }
func (s *server) Kill(context.Context) error   { s.dead = true; return nil }
func (s *server) Start(context.Context) error  { s.dead = false; return nil }
func (s *server) Pause(context.Context) error  { s.frozen = true; return nil }
func (s *server) Resume(context.Context) error { s.frozen = false; return nil }
func (s *server) AddDelay(d time.Duration)     { s.delay += d }

func (s *server) Ping(ctx context.Context) error {
	switch {
	case s.deaf:
	case s.dead:
		return io.EOF
	case s.frozen:
		<-ctx.Done()
		return ctx.Err()
	default:
		time.Sleep(s.delay)
	}
	return nil
}

func (s *server) Flush(ctx context.Context) (int64, error) { return s.Delete(ctx, []string{"all"}) }

func (s *server) Delete(_ context.Context, keys []string) (int64, error) {
	if !s.deaf {
		s.deleted = keys
	}
	return int64(len(s.deleted)), nil
}

func stageOf(s *server, seed int64) Stage {
	return Stage{Servers: []Server{s}, Keys: 1000, KeysOf: func(rank int64) []string { return []string{fmt.Sprint(rank)} }, Seed: seed}
}

func TestProofNeedsAnEffectAndUndoRemovesIt(t *testing.T) {
	actions := []Action{&Delete{Hottest: 3}, &Flush{}, &Kill{}, &Pause{}, &Latency{Delay: 50 * time.Millisecond}}
	for _, action := range actions {
		for _, deaf := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				kind, s := Fault{Action: action}.Kind(), &server{deaf: deaf}
				effect, err := action.Inject(t.Context(), stageOf(s, 1))
				if err != nil {
					t.Fatal(err)
				}
				if proof, err := effect.Prove(t.Context()); (err != nil) != deaf || (proof == "") != deaf {
					t.Errorf("%s on a server with deaf=%v: proof %q, error %v", kind.Name, deaf, proof, err)
				}
				if (effect.Undo != nil) != (kind.Course == Held) {
					t.Fatalf("%s and the catalog disagree on its undo", kind.Name)
				}
				if kind.Course == Held && (effect.Undo(t.Context()) != nil || s.dead || s.frozen || s.delay != 0) {
					t.Errorf("%s left %+v", kind.Name, s)
				}
			})
		}
	}
}

func TestDeleteChoosesItsKeys(t *testing.T) {
	chosen := func(d Delete, seed int64) []string { return d.choose(stageOf(nil, seed)) }
	if got := chosen(Delete{Hottest: 3}, 1); !slices.Equal(got, []string{"1", "2", "3"}) {
		t.Errorf("the hottest three are %v", got)
	}
	quarter := chosen(Delete{Share: 0.25}, 1)
	if distinct := len(slices.Compact(slices.Sorted(slices.Values(quarter)))); distinct != 250 {
		t.Errorf("25%% of 1,000 keys is %d", distinct)
	}
	if !slices.Equal(quarter, chosen(Delete{Share: 0.25}, 1)) || slices.Equal(quarter, chosen(Delete{Share: 0.25}, 2)) {
		t.Error("the seed, and only the seed, should decide the keys")
	}
}
