package elm

import (
	"math"
	"slices"
)

// The search sets a list of hyperparameters: first these, then
// perCoordinate for each coordinate, then Layout.atVariety. All but the curves are logarithms, and the
// sizes are standard deviations of the transformed target.
const (
	atNoise       = iota           // between repeats of one setting
	atSetting                      // shared by the repeats of one setting
	atGroup                        // shared by a group
	atTargetCurve                  // the target's warp
	atLine                         // size of the linear path
	atBends                        // size of the pair nodes, or of the knots
	atSize                         // size of each bank of radial nodes
	atScale       = atSize + banks // input weight of each bank
	sharedHypers  = atScale + banks
)

// These adjust the shared numbers for one coordinate.
const (
	byRelevance = iota // every path
	byCurve
	byKnots
	byScale       // each bank
	perCoordinate = byScale + banks
)

const (
	// banks of radial nodes have their own input weights: a smooth one, and a rougher one for detail.
	banks = 4
	// heredity is the power of its inputs' relevances in the size of a pair node.
	heredity = 0.7
	// constantSize leaves the intercept all but free.
	constantSize = 3
	// leastVariance of the noise keeps the algebra well conditioned.
	leastVariance = 1e-7
	// roundOff is the share by which a diagonal is raised, so that a covariance stays positive definite.
	roundOff = 1e-12
	// hyperLimit bounds every hyperparameter.
	hyperLimit = 14
)

// hyperOf is the place in the list of one of a coordinate's hyperparameters.
func hyperOf(coordinate, what int) int { return sharedHypers + coordinate*perCoordinate + what }

func withinLimits(hyper []float64) bool {
	return !slices.ContainsFunc(hyper, func(v float64) bool { return !(math.Abs(v) <= hyperLimit) })
}
