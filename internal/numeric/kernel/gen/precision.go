package main

import (
	"fmt"
	"math"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type instruction func(...operand.Op)

// precision holds what differs between float64 and float32. Operands are in Go's order: destination last.
type precision struct {
	size     int     // bytes in a value
	mantissa int     // stored bits
	bias     int     // of the exponent
	degree   int     // of the Taylor series that reaches round-off on ±ln2/2
	order    int     // of the Padé approximant that does
	logTerms int     // of the series of atanh that does on ±0.172
	flatTanh float64 // beyond this, tanh rounds to 1

	add, sub, mul, div, min, max, sqrt, broadcast instruction
	shiftLeft, shiftRight                         instruction
	addProduct, subProduct, mulThenAdd            instruction // c += a·b; c −= a·b; c = c·b + a
	move, moveOne, addOne                         instruction
	maskedMove, addPairs                          func(a, b, c operand.Op)

	maskTable operand.Mem
	constants map[uint64]operand.Mem // by bits, which tell 0 from −0
}

func double(maskTable operand.Mem) *precision {
	return &precision{
		size: 8, mantissa: 52, bias: 1023, degree: 12, order: 5, logTerms: 10, flatTanh: 20,
		add: avo.VADDPD, sub: avo.VSUBPD, mul: avo.VMULPD, div: avo.VDIVPD, min: avo.VMINPD, max: avo.VMAXPD,
		sqrt: avo.VSQRTPD, broadcast: avo.VBROADCASTSD, shiftLeft: avo.VPSLLQ, shiftRight: avo.VPSRLQ,
		addProduct: avo.VFMADD231PD, subProduct: avo.VFNMADD231PD, mulThenAdd: avo.VFMADD213PD,
		moveOne: avo.VMOVSD, addOne: avo.VADDSD,
		move: avo.VMOVUPD, maskedMove: avo.VMASKMOVPD, addPairs: avo.VHADDPD,
		maskTable: maskTable, constants: map[uint64]operand.Mem{},
	}
}

func single(maskTable operand.Mem) *precision {
	return &precision{
		size: 4, mantissa: 23, bias: 127, degree: 7, order: 3, logTerms: 5, flatTanh: 10,
		add: avo.VADDPS, sub: avo.VSUBPS, mul: avo.VMULPS, div: avo.VDIVPS, min: avo.VMINPS, max: avo.VMAXPS,
		sqrt: avo.VSQRTPS, broadcast: avo.VBROADCASTSS, shiftLeft: avo.VPSLLD, shiftRight: avo.VPSRLD,
		addProduct: avo.VFMADD231PS, subProduct: avo.VFNMADD231PS, mulThenAdd: avo.VFMADD213PS,
		moveOne: avo.VMOVSS, addOne: avo.VADDSS,
		move: avo.VMOVUPS, maskedMove: avo.VMASKMOVPS, addPairs: avo.VHADDPS,
		maskTable: maskTable, constants: map[uint64]operand.Mem{},
	}
}

func (p *precision) lanes() int { return vectorBytes / p.size }

// constant returns a vector in memory with value in every lane.
func (p *precision) constant(value float64) operand.Mem {
	word := math.Float64bits(value)
	if p.size == 4 {
		word = uint64(math.Float32bits(float32(value))) * (1<<32 + 1)
	}
	if known, ok := p.constants[word]; ok {
		return known
	}
	name := fmt.Sprintf("const%d_%d", 8*p.size, len(p.constants))
	p.constants[word] = avo.GLOBL(name, avo.RODATA|avo.NOPTR)
	for offset := 0; offset < vectorBytes; offset += 8 {
		avo.DATA(offset, operand.U64(word))
	}
	return p.constants[word]
}

func (p *precision) loadConstant(value float64) reg.VecVirtual {
	return p.read(p.constant(value), nil)
}
