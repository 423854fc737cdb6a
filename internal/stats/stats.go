// Package stats is the one rule by which the lab tells a difference from chance.
// The verdict, compare and limit all use it, and docs/reference/method.md explains it.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// FalseAlarms is the most often that a run may find any difference between strategies that have none.
const FalseAlarms = 0.05

// Round is what two strategies scored on the same seed.
type Round struct {
	A, B float64
	// Doubt is any variance of A - B beyond that of two scores.
	Doubt float64
}

// Gap is A's score less B's, over all the rounds.
type Gap struct {
	mean   float64
	rounds float64
	// The variance of one round's gap. The observed one is zero until there are two rounds.
	assumed, observed float64
	// least is the smallest gap of any round, in its own deviations and in the direction of the mean.
	least float64
}

// Between sums up the rounds. With none, the gap is zero and is never clear.
func Between(rounds []Round) Gap {
	if len(rounds) == 0 {
		return Gap{}
	}
	gaps, variances := make([]float64, len(rounds)), make([]float64, len(rounds))
	for i, round := range rounds {
		gaps[i], variances[i] = round.A-round.B, 2+round.Doubt
	}
	g := Gap{mean: stat.Mean(gaps, nil), rounds: float64(len(rounds)), assumed: stat.Mean(variances, nil), least: math.Inf(1)}
	if len(rounds) > 1 {
		g.observed = stat.Variance(gaps, nil)
	}
	for i, gap := range gaps {
		g.least = min(g.least, math.Copysign(1, g.mean)*gap/math.Sqrt(variances[i]))
	}
	return g
}

// Reversed is B's score less A's.
func (g Gap) Reversed() Gap {
	g.mean = -g.mean
	return g
}

// Lower says whether A scored less than B on the whole.
func (g Gap) Lower() bool { return g.mean < 0 }

// Clear says whether chance cannot explain the gap. Questions is how many gaps the run tests,
// which share FalseAlarms equally. It may be asked again after every round: round n spends
// 1/(n(n+1)) of a question's share, and those add up to 1.
func (g Gap) Clear(questions int) bool {
	if g.rounds == 0 {
		return false
	}
	share := FalseAlarms / float64(max(questions, 1))
	// What one round alone would show is not lost because its size varies. This can only repeat the first round's error.
	if g.least > normalQuantile(share/2) {
		return true
	}
	return g.rounds > 1 && math.Abs(g.mean) > g.margin(share/(g.rounds*(g.rounds+1)))
}

// Leans says whether the gap is at least as large as its usual noise: too little to act on, and enough to play on.
func (g Gap) Leans() bool {
	return g.rounds > 0 && math.Abs(g.mean) > math.Sqrt(max(g.assumed, g.observed)/g.rounds)
}

// Within says whether the true gap is very likely smaller than a limit.
func (g Gap) Within(limit float64) bool {
	const chance = 0.2 // half for each test and half for each side, so 5% that it is beyond the limit
	return g.rounds > 0 && math.Abs(g.mean)+g.margin(chance) < limit
}

// margin is how far chance can move the mean. Two tests share the chance. The first trusts the assumed
// noise, and widens by whatever more the rounds show, so it works from one round. The second is Student's
// paired test, which finds small gaps once enough rounds have shown that the real noise is lower.
func (g Gap) margin(chance float64) float64 {
	const (
		assumedRounds = 4        // the assumed noise counts for so many rounds of evidence
		leastVariance = 1.0 / 16 // of the assumed one, since a few rounds can agree by luck
	)
	z := normalQuantile(chance / 2)
	t := studentQuantile(chance/2, g.rounds-1+assumedRounds)
	margin := math.Sqrt(z*z*g.assumed + t*t*max(0, g.observed-g.assumed))
	if g.rounds > 1 {
		t = studentQuantile(chance/2, g.rounds-1)
		margin = min(margin, t*math.Sqrt(max(g.observed, leastVariance*g.assumed)))
	}
	return margin / math.Sqrt(g.rounds)
}

// normalQuantile is the deviation that is passed, on either side, with the given chance.
func normalQuantile(chance float64) float64 { return -distuv.UnitNormal.Quantile(chance / 2) }

func studentQuantile(chance, freedom float64) float64 {
	return -distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(chance / 2)
}
