package weldmodel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/testkit/synthetic"
)

// Blocks of neighbours alone would hide this table's interaction of step and misalignment.
func TestALargeTableIsLearnedNearlyToItsNoise(t *testing.T) {
	m, err := weldmodel.Train(t.Context(), synthetic.Table(1200, 4), weldmodel.Options{Seed: 1})
	require.NoError(t, err)
	require.NotNil(t, m.Ensemble.Compact)
	fresh := synthetic.Table(4000, 999)
	widths := make([]float64, len(fresh.Y))
	m.Widths(fresh.X, widths)
	assert.Less(t, weldmodel.Measure(fresh.Y, widths).RMSE, 1.06*synthetic.Noise)
}
