package normal

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
)

// sharedError makes values that have one error in common. Given that error they are independent,
// so a plain sum over it gives the true chance.
func sharedError(loadings []float64, ranges []Range) (correlation [][]float64, chance float64) {
	for i, a := range loadings {
		correlation = append(correlation, nil)
		for _, b := range loadings {
			correlation[i] = append(correlation[i], a*b)
		}
		correlation[i][i] = 1
	}
	const step = 0.01
	for z := -7.0; z < 7; z += step {
		product := step * math.Exp(-z*z/2) / math.Sqrt(2*math.Pi)
		for i, a := range loadings {
			sd := math.Sqrt(1 - a*a)
			product *= Range{(ranges[i].Lower - a*z) / sd, (ranges[i].Upper - a*z) / sd}.Chance()
		}
		chance += product
	}
	return correlation, chance
}

func drawBox(random *rand.Rand, size int) (loadings []float64, ranges []Range) {
	for range size {
		loadings = append(loadings, 0.9995*math.Sin(2*math.Pi*random.Float64()))
		centre, half := random.NormFloat64(), 0.5+4*random.Float64()
		r := Range{centre - half, centre + half}
		if random.IntN(4) == 0 {
			r.Upper = math.Inf(1)
		}
		ranges = append(ranges, r)
	}
	return loadings, ranges
}

func TestBoxKeepsToItsStatedError(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []int{1, 2, 3, 4, 8} {
		tolerance := 0.001
		if size > 3 {
			tolerance = 0.01
		}
		for range 150 {
			loadings, ranges := drawBox(random, size)
			correlation, want := sharedError(loadings, ranges)
			assert.InDelta(t, want, Box(ranges, correlation), tolerance, "%v %v", loadings, ranges)
		}
	}
}

func TestBoxOfRangesThatAreEmptyOrEndless(t *testing.T) {
	endless, correlation := Range{math.Inf(-1), math.Inf(1)}, [][]float64{{1, 0.5}, {0.5, 1}}
	assert.InDelta(t, 1, Box([]Range{endless, endless}, correlation), 0)
	assert.Zero(t, Box([]Range{{1, 1}, {-1, 1}}, correlation))
	assert.InDelta(t, 1.0/3, Box([]Range{{0, math.Inf(1)}, {0, math.Inf(1)}}, correlation), 1e-9)
}

func BenchmarkBox(b *testing.B) {
	for size := 1; size <= 5; size++ {
		loadings, ranges := drawBox(rand.New(rand.NewPCG(1, 2)), size)
		for k := range ranges {
			ranges[k] = Range{-2, 1.5}
		}
		correlation, _ := sharedError(loadings, ranges)
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			for b.Loop() {
				Box(ranges, correlation)
			}
		})
	}
}

// Where a box is left seldom, it is the chance of leaving it that must be right.
func TestBoxKeepsTheChanceOfRareFailures(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for size := 2; size <= 3; size++ {
		for range 150 {
			loadings, ranges := drawBox(random, size)
			for k := range ranges {
				ranges[k] = Range{-3 - random.Float64(), 3 + random.Float64()}
			}
			correlation, want := sharedError(loadings, ranges)
			assert.InEpsilon(t, 1-want, 1-Box(ranges, correlation), 0.01, "%v %v", loadings, ranges)
		}
	}
}
