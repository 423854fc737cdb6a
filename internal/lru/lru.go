// Package lru has Che's approximation of the hit ratio of an LRU cache.
package lru

import "math"

const maxKeys = 1e10

// HitRatio is for independent requests over keys of Zipf popularity, and a cache with room for some of them.
// A key stays cached if it is asked for again within T requests, and T is such that the cache is just full.
func HitRatio(keys, skew, room float64) float64 {
	if sound := keys >= 1 && keys <= maxKeys && skew >= 0 && room >= 0; !sound {
		return math.NaN()
	} else if room >= keys {
		return 1
	}
	// Keys whose ranks are within a thousandth of each other count as equally popular.
	type band struct{ keys, weight float64 }
	var bands []band
	var total float64
	for rank := 1.0; rank <= keys; {
		size := min(math.Ceil(rank/1000), math.Floor(keys)-rank+1)
		weight := math.Pow(rank+(size-1)/2, -skew)
		bands, total, rank = append(bands, band{size, weight}), total+size*weight, rank+size
	}
	at := func(logT float64) (cached, hits float64) {
		for _, b := range bands {
			present := -math.Expm1(-b.weight / total * math.Exp(logT))
			cached, hits = cached+b.keys*present, hits+b.keys*present*b.weight/total
		}
		return cached, hits
	}
	low, high := -50.0, 700.0
	for range 50 {
		if cached, _ := at((low + high) / 2); cached < room {
			low = (low + high) / 2
		} else {
			high = (low + high) / 2
		}
	}
	_, hits := at(low)
	return hits
}
