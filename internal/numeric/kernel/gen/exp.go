package main

import (
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// ln 2 in two parts. The first has so few bits that its multiples are exact in either precision.
const (
	ln2High = 355.0 / 512
	ln2Low  = math.Ln2 - ln2High
)

// farSquared matches its namesake in package kernel.
const farSquared = 1e6

// expOfMinus takes values that are not negative.
func (p *precision) expOfMinus(x batch) {
	// At this bound the power of two has the exponent field of 0.
	farthest := p.loadConstant(float64(p.bias) * math.Ln2)
	for _, v := range x {
		p.min(v, farthest, v)
		avo.VXORPS(p.constant(math.Copysign(0, -1)), v, v)
	}
	powers, series := p.split(x)
	for i, r := range x {
		p.mulThenAdd(p.constant(1), series[i], r)
		p.mul(powers[i], r, r)
	}
}

// maternFactors sets x to e⁻ʳ, with r = √x, and returns a + b·r + c·r².
func (p *precision) maternFactors(x batch) (polynomials batch) {
	// The decay is zero long before this, and an infinite polynomial would turn that zero into NaN.
	p.clamp(x, 0, farSquared)
	for _, v := range x {
		polynomial := p.coefficient("a")
		p.addProduct(p.coefficient("c"), v, polynomial)
		p.sqrt(v, v)
		p.addProduct(p.coefficient("b"), v, polynomial)
		polynomials = append(polynomials, polynomial)
	}
	p.expOfMinus(x)
	return polynomials
}

func (p *precision) addMatern(x batch, more operands) {
	polynomials := p.maternFactors(x)
	for i, addend := range more.y() {
		p.mulThenAdd(addend, polynomials[i], x[i])
	}
}

// sigmoid needs a division anyway, and so takes e⁻ʳ as the Padé approximant
// (even − odd)/(even + odd), which has half the terms of the series.
func (p *precision) sigmoid(x batch) {
	p.clamp(x, -float64(p.bias+1)*math.Ln2, float64(p.bias)*math.Ln2)
	powers := p.reduceRange(x, -1, math.Ln2) // its error shows only in results that are nearly zero
	squares := make(batch, len(x))
	for i, r := range x {
		squares[i] = avo.YMM()
		p.mul(r, r, squares[i])
	}
	combine(p.mul, p.padeHalf(squares, 1), x)
	evens := p.padeHalf(squares, 0)
	for i, even := range evens {
		below := avo.YMM()
		p.sub(x[i], even, below)
		p.add(x[i], even, even)
		p.mulThenAdd(even, below, powers[i])
	}
	for i, above := range evens {
		p.div(powers[i], above, x[i])
	}
}

// padeHalf sums the terms of the approximant's numerator with even powers of r or, divided by r, those with odd ones.
func (p *precision) padeHalf(squares batch, parity int) (sums batch) {
	coefficient := func(k int) float64 {
		n := p.order
		numerator := inverseFactorial(2*n) * inverseFactorial(k) * inverseFactorial(n-k)
		return numerator / (inverseFactorial(2*n-k) * inverseFactorial(n))
	}
	k := p.order - (p.order+parity)%2
	for range squares {
		sums = append(sums, p.loadConstant(coefficient(k)))
	}
	for k -= 2; k >= 0; k -= 2 {
		for i, sum := range sums {
			p.mulThenAdd(p.constant(coefficient(k)), squares[i], sum)
		}
	}
	return sums
}

// tanh is m/(m + 2) with m = e²ˣ − 1, formed so that nothing cancels near zero.
func (p *precision) tanh(x batch) {
	p.clamp(x, -p.flatTanh, p.flatTanh)
	for _, v := range x {
		p.add(v, v, v)
	}
	powers, series := p.split(x)
	for i, m := range x {
		p.mul(series[i], m, m)
		spare := series[i]
		p.sub(p.constant(1), powers[i], spare)
		p.mulThenAdd(spare, powers[i], m)
		p.add(p.constant(2), m, spare)
		p.div(spare, m, m)
	}
}

// clamp keeps NaN, because minimum and maximum return their first operand when either is NaN.
func (p *precision) clamp(x batch, lowest, highest float64) {
	p.clampBetween(x, p.loadConstant(lowest), p.loadConstant(highest))
}

func (p *precision) clampBetween(x batch, lower, upper operand.Op) {
	for _, v := range x {
		p.max(v, lower, v)
		p.min(v, upper, v)
	}
}

// reduceRange writes x as n·ln2 + r, with n whole and |r| ≤ ln2/2.
// It leaves r in x, and returns 2ⁿ, or 2⁻ⁿ if sign is −1.
func (p *precision) reduceRange(x batch, sign float64, partsOfLn2 ...float64) (powers batch) {
	// Adding this rounds to a whole number, and leaves its biased exponent in the low bits.
	rounder := p.constant(math.Ldexp(1.5, p.mantissa) + float64(p.bias))
	wholes := make(batch, len(x))
	for _, v := range x {
		powers = append(powers, p.read(rounder, nil))
		p.addProduct(p.constant(sign*math.Log2E), v, powers[len(powers)-1])
	}
	for i, power := range powers {
		wholes[i] = avo.YMM()
		p.sub(rounder, power, wholes[i])
	}
	for _, part := range partsOfLn2 {
		for i, v := range x {
			p.subProduct(p.constant(sign*part), wholes[i], v)
		}
	}
	update(p.shiftLeft, operand.U8(p.mantissa), powers)
	return powers
}

// split is reduceRange that also returns (eʳ − 1)/r.
func (p *precision) split(x batch) (powers, series batch) {
	powers = p.reduceRange(x, 1, ln2High, ln2Low)
	for range x {
		series = append(series, p.loadConstant(inverseFactorial(p.degree)))
	}
	for k := p.degree - 1; k > 0; k-- {
		coefficient := p.loadConstant(inverseFactorial(k))
		for i, r := range x {
			p.mulThenAdd(coefficient, r, series[i])
		}
	}
	return powers, series
}

func inverseFactorial(k int) float64 {
	factorial := 1
	for ; k > 1; k-- {
		factorial *= k
	}
	return 1 / float64(factorial)
}
