package synthetic

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// design lists distinct settings, with each factor coded from −1 to 1.
type design [][]float64

// newDesign draws one of the plans that engineers use, with 10 to 40 settings.
func newDesign(random *rand.Rand) design {
	switch random.IntN(8) {
	case 0:
		return twoLevel(4, 4+random.IntN(3))
	case 1:
		return centralComposite(3 + random.IntN(2))
	case 2:
		return boxBehnken(3 + random.IntN(2))
	case 3:
		return orthogonalArray(5, 2, 2+random.IntN(4))
	case 4:
		return orthogonalArray(3, 3, 3+random.IntN(3))
	case 5:
		return oneAtATime(3 + random.IntN(2))
	default:
		return haphazard(11+random.IntN(28), 2+random.IntN(4), random)
	}
}

// twoLevel has 2^basic runs and a centre. Factors past the basic ones follow their three-way interactions.
func twoLevel(basic, factors int) design {
	columns := []uint{0b0001, 0b0010, 0b0100, 0b1000, 0b0111, 0b1110}[:factors]
	d := design{make([]float64, factors)}
	for run := range uint(1) << basic {
		var setting []float64
		for _, column := range columns {
			setting = append(setting, float64(2*(bits.OnesCount(run&column)%2)-1))
		}
		d = append(d, setting)
	}
	return d
}

func centralComposite(factors int) design {
	d := twoLevel(factors, factors)
	for _, corner := range d {
		for j := range corner {
			corner[j] /= math.Pow(2, float64(factors)/4)
		}
	}
	return append(d, alongAxes(factors, -1, 1)...)
}

func oneAtATime(factors int) design {
	return append(alongAxes(factors, -1, -0.5, 0.5, 1), make([]float64, factors))
}

func alongAxes(factors int, levels ...float64) (d design) {
	for j := range factors {
		for _, level := range levels {
			setting := make([]float64, factors)
			setting[j] = level
			d = append(d, setting)
		}
	}
	return d
}

func boxBehnken(factors int) design {
	d := design{make([]float64, factors)}
	for j := range factors {
		for k := range j {
			for _, corner := range twoLevel(2, 2)[1:] {
				setting := make([]float64, factors)
				setting[j], setting[k] = corner[0], corner[1]
				d = append(d, setting)
			}
		}
	}
	return d
}

// orthogonalArray is Taguchi's L25 for five levels and two basic factors, and L27 for three and three.
func orthogonalArray(levels, basic, factors int) (d design) {
	for run := range int(math.Pow(float64(levels), float64(basic))) {
		digits := []int{run % levels, run / levels % levels, run / levels / levels}[:basic]
		for step := 1; len(digits) < factors; step++ {
			digits = append(digits, (digits[0]*step+digits[1]+run/levels/levels)%levels)
		}
		var setting []float64
		for _, digit := range digits {
			setting = append(setting, 2*float64(digit)/float64(levels-1)-1)
		}
		d = append(d, setting)
	}
	return d
}

// haphazard settings are round numbers that nobody planned.
func haphazard(settings, factors int, random *rand.Rand) (d design) {
	const steps = 8
	for len(d) < settings {
		setting := make([]float64, factors)
		for j := range setting {
			setting[j] = 2*float64(random.IntN(steps+1))/steps - 1
		}
		if !slices.ContainsFunc(d, func(other []float64) bool { return slices.Equal(other, setting) }) {
			d = append(d, setting)
		}
	}
	return d
}
