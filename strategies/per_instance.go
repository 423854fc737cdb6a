package strategies

// WorksPerInstance says whether a layer helps by what one instance has seen and the others have not.
// Such a layer does better the fewer instances there are, so a run with a shrunken fleet flatters it.
func WorksPerInstance(layer Layer) bool {
	switch Bare(layer).(type) {
	case *Singleflight, *LocalCache, *Breaker, *RefreshAhead:
		return true
	}
	return false
}
