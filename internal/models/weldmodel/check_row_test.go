package weldmodel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARowsStandingIsWhatCheckRowFinds(t *testing.T) {
	tied := func(spread float64) func(x []float64, random *rand.Rand) float64 {
		return func(x []float64, random *rand.Rand) float64 {
			x[1] = x[0] + spread*random.Float64()
			width := plane(x, random)
			if random.IntN(3) > 0 {
				x[3] = math.NaN()
			}
			return width
		}
	}
	m := train(t, invent(300, 4, 1, tied(0.1)), quick)
	require.True(t, m.Inputs[3].Optional)
	fresh := invent(600, 4, 2, tied(8))
	for i := range 200 {
		fresh.row(i)[2] = math.Nextafter(m.Inputs[2].Max, math.Inf(1)) // only round-off
	}
	fresh.row(200)[0] = math.NaN()
	usual := make([]bool, len(fresh.Y))
	m.Assess(fresh.X, NoInterval, make([]Prediction, len(usual)), usual)
	seen := map[Standing]bool{}
	for i, marked := range usual {
		for _, extrapolate := range []bool{false, true} {
			want := OutOfRange
			switch warnings, err := m.CheckRow(fresh.row(i), extrapolate); {
			case err != nil:
				want = Refused
			case len(warnings) == 0:
				want = Usual
			case warnings[0] == UnusualCombination:
				want = Far
			}
			if !marked {
				require.Equal(t, want, m.StandingOfUnusual(fresh.row(i), extrapolate), "row %d", i)
				seen[want] = true
			}
		}
	}
	assert.Len(t, seen, 4, "every standing")
}
