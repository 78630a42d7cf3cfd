package elm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sample draws points evenly from the unit cube, each in a group of its own.
func sample(points, inputs int, seed uint64, target func(x []float64, random *rand.Rand) float64) (Data, matrix) {
	random := rand.New(rand.NewPCG(seed, 9))
	x := newMatrix(points, inputs)
	data := Data{Inputs: inputs, Read: func(row int, dst []float64) { copy(dst, x.Row(row)) }}
	for i := range points {
		for j := range inputs {
			x.Row(i)[j] = random.Float64()
		}
		data.Points = append(data.Points, Point{Row: i, Y: []float64{target(x.Row(i), random)}, Group: i})
	}
	return data, x
}

func bumpy(x []float64, random *rand.Rand) float64 {
	return math.Exp(math.Sin(4*x[0])+x[1]*x[2]) + 0.05*random.NormFloat64()
}

func TestEvidenceGradientMatchesDifferences(t *testing.T) {
	data, _ := sample(60, 3, 1, bumpy)
	for i := range data.Points {
		point := &data.Points[i]
		point.Group = i / 3
		if i%4 == 0 {
			point.Y = append(point.Y, point.Y[0]+0.1)
		}
	}
	data.Varieties = []Variety{{Input: 2, Value: 0.5, Width: 0.3}}
	layout := newLayout(data)
	layout.addKnots(layout.read(data, data.Points))
	tuner := newTuner(t.Context(), data, layout, Config{})
	tuner.setSteps([]Node{{Input: 1, At: 0.5, Steepness: 20}})
	tuner.blocks = []*block{tuner.newBlock(tuner.first(60)[:35]), tuner.newBlock(tuner.first(60)[35:])}
	random := rand.New(rand.NewPCG(1, 1))
	hyper := make([]float64, len(tuner.prior.centre))
	for i := range hyper {
		hyper[i] = tuner.prior.centre[i] + 0.5*random.NormFloat64()
	}
	require.NotEmpty(t, tuner.layout.pairs)
	f := tuner.objective(candidate{hyper: hyper, banks: banks})
	for i, slope := range f.At(hyper).Gradient {
		above, below := slices.Clone(hyper), slices.Clone(hyper)
		above[i] += 1e-5
		below[i] -= 1e-5
		difference := (f.At(above).Value - f.At(below).Value) / 2e-5
		assert.InDelta(t, difference, slope, 1e-4, "hyperparameter %d", i)
	}
}
