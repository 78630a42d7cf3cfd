package elm

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// logged has twelve settings of ten welds, whose logged input scatters. The weld feels that share of the scatter.
func logged(felt float64) Data {
	random := rand.New(rand.NewPCG(1, 1))
	var x []float64
	data := Data{Inputs: 1, Read: func(row int, dst []float64) { dst[0] = x[row] }}
	for row := range 120 {
		setting := float64(row%12) / 11
		scatter := 0.05 * random.NormFloat64()
		x = append(x, setting+scatter)
		y := setting + felt*scatter + 0.02*random.NormFloat64()
		data.Points = append(data.Points, Point{Row: row, Y: []float64{y}, Group: row % 12})
	}
	return data
}

func TestASensorsScatterIsTakenOffItsSetting(t *testing.T) {
	steady := logged(0).steadied()
	require.Len(t, steady.Points, 12)
	input := make([]float64, 1)
	for _, point := range steady.Points {
		assert.Len(t, point.Y, 10)
		steady.read(point, input)
		assert.InDelta(t, float64(point.Group)/11, input[0], 0.05)
	}
	p, _, err := FitEnsemble(t.Context(), logged(0), Config{Hidden: 100})
	require.NoError(t, err)
	assert.Less(t, missOf(p, 1, func(x []float64, _ *rand.Rand) float64 { return x[0] }), 0.02)
}

func TestScatterThatTheWeldFeelsIsKept(t *testing.T) {
	kept := logged(1).steadied()
	assert.Len(t, kept.Points, 120)
	assert.Empty(t, kept.steady)
}
