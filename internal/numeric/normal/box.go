// Package normal gives the chance that correlated standard normal values all lie within their ranges.
package normal

import "math"

// Range bounds one value, in standard deviations. Either end may be infinite.
type Range struct{ Lower, Upper float64 }

// negligible is a chance of leaving a range that is too small for its correlations to matter.
const negligible = 1e-6

func below(z float64) float64 { return math.Erfc(-z/math.Sqrt2) / 2 }

// Chance is that of one value. It keeps its precision in both tails.
func (r Range) Chance() float64 {
	if r.Lower > 0 {
		return max(below(-r.Lower)-below(-r.Upper), 0)
	}
	return max(below(r.Upper)-below(r.Lower), 0)
}

// side is one value of a box.
type side struct {
	Range
	index  int // in the correlation matrix
	chance float64
}

// Box is the chance that each value lies in its range. The correlation matrix must be positive definite; with a
// single range it may be nil. The error is under 0.001 for up to three ranges that can be left, and 0.01 for more.
func Box(ranges []Range, correlation [][]float64) float64 {
	sides := make([]side, 0, 4)
	apart := 1.0
	for k, r := range ranges {
		if chance := r.Chance(); chance > 1-negligible || chance == 0 {
			apart *= chance
		} else {
			sides = append(sides, side{r, k, chance})
		}
	}
	if len(sides) == 0 || apart == 0 {
		return apart
	}
	var together float64
	switch len(sides) {
	case 1:
		together = sides[0].chance
	case 2:
		together = ofTwo(sides[0], sides[1], correlation)
	case 3:
		together = ofThree(sides[0], sides[1], sides[2], correlation)
	default:
		together = sample(sides, correlation)
	}
	failures, least := 0.0, 1.0
	for _, s := range sides {
		failures += 1 - s.chance
		least = min(least, s.chance)
	}
	// These bounds hold whatever the correlations are.
	return apart * min(max(together, 1-failures, 0), least)
}
