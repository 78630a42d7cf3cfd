package normal

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"thinwall/internal/numeric/kernel"
)

const samplePoints = 256

// sample draws each value within its range, given those before it, and averages the product of the chances of doing so.
// The points are the same at each call, so that the answer is too. It puts the least likely range first.
func sample(sides []side, correlation [][]float64) float64 {
	slices.SortFunc(sides, func(a, b side) int { return cmp.Compare(a.chance, b.chance) })
	n := len(sides)
	factor := kernel.NewMatrix[float64](n, n)
	for i, a := range sides {
		for j, b := range sides {
			factor.Row(i)[j] = correlation[a.index][b.index]
		}
	}
	kernel.Cholesky(factor)
	means := kernel.NewMatrix[float64](n, samplePoints) // of each value, given those drawn so far
	var products, drawn [samplePoints]float64
	for point := range products {
		products[point] = 1
	}
	for i, step := range latticeSteps(n) {
		perSD := 1 / factor.Row(i)[i]
		for point, mean := range means.Row(i) {
			from := belowCurve.at((sides[i].Lower - mean) * perSD)
			chance := belowCurve.at((sides[i].Upper-mean)*perSD) - from
			products[point] *= chance
			if i < n-1 {
				turns := (float64(point) + 0.5) * step
				drawn[point] = roughQuantile(from + (turns-math.Floor(turns))*chance)
			}
		}
		for later := i + 1; later < n; later++ {
			kernel.Axpy(means.Row(later), factor.Row(i)[later], drawn[:])
		}
	}
	return floats.Sum(products[:]) / samplePoints
}

// latticeSteps spaces the first value evenly, and the others by the square roots of primes, which never fall in step.
func latticeSteps(count int) []float64 {
	steps := append(make([]float64, 0, count), 1.0/samplePoints)
	for candidate := 2; len(steps) < count; candidate++ {
		prime := true
		for divisor := 2; divisor*divisor <= candidate; divisor++ {
			prime = prime && candidate%divisor != 0
		}
		if prime {
			steps = append(steps, math.Sqrt(float64(candidate)))
		}
	}
	return steps
}
