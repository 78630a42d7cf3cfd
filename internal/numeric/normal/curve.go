package normal

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

const curveSteps = 1024

// curve stands in for a costly function where it is called hundreds of times for one answer.
// It joins the function's values at even steps by straight lines.
type curve struct {
	from, stepsPerUnit float64
	values             [curveSteps + 1]float64
}

func newCurve(f func(float64) float64, from, to float64) *curve {
	c := &curve{from: from, stepsPerUnit: curveSteps / (to - from)}
	for i := range c.values {
		c.values[i] = f(from + float64(i)/c.stepsPerUnit)
	}
	return c
}

// at keeps to the nearer end outside the curve's span.
func (c *curve) at(x float64) float64 {
	place := (x - c.from) * c.stepsPerUnit
	if place >= curveSteps {
		return c.values[curveSteps]
	}
	if !(place > 0) {
		return c.values[0]
	}
	i := int(place)
	return c.values[i] + (place-float64(i))*(c.values[i+1]-c.values[i])
}

// steepShare is the share of each tail in which the quantile bends too much for a curve.
const steepShare = 1.0 / 128

var (
	belowCurve    = newCurve(below, -7, 7)                                     // within 6e-6
	quantileCurve = newCurve(mathext.NormalQuantile, steepShare, 1-steepShare) // within 7e-4
	// densityCurve goes by the squared distance from the centre, where it is 1.
	densityCurve = newCurve(func(squared float64) float64 { return math.Exp(-squared / 2) }, 0, farCorner)
)

func roughQuantile(share float64) float64 {
	if share < steepShare || share > 1-steepShare {
		return mathext.NormalQuantile(min(max(share, 1e-300), 1-1e-16))
	}
	return quantileCurve.at(share)
}
