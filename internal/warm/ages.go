package warm

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/cachelab/cachelab/internal/steady"
	"github.com/cachelab/cachelab/scenarios"
)

// ageOf says how long before 0s a row was last loaded, if it ever was and no write has removed it since.
type ageOf func(id int64, lifetime time.Duration, keepExpired bool) (age time.Duration, loaded bool)

// randomStream keeps these draws apart from those of the layers, which use the instance's number.
const randomStream = 1 << 32

func (w *Warmer) ages() ageOf {
	cache, writeRateOf := w.config.Cache, w.config.WriteRate
	if cache.Warm == scenarios.Together && writeRateOf == nil {
		return func(int64, time.Duration, bool) (time.Duration, bool) { return cache.Age, true }
	}
	if writeRateOf == nil {
		writeRateOf = func(int64) float64 { return 0 }
	}
	rateOf := w.config.Traffic.OpeningRates()
	random := rand.New(rand.NewPCG(uint64(w.seed), randomStream))
	if cache.Warm == scenarios.Together {
		return func(id int64, _ time.Duration, _ bool) (time.Duration, bool) {
			writes := writeRateOf(id)
			return cache.Age, random.Float64()*(writes+rateOf(id)) >= writes
		}
	}
	return func(id int64, lifetime time.Duration, keepExpired bool) (time.Duration, bool) {
		return steadyAge(random, rateOf(id), writeRateOf(id), lifetime, keepExpired)
	}
}

// steadyAge follows a key that is fresh until its lifetime or a write ends that, and then waits for its next reader.
func steadyAge(random *rand.Rand, reads, writes float64, lifetime time.Duration, keepExpired bool) (time.Duration, bool) {
	chance, point, wait := random.Float64(), random.Float64(), random.ExpFloat64()
	written := -math.Expm1(-writes * lifetime.Seconds()) // the chance that a write comes first
	var hits float64
	if lifetime > 0 {
		hits = reads * steady.Lasts(lifetime, writes)
	}
	switch fresh := chance < hits/(1+hits); {
	case fresh && writes == 0:
		return time.Duration(point * float64(lifetime)), true
	case fresh:
		return time.Duration(-math.Log1p(-point*written) / writes * float64(time.Second)), true
	}
	const year = 365 * 24 * 3600 // keeps a key that is hardly ever read within a Duration
	expiredFor := time.Duration(min(wait/reads, year) * float64(time.Second))
	return lifetime + expiredFor, keepExpired && reads > 0 && point >= written
}
