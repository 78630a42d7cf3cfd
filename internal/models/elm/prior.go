package elm

import "math"

// prior is what is believed of the hyperparameters before any target is seen.
type prior struct{ centre, width []float64 }

// newPrior expects a mostly smooth response to a few of the inputs, and something like a power law.
func newPrior(layout *Layout, u matrix) prior {
	p := prior{make([]float64, layout.hyperparameters()), make([]float64, layout.hyperparameters())}
	set := func(at int, centre, width float64) {
		p.centre[at] = centre
		p.width[at] = width
	}
	share := 1 / math.Sqrt(float64(layout.inputs()))
	set(atNoise, math.Log(0.15), 1.3)
	set(atSetting, math.Log(0.1), 1.3)
	set(atGroup, math.Log(0.07), 1.3)
	set(atTargetCurve, 0, 1)
	set(atLine, math.Log(1.5*share), 1)
	set(atBends, math.Log(1.6*share*share), 1)
	if len(layout.Knots) > 0 {
		set(atBends, math.Log(0.1*share), 1)
	}
	set(atSize, math.Log(0.6), 1)
	set(atScale, math.Log(3*share), 0.7)
	if len(layout.Varieties) > 0 {
		set(layout.atVariety(), math.Log(0.5), 0.5)
	}
	for b := 1; b < banks; b++ {
		set(atSize+b, math.Log(0.15/float64(b)), 1)
		set(atScale+b, math.Log(5*share), 0.7)
		for j := range u.Cols {
			set(hyperOf(j, byScale+b), 0, 0.9)
		}
	}
	for j := range u.Cols {
		set(hyperOf(j, byRelevance), 0, 0.8)
		set(hyperOf(j, byCurve), expectedCurve(layout, u, j), 0.7)
		set(hyperOf(j, byKnots), 0, 0.8)
		set(hyperOf(j, byScale), 0, 0.3)
	}
	return p
}

// expectedCurve is half way to a logarithm, or more if that evens out the coordinate's levels.
// It never passes the logarithm: a few levels that crowd together would ask for a cliff.
func expectedCurve(layout *Layout, u matrix, j int) float64 {
	const steepest, usual = 5, 3
	scaler := layout.Scaler
	if j >= layout.inputs() || scaler.Origin[j] < 0 || scaler.Factor[j] == 0 {
		return 0
	}
	levels := distinctValues(u, j)
	median := max((levels[len(levels)/2]+levels[(len(levels)-1)/2])/2, 0.005)
	// The median of a small sample strays from the middle by chance.
	skew := max(math.Log((1-median)/median)-4/math.Sqrt(float64(u.Rows)), 0)
	if scaler.Origin[j] == 0 {
		return min(1.4*skew, steepest)
	}
	logarithm := math.Log1p(1 / (scaler.Factor[j] * scaler.Origin[j]))
	return min(max(1.4*skew, min(logarithm, usual)/2), logarithm, steepest)
}

// cost is the negative log density of Student's t with five degrees of freedom,
// whose tails let the data overrule the prior. It adds to gradient.
func (p prior) cost(hyper, gradient []float64) float64 {
	const freedom = 5.0
	var sum float64
	for i, v := range hyper {
		z := (v - p.centre[i]) / p.width[i]
		sum += (freedom + 1) / 2 * math.Log(1+z*z/freedom)
		gradient[i] += (freedom + 1) * z / (freedom + z*z) / p.width[i]
	}
	// On a smooth table with little noise, nodes would grow ever wider and larger. That
	// changes the answers little, but they become small differences of large numbers.
	const largestSize, stiffness = 100, 50
	for at := atSize; at < atSize+banks; at++ {
		excess := max(hyper[at]-math.Log(largestSize), 0)
		sum += stiffness * excess * excess
		gradient[at] += 2 * stiffness * excess
	}
	return sum
}
