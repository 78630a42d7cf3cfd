package main

import (
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// log1p takes the power of two P = 2ⁿ that is nearest to 1 + x. Then the result is n·ln2 + 2·atanh(s),
// with s = (x + 1 − P)/(x + 1 + P), which is small enough for a short series.
func (p *precision) log1p(x batch) {
	exponents := make(batch, len(x))
	squares := make(batch, len(x))
	for i, v := range x {
		power := avo.YMM()
		p.add(p.constant(1), v, power)
		p.mul(p.constant(math.Sqrt2), power, power)
		avo.VANDPS(p.constant(math.Inf(1)), power, power) // only the exponent's bits
		above := p.loadConstant(1)
		p.sub(power, above, above)
		p.add(v, above, above)
		p.add(p.constant(1), v, v)
		p.add(power, v, v)
		p.div(v, above, v)
		squares[i] = above
		p.mul(v, v, squares[i])
		exponents[i] = power
	}
	// In the low bits of this number, a biased exponent counts as a whole number.
	holder := math.Ldexp(1, p.mantissa)
	for _, n := range exponents {
		p.shiftRight(operand.U8(p.mantissa), n, n)
		avo.VORPS(p.constant(holder), n, n)
		p.sub(p.constant(holder+float64(p.bias)), n, n)
	}
	coefficient := func(term int) float64 { return 2 / float64(2*term+1) }
	var series batch
	for range x {
		series = append(series, p.loadConstant(coefficient(p.logTerms-1)))
	}
	for term := p.logTerms - 2; term >= 0; term-- {
		for i, sum := range series {
			p.mulThenAdd(p.constant(coefficient(term)), squares[i], sum)
		}
	}
	combine(p.mul, series, x)
	for i, n := range exponents {
		p.addProduct(p.constant(math.Ln2), n, x[i])
	}
}
