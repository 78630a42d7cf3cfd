package kernel

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func TestVectorArithmeticMatchesGonum(t *testing.T) {
	checkBoth(t, arithmetic[float64], arithmetic[float32])
}

func arithmetic[T Float](t *rapid.T) {
	n := drawSize(t, "length") + vectorChunk*rapid.IntRange(0, 1).Draw(t, "chunks")
	x, y := drawMatrix[T](t, 1, n), drawMatrix[T](t, 1, n)
	a, b := dense(x.Matrix).RawRowView(0), dense(y.Matrix).RawRowView(0)
	tolerance := 64 * float64(n) * epsilon[T]()
	require.InDelta(t, floats.Dot(a, b), float64(Dot(x.Row(0), y.Row(0))), tolerance)
	require.InDelta(t, math.Pow(floats.Distance(a, b, 2), 2), float64(SquaredDistance(x.Row(0), y.Row(0))), 4*tolerance)

	floats.AddScaled(b, 0.75, a)
	floats.Mul(b, a)
	floats.Scale(-1.5, b)
	Axpy(y.Row(0), 0.75, x.Row(0))
	Mul(y.Row(0), x.Row(0), y.Row(0))
	Scale(x.Row(0), -1.5, y.Row(0))
	requireClose(t, mat.NewDense(1, n, b), x.Matrix, 8)
	x.requireIntact(t)
	y.requireIntact(t)
}

type function[T Float] struct {
	name      string
	vector    func([]T)
	reference func(float64) float64
}

func functions[T Float]() []function[T] {
	return []function[T]{
		{"sigmoid", Sigmoid[T], func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }},
		{"tanh", Tanh[T], math.Tanh},
	}
}

func TestFunctionsAreAccurateAtAnyScaleAndPosition(t *testing.T) {
	checkBoth(t, accuracy[float64](700), accuracy[float32](86))
}

func accuracy[T Float](largest float64) func(*rapid.T) {
	return func(t *rapid.T) {
		scale := rapid.SampledFrom([]float64{1, 4, 20, largest, 0.2, 1e-3, 1e-20}).Draw(t, "scale")
		for _, f := range functions[T]() {
			x := drawMatrix[T](t, 1, drawSize(t, "length"))
			values := x.Row(0)
			Scale(values, T(scale), values)
			inputs := slices.Clone(values)
			f.vector(values)
			x.requireIntact(t)
			for i, input := range inputs {
				want := f.reference(float64(input))
				size := math.Abs(want)
				if f.name == "sigmoid" {
					size = 0.5
				}
				require.InDelta(t, want, float64(values[i]), 5*epsilon[T]()*size, "%s(%g)", f.name, input)
				f.vector(inputs[i : i+1])
			}
			require.Equal(t, values, inputs, "%s, one value at a time", f.name)
		}
	}
}

func TestRowOperationsFollowTheirFormulas(t *testing.T) {
	checkBoth(t, rowOperations[float64], rowOperations[float32])
}

func rowOperations[T Float](t *rapid.T) {
	rows, cols := drawSize(t, "rows"), drawSize(t, "columns")
	dst := drawMatrix[T](t, rows, cols)
	x := drawMatrix[T](t, rows, cols)
	vectors := drawMatrix[T](t, 3, cols)
	const limit = 0.5
	Standardise(dst.Matrix, x.Matrix, vectors.Row(0), vectors.Row(1), limit)
	MulRows(dst.Matrix, dst.Matrix, vectors.Row(2))
	SigmoidRows(dst.Matrix)
	want := dense(x.Matrix)
	by := dense(vectors.Matrix)
	want.Apply(func(_, j int, v float64) float64 {
		return 1 / (1 + math.Exp(-min(max((v-by.At(0, j))*by.At(1, j), -limit), limit)*by.At(2, j)))
	}, want)
	requireClose(t, want, dst.Matrix, 4)
	dst.requireIntact(t)
}

func TestMaternFollowsItsFormula(t *testing.T) { checkBoth(t, matern[float64], matern[float32]) }

func matern[T Float](t *rapid.T) {
	n := drawSize(t, "length")
	dst := drawMatrix[T](t, 1, n)
	squared := drawMatrix[T](t, 1, n).Row(0)
	Mul(squared, squared, squared)
	Scale(squared, rapid.SampledFrom([]T{1, 0, 100, 1e30, T(math.Inf(1))}).Draw(t, "scale"), squared)
	want := dense(dst.Matrix)
	for j, q := range squared {
		if r := math.Sqrt(float64(q)); !math.IsInf(r, 1) {
			want.Set(0, j, want.At(0, j)+(1+0.5*r+0.25*r*r)*math.Exp(-r))
		}
	}
	AddMatern(dst.Row(0), squared, 1, 0.5, 0.25)
	requireClose(t, want, dst.Matrix, 8)
	dst.requireIntact(t)

	added := make([]T, n)
	AddMatern(added, squared, 1, 0.5, 0.25)
	Matern(squared, 1, 0.5, 0.25)
	require.Equal(t, added, squared)
}

func TestLog1pIsAccurate(t *testing.T) { checkBoth(t, log1p[float64], log1p[float32]) }

func log1p[T Float](t *rapid.T) {
	x := drawMatrix[T](t, 1, drawSize(t, "length"))
	values := x.Row(0)
	scale := rapid.SampledFrom([]float64{1, 1e-20, 1e-3, 10, 60}).Draw(t, "scale")
	for i, v := range values {
		values[i] = T(max(math.Expm1(scale*float64(v)), -0.999999))
	}
	inputs := slices.Clone(values)
	Log1p(values)
	x.requireIntact(t)
	for i, input := range inputs {
		want := math.Log1p(float64(input))
		require.InDelta(t, want, float64(values[i]), 5*epsilon[T]()*math.Abs(want), "log1p(%g)", input)
	}
}

func TestFunctionsSaturateAndKeepNaN(t *testing.T) {
	onEachPath(t, func(t *testing.T) {
		extremes[float64](t, 800, math.MaxFloat64)
		extremes[float32](t, 110, math.MaxFloat32)
	})
}

func extremes[T Float](t *testing.T, large, largest T) {
	inf := T(math.Inf(1))
	for _, f := range functions[T]() {
		for _, input := range []T{0, large, -large, 1e10, -1e10, largest, -largest, inf, -inf} {
			got := []T{input, T(math.NaN())}
			f.vector(got)
			assert.Equal(t, T(f.reference(float64(input))), got[0], "%s(%g)", f.name, input)
			assert.True(t, math.IsNaN(float64(got[1])), f.name)
		}
	}
}
