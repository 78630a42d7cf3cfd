package normal

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
)

// farCorner is the squared distance past which a corner of a box has no density to speak of.
const farCorner = 32

// rule is a Gauss-Legendre rule on [0, 1]. It serves while other values explain at most a share of one's variance.
type rule struct {
	explained      float64
	nodes, weights []float64
}

var rules = []rule{newRule(0.4, 2), newRule(0.75, 3), newRule(0.9, 4), newRule(0.97, 6), newRule(math.Inf(1), 10)}

func newRule(explained float64, count int) rule {
	r := rule{explained, make([]float64, count), make([]float64, count)}
	quad.Legendre{}.FixedLocations(r.nodes, r.weights, 0, 1)
	return r
}

func ruleFor(explained float64) *rule {
	i := 0
	for explained > rules[i].explained {
		i++
	}
	return &rules[i]
}

// ofTwo starts with the values independent, and adds what their correlation changes as it grows from zero.
func ofTwo(a, b side, correlation [][]float64) float64 {
	r := correlation[a.index][b.index]
	return a.chance*b.chance + ruleFor(r*r).gain(a, b, nil, correlation)
}

// ofThree does the same for the two correlations of one value. It takes the one that is least tied to the others.
func ofThree(a, b, c side, correlation [][]float64) float64 {
	tie := func(x, y side) float64 { return correlation[x.index][y.index] }
	if math.Abs(tie(a, c)) > math.Abs(tie(b, c)) {
		a, b = b, a
	}
	if math.Abs(tie(a, b)) > math.Abs(tie(b, c)) {
		a, c = c, a
	}
	ab, ac, bc := tie(a, b), tie(a, c), tie(b, c)
	rule := ruleFor((ab*ab + ac*ac - 2*ab*ac*bc) / (1 - bc*bc))
	return a.chance*ofTwo(b, c, correlation) + rule.gain(a, b, &c, correlation) + rule.gain(a, c, &b, correlation)
}

// gain is what a pair's correlation adds. The slope by it is the density at the pair's corners, times any third
// value's chance there. Integrating over its arcsine takes away the density's pole at 1.
func (q *rule) gain(a, b side, third *side, correlation [][]float64) (sum float64) {
	full := correlation[a.index][b.index]
	if full == 0 {
		return 0
	}
	angle := math.Asin(full)
	corners := [...]struct{ x, y, sign float64 }{
		{a.Lower, b.Lower, 1}, {a.Upper, b.Upper, 1}, {a.Lower, b.Upper, -1}, {a.Upper, b.Lower, -1},
	}
	for n, node := range q.nodes {
		r := math.Sin(angle * node)
		perRest := 1 / (1 - r*r)
		var byA, byB, perSD float64 // the third value's regression on the pair
		if third != nil {
			withA, withB := r/full*correlation[a.index][third.index], correlation[b.index][third.index]
			byA, byB = (withA-r*withB)*perRest, (withB-r*withA)*perRest
			perSD = 1 / math.Sqrt(max(1-byA*withA-byB*withB, 1e-12))
		}
		for _, c := range corners {
			distance := (c.x*c.x - 2*r*c.x*c.y + c.y*c.y) * perRest
			if !(distance < farCorner) { // not a number at an infinite end
				continue
			}
			density := densityCurve.at(distance)
			if third != nil {
				mean := byA*c.x + byB*c.y
				density *= belowCurve.at((third.Upper-mean)*perSD) - belowCurve.at((third.Lower-mean)*perSD)
			}
			sum += q.weights[n] * c.sign * density
		}
	}
	return sum * angle / (2 * math.Pi)
}
