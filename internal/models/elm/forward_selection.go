package elm

import (
	"context"
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
	"thinwall/internal/numeric/parallel"
)

// columnRidge is the share by which each column's sum of squares is raised. It keeps
// the weights small enough for single precision.
const columnRidge = 1e-10

func ridged(squares float64) float64 { return squares*(1+columnRidge) + 1e-100 }

// upperAt reads a symmetric matrix from its upper triangle.
func upperAt(m matrix, i, j int) float64 { return m.Row(min(i, j))[max(i, j)] }

// chooseColumns is forward selection for least squares, as a Cholesky factorisation that pivots on the
// column which explains most. The last column of gram is the target's. It takes the first columns in any
// case, and goes on until it has the least number and leaves at most allowed of the target's sum of squares,
// or has the most. The columns come in ascending order.
func chooseColumns(ctx context.Context, gram matrix, first, least, most int, allowed float64) (chosen []int) {
	target := gram.Rows - 1
	// Of each column, these hold what the chosen ones leave: its sum of squares, and its product with the target.
	squares := make([]float64, gram.Rows)
	products := make([]float64, gram.Rows)
	for j := range squares {
		squares[j] = ridged(gram.Row(j)[j])
		products[j] = gram.Row(j)[target]
	}
	var factor []float64
	for len(chosen) < min(target, most) && parallel.Yield(ctx) == nil {
		if len(chosen) >= least && products[target] <= allowed {
			break
		}
		pivot := len(chosen)
		if pivot >= first {
			pivot = mostExplaining(squares[:target], products)
		}
		done := kernel.View(len(chosen), gram.Cols, factor)
		row := make([]float64, gram.Cols)
		above := make([]float64, len(chosen))
		for j := range row {
			row[j] = upperAt(gram, pivot, j)
		}
		for k := range above {
			above[k] = -done.Row(k)[pivot]
		}
		kernel.AddCrossVec(row, done, above)
		kernel.Scale(row, 1/math.Sqrt(squares[pivot]), row)
		kernel.Axpy(products, -row[target], row)
		for j, v := range row {
			squares[j] -= v * v
		}
		squares[pivot] = math.Inf(1)
		factor = append(factor, row...)
		chosen = append(chosen, pivot)
	}
	slices.Sort(chosen)
	return chosen
}

// mostExplaining passes over the columns whose squares are infinite.
func mostExplaining(squares, products []float64) (best int) {
	bestGain := -1.0
	for j, square := range squares {
		if gain := products[j] * products[j] / square; gain > bestGain && !math.IsInf(square, 1) {
			best = j
			bestGain = gain
		}
	}
	return best
}

// solveColumns gives the least-squares weights of some columns, which are in ascending order.
func solveColumns(gram matrix, columns []int) ([]float64, error) {
	normal := newMatrix(len(columns), len(columns))
	weights := make([]float64, len(columns))
	for k, i := range columns {
		for l, j := range columns[k:] {
			normal.Row(k)[k+l] = gram.Row(i)[j]
		}
		normal.Row(k)[k] = ridged(normal.Row(k)[k])
		weights[k] = gram.Row(i)[gram.Cols-1]
	}
	if !kernel.Cholesky(normal) {
		return nil, errSingular
	}
	kernel.Solve(normal, weights)
	return weights, nil
}

// counting lists 0 to n − 1.
func counting(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
