package strategies

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// These tests tell one story to many strategies, and compare what each makes of it. They
// catch a layer that is accepted and then does nothing, because something else goes around it.

// trips are the round trips to Redis that one request made, each as its commands' names.
type trips struct {
	sync.Mutex
	made []string
}

type tripsKey struct{}

func noteTrip(ctx context.Context, commands ...[]any) {
	noted, ok := ctx.Value(tripsKey{}).(*trips)
	if !ok {
		return
	}
	var trip []string
	for _, command := range commands {
		trip = append(trip, fmt.Sprint(command[0]))
	}
	noted.Lock()
	defer noted.Unlock()
	noted.made = append(noted.made, strings.Join(trip, "+"))
}

// story has what came of each step, and apart from that, how the servers were used for it.
type story struct{ outcomes, usage map[string]string }

func (s story) equal(other story) bool {
	return maps.Equal(s.outcomes, other.outcomes) && maps.Equal(s.usage, other.usage)
}

// tell reads pages while all is well, while the database is broken, and while Redis is out of reach.
func tell(r *rig, batch int) story {
	told := story{map[string]string{}, map[string]string{}}
	page := func(step string, ids ...int64) {
		var requests []Request
		for _, id := range ids {
			requests = append(requests, Request{ID: id, Batch: batch})
		}
		noted, loads := &trips{}, r.db.loads.Load()
		ctx := context.WithValue(context.WithValue(r.Context(), tripsKey{}, noted), streamKey{}, "pages")
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		answers, err := r.a.ReadMany(ctx, requests)

		noted.Lock()
		defer noted.Unlock()
		outcome := fmt.Sprint("asked Redis: ", len(noted.made) > 0, ", shed: ", errors.Is(err, ErrShed), ", failed: ", err != nil)
		if err == nil {
			outcome += fmt.Sprint(", loads: ", r.db.loads.Load()-loads)
			for _, answer := range answers {
				outcome += fmt.Sprint(", from ", answer.Source)
			}
		}
		told.outcomes[step] = outcome
		told.usage[step] = fmt.Sprint(slices.Sorted(slices.Values(noted.made)), r.db.loads.Load()-loads)
	}
	page("cold", 1, 2, newID, malformedID)
	page("warm", 1, 2)
	page("absent again", newID, malformedID)
	for _, key := range r.redis.Keys(r.Context(), "*item:*1").Val() {
		left := r.redis.PTTL(r.Context(), key).Val()
		told.usage[key] = fmt.Sprint("for ever: ", left < 0, ", over the TTL: ", left > 90*time.Minute)
	}

	const enoughToOpenABreaker = 6
	r.a.down.Store(true)
	for i := range int64(enoughToOpenABreaker) {
		page("Redis down", 1000+i, 3, 4)
	}
	r.a.down.Store(false)
	r.db.broken.Store(true)
	for range enoughToOpenABreaker {
		page("database broken", 5, 6)
	}
	return told
}

// tellable is every built-in layer that leaves nothing in the story to chance, and the other kind of breaker.
func tellable() (names []string, create map[string]func() Layer) {
	create = map[string]func() Layer{}
	for _, kind := range Kinds() {
		// The first two draw a chance on each hit or miss. The others load in the background, or count the time.
		if !slices.Contains([]string{"xfetch", "admission", "prewarm", "rate_limit"}, kind.Name) {
			create[kind.Name] = func() Layer { return forPairs(kind) }
		}
	}
	create["breaker around redis"] = func() Layer {
		return &Breaker{Around: "redis", Failures: 5, Open: time.Hour, Fallback: "database"}
	}
	return slices.Sorted(maps.Keys(create)), create
}

var twoKeyspaces = []Keyspace{
	{Name: "product", Rows: rigRows, TTL: time.Hour, QueryTime: patience},
	{Name: "price", TTL: time.Hour, QueryTime: patience},
}

func TestALayerDoesTheSameHoweverAPageIsRead(t *testing.T) {
	t.Parallel()
	on := servers(t)
	names, create := tellable()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			alone := tell(newRig(t, on, create[name]()), 0).outcomes
			want := func(how string, got story) {
				for step, outcome := range got.outcomes {
					if outcome != alone[step] {
						t.Errorf("%s, %s:\n got %s\nwant %s", how, step, outcome, alone[step])
					}
				}
			}
			for _, way := range []Layer{&Pipeline{}, &FanOut{}} {
				if Fits(way, []Layer{create[name]()}) == nil {
					want(fmt.Sprintf("with %T", way), tell(newRig(t, on, create[name](), way), 0))
				}
			}
			if takesBatches(create[name]()) {
				want("in a batch", tell(newRig(t, on, create[name]()), 1))
			}
			want("confined to the keyspace", tell(newRigOf(t, on, twoKeyspaces, Confined{Layer: create[name](), Keyspace: "product"}), 0))
			if kind, _ := KindOf(create[name]()); slices.Contains(byStream, kind.Name) {
				want("confined to the stream", tell(newRig(t, on, Confined{Layer: create[name](), Stream: "pages"}), 0))
			}
		})
	}
}

func TestAConfinedLayerLeavesOtherRequestsAlone(t *testing.T) {
	t.Parallel()
	on := servers(t)
	plain := tell(newRigOf(t, on, twoKeyspaces), 0)
	names, create := tellable()
	for _, name := range names {
		elsewhere := []Confined{{Layer: create[name](), Keyspace: "price"}}
		if kind, _ := KindOf(create[name]()); slices.Contains(byStream, kind.Name) {
			elsewhere = append(elsewhere, Confined{Layer: create[name](), Stream: "robots"})
		}
		for _, layer := range elsewhere {
			t.Run(name+" for "+layer.Keyspace+layer.Stream, func(t *testing.T) {
				if got := tell(newRigOf(t, on, twoKeyspaces, layer), 0); !got.equal(plain) {
					t.Errorf("got  %v\nwant %v", got, plain)
				}
			})
		}
	}
}

// doesTheJobOf lists, for a layer, the others that leave it nothing to do in the story.
var doesTheJobOf = map[string][]string{
	// A filter turns absent ids away before anything else sees them.
	"bloom": {"cuckoo"}, "cuckoo": {"bloom"}, "validate": {"bloom", "cuckoo"}, "null_cache": {"bloom", "cuckoo", "no_cache"},
	// While Redis is out of reach, memory has the rows that a gutter would.
	"gutter": {"local_cache"},
	// All that the story shows of these is their use of Redis.
	"breaker around redis": {"no_cache"}, "singleflight": {"no_cache"},
}

func TestNoLayerSwitchesOffAnother(t *testing.T) {
	t.Parallel()
	on := servers(t)
	plain := tell(newRig(t, on), 0)
	names, create := tellable()
	alone := map[string]story{}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { alone[name] = tell(newRig(t, on, create[name]()), 0) })
	}
	for _, name := range names {
		if alone[name].equal(plain) {
			continue // it acts on crowds, on time or on writes, which the other tests of pairs and of layers cover
		}
		for _, other := range names {
			if Fits(create[name](), []Layer{create[other]()}) != nil || slices.Contains(doesTheJobOf[name], other) {
				continue
			}
			t.Run(name+" beside "+other, func(t *testing.T) {
				if tell(newRig(t, on, create[name](), create[other]()), 0).equal(alone[other]) {
					t.Error("it changed nothing")
				}
			})
		}
	}
}
