package weld

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
	"thinwall/internal/weld/record"
)

func TestPredictionsAndMeasurementsEachHaveTheirOwnRoom(t *testing.T) {
	const rows = record.MaxRows/2 + 1
	p := newPlant(t, "")
	p.promote(p.train("line", trainingTable(40, 1)))
	attempts := make([]someWeld, rows)
	for i := range attempts {
		at := store.Context{Time: epoch.Add(time.Duration(i) * time.Hour)}
		attempts[i] = someWeld{Label{ID: "reused", Context: at}, 250, 10}
	}
	p.predict("line", 0, attempts...)
	measurements := slices.Repeat([]Measurement{widthOf("reused", 15.5)}, rows)
	for i := range measurements {
		measurements[i].For.Number = i + 1
	}
	p.measure("line", measurements...)

	_, err := p.Measure(t.Context(), "line", measurements, Sender{})
	var refusal *fault.Error
	require.ErrorAs(t, err, &refusal)
	assert.Equal(t, codes.WeldIDOverused, refusal.Code)
}
