package strategies

import (
	"fmt"
	"testing"
)

func TestARowThatIsInsertedAfterItWasAskedFor(t *testing.T) {
	t.Parallel()
	on := servers(t)
	const id = rigRows + 1
	for layer, want := range map[Layer]int64{
		NullCache{TTL: patience}: absent, NullCache{TTL: patience, Learn: true}: 1,
		Bloom{ErrorRate: 0.0001, Store: "redis"}: absent, Bloom{ErrorRate: 0.0001, Store: "redis", Learn: true}: 1,
		Bloom{ErrorRate: 0.0001, Store: "local"}: absent, Bloom{ErrorRate: 0.0001, Store: "local", Learn: true}: 1,
		Cuckoo{}: 1,
	} {
		t.Run(fmt.Sprintf("%T%+v", layer, layer), func(t *testing.T) {
			r := newRig(t, on, layer)
			r.want("before", r.a.read(id), absent)
			r.a.write(id, Insert)
			r.want("after", r.a.read(id), want)
		})
	}
}

func TestOnlyACuckooFilterForgetsADeletedRow(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for layer, loads := range map[Layer]int64{defaults("bloom"): 1, Cuckoo{}: 0} {
		r := newRig(t, on, layer)
		r.a.write(1, Delete)
		r.a.write(1, Delete)
		r.want("the deleted row", r.a.read(1), absent)
		r.want("loads", r.db.loads.Load(), loads)
	}
}

func TestAFullCuckooFilterHidesNoRow(t *testing.T) {
	t.Parallel()
	r := newRig(t, servers(t), Cuckoo{}, NoCache{})
	const last = 3000 // it has room for 2,048
	for id := int64(rigRows + 1); id <= last; id++ {
		r.a.write(id, Insert)
	}
	for id := int64(1); id <= last; id++ {
		r.want(fmt.Sprint("row ", id), r.a.read(id), 1)
	}
}

func TestABloomFilterThatRedisHasLost(t *testing.T) {
	t.Parallel()
	on := servers(t)
	for notice, want := range map[bool]int64{false: absent, true: 1} {
		r := newRig(t, on, Bloom{ErrorRate: 0.0001, Store: "redis", Learn: true, NoticeLoss: notice})
		r.redis.FlushAll(t.Context())
		r.a.write(rigRows+1, Insert) // which makes the key again
		if r.want("an old row", r.b.read(1), want); !notice {
			continue
		}
		r.eventually("the rebuild", func() bool {
			answer, err := r.b.Read(t.Context(), Request{ID: 999})
			return err == nil && answer.Source == FromFilter
		})
		r.want("an old row, after it", r.b.read(2), 1)
		r.want("the new row", r.b.read(rigRows+1), 1)
	}
}
