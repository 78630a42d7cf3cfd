package weld

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"thinwall/internal/store"
	"thinwall/internal/weld/record"
)

func TestIDsThatSpanPagesAreExportedCountedAndDeletedOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, p plant) {
		p.train("seam", trainingTable(30, 1))
		start := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
		welds := make([]someWeld, 2*walkPage+100)
		var times []time.Time
		for i := range welds {
			welds[i] = someWeld{current: 200, speed: 10}
			welds[i].ID = fmt.Sprint(i%3, "-", i/1500)
			welds[i].Time = start.Add(time.Duration(i) * time.Minute)
			welds[i].Tags = map[string]string{"lot": fmt.Sprint(i / 100)}
			times = append(times, welds[i].Time)
		}
		p.predict("seam", 0, welds...)
		exported := func() (times []time.Time) {
			require.NoError(t, p.AuditTrail(t.Context(), store.Filter{}, func(events []record.Event) error {
				for _, event := range events {
					times = append(times, event.Time)
				}
				return nil
			}))
			return times
		}
		assert.Equal(t, times, exported())

		const old = 2*walkPage + 10
		counted, err := p.CountBefore(t.Context(), times[old])
		require.NoError(t, err)
		assert.Equal(t, record.Deleted{Predictions: old}, counted)
		deleted, err := p.DeleteBefore(t.Context(), times[old])
		require.NoError(t, err)
		assert.Equal(t, counted, deleted)
		assert.Equal(t, times[old:], exported())
	})
}
