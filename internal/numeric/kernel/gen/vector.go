package main

import (
	"slices"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// unroll is how many vectors are in flight at once, to hide each instruction's latency.
const unroll = 4

// batch is the vectors in flight. Each step is emitted for all of them before the next.
type batch = []reg.VecVirtual

// sweep covers n values: unroll vectors at a time, then single ones, then a masked rest.
func (p *precision) sweep(unroll int, pointers []reg.Register, body func(count int, mask reg.Register)) {
	n := load("n")
	for _, count := range slices.Compact([]int{unroll, 1}) {
		countDown(n, count*p.lanes(), func() {
			body(count, nil)
			for _, pointer := range pointers {
				avo.ADDQ(operand.U32(count*vectorBytes), pointer)
			}
		})
	}
	guard(n, 0, avo.JE, func() { body(1, p.mask(n, 0)) })
}

func (p *precision) readBatch(pointer reg.Register, count int, mask reg.Register) batch {
	values := make(batch, count)
	for i := range values {
		values[i] = p.read(vectorAt(pointer, i), mask)
	}
	return values
}

// operands read the second and the third operand of an operation that has them.
type operands struct{ y, z func() batch }

// operation works in place on a batch of x.
type operation struct {
	name   string
	unroll int
	emit   func(x batch, more operands)
}

// operations is in the order of package kernel's elementwise constants.
func (p *precision) operations() []operation {
	return []operation{
		{"Axpy", unroll, func(x batch, more operands) {
			a := p.coefficient("a")
			for i, addend := range more.y() {
				p.mulThenAdd(addend, a, x[i])
			}
		}},
		{"Scale", unroll, func(x batch, _ operands) { update(p.mul, p.coefficient("a"), x) }},
		{"Mul", unroll, func(x batch, more operands) { combine(p.mul, more.y(), x) }},
		{"Sigmoid", unroll, func(x batch, _ operands) { p.sigmoid(x) }},
		{"Tanh", unroll, func(x batch, _ operands) { p.tanh(x) }},
		{"Log1p", unroll - 1, func(x batch, _ operands) { p.log1p(x) }},
		{"AddMatern", unroll - 1, p.addMatern}, // it needs a register more for each vector
		{"Matern", unroll - 1, func(x batch, _ operands) { combine(p.mul, p.maternFactors(x), x) }},
		{"Standardise", unroll - 1, func(x batch, more operands) {
			combine(p.sub, more.y(), x)
			combine(p.mul, more.z(), x)
			p.clampBetween(x, p.coefficient("a"), p.coefficient("b"))
		}},
	}
}

func (p *precision) apply() {
	p.function("apply", "func(op int, dst, x, y, z *%[1]s, dstRow, xRow, rows, n int, a, b, c %[1]s)",
		"sets n values in each row of dst to op of x's row, y and z, with coefficients a, b and c. Steps are in bytes.")
	dstRow, xRow := load("dst"), load("x")
	rows := load("rows")
	for code, op := range p.operations() {
		avo.Comment(op.name)
		when(argument("op"), code, func() {
			countDown(rows, 1, func() {
				dst, x := copyOf(dstRow), copyOf(xRow)
				y, z := load("y"), load("z")
				p.sweep(op.unroll, []reg.Register{dst, x, y, z}, func(count int, mask reg.Register) {
					values := p.readBatch(x, count, mask)
					op.emit(values, operands{
						y: func() batch { return p.readBatch(y, count, mask) },
						z: func() batch { return p.readBatch(z, count, mask) },
					})
					for i, value := range values {
						p.write(value, mask, vectorAt(dst, i))
					}
				})
				avo.ADDQ(argument("dstRow"), dstRow)
				avo.ADDQ(argument("xRow"), xRow)
			})
			finish()
		})
	}
	finish()
}

func copyOf(pointer reg.Register) reg.Register {
	duplicate := avo.GP64()
	avo.MOVQ(pointer, duplicate)
	return duplicate
}

// combine sets each x to x op its counterpart in by.
func combine(op instruction, by, x batch) {
	for i, v := range x {
		op(by[i], v, v)
	}
}

// coefficient puts a parameter in every lane.
func (p *precision) coefficient(param string) reg.VecVirtual {
	register := avo.YMM()
	p.broadcast(argument(param), register)
	return register
}

// update sets each x to x op by.
func update(op instruction, by operand.Op, x batch) {
	for _, v := range x {
		op(by, v, v)
	}
}

func (p *precision) reduce() {
	p.function("reduce", "func(op int, dst, x, y *%[1]s, xRow, yRow, rows, n int)",
		"adds to dst, for each row, Σ x·y over n values, or Σ (x − y)² if op is not 0. Steps are in bytes.")
	dst := load("dst")
	xRow, yRow := load("x"), load("y")
	rows := load("rows")
	emit := func(distance bool) {
		countDown(rows, 1, func() {
			x, y := copyOf(xRow), copyOf(yRow)
			sums := zeroed(unroll)
			p.sweep(unroll, []reg.Register{x, y}, func(count int, mask reg.Register) {
				for i, sum := range sums[:count] {
					p.accumulate(sum, p.read(vectorAt(x, i), mask), p.read(vectorAt(y, i), mask), distance)
				}
			})
			sum := p.total(sums)
			p.addOne(operand.Mem{Base: dst}, sum, sum)
			p.moveOne(sum, operand.Mem{Base: dst})
			avo.ADDQ(operand.U32(p.size), dst)
			avo.ADDQ(argument("xRow"), xRow)
			avo.ADDQ(argument("yRow"), yRow)
		})
		finish()
	}
	when(argument("op"), 0, func() { emit(false) })
	emit(true)
}

// total adds up every lane of every vector.
func (p *precision) total(sums batch) reg.Register {
	for ; len(sums) > 1; sums = sums[:len(sums)/2] {
		for i, upper := range sums[len(sums)/2:] {
			p.add(upper, sums[i], sums[i])
		}
	}
	sum := avo.XMM()
	avo.VEXTRACTF128(operand.U8(1), sums[0], sum)
	p.add(sums[0].AsX(), sum, sum)
	for lanes := p.lanes() / 2; lanes > 1; lanes /= 2 {
		p.addPairs(sum, sum, sum)
	}
	return sum
}
