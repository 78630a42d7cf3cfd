package record

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/store"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func someHour(random *rand.Rand) time.Time {
	return time.Date(2026, 3, 1, 6*random.IntN(6), 0, 0, 0, time.UTC)
}

func someCall(random *rand.Rand) []store.Prediction {
	target := store.Prediction{
		WeldID:    "A",
		Attempt:   store.Attempt{Model: pick(random, "one", "one", "two")},
		Version:   1 + random.IntN(3),
		Context:   store.Context{Time: someHour(random), Station: pick(random, "", "", "R1", "R2")},
		TimeGiven: random.IntN(3) > 0,
		Result:    pick(random, "width", "width", "bead"),
		Inputs:    weldmodel.Values{{Name: "current", Number: pick(random, 200.0, 210.0)}},
		Answer:    &store.Answer{Width: 10},
		Unit:      pick(random, "mm", "mm", "in"),
	}
	depth := target
	depth.Outcome, depth.Result, depth.Inputs = "depth", "depth", nil
	return []store.Prediction{target, depth}[:1+random.IntN(2)]
}

func someMeasurement(random *rand.Rand) store.Measurement {
	m := store.Measurement{WeldID: "A", Value: pick(random, 9.0, 10.0, 11.0), Unit: pick(random, "", "", "mm")}
	m.MeasuredAt = pick(random, time.Time{}, someHour(random))
	m.ReceivedAt = someHour(random)
	m.Result = pick(random, "width", "width", "depth", "bead")
	m.ByName = m.Result != "width"
	m.For.Model = pick(random, "", "", "one")
	m.For.Number = pick(random, 0, 0, 0, 2)
	m.For.Station = pick(random, "", "", "R1")
	return m
}

func notDeleted(model string, version int) bool { return model != "two" || version > 1 }

func TestABatchDoesWhatItsRowsDoOneByOne(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		together, singly := store.Books{"A": {WeldID: "A"}}, store.Books{"A": {WeldID: "A"}}
		batch := Open(together, notDeleted)
		for range 40 {
			single := Open(singly, notDeleted)
			if random.IntN(2) == 0 {
				call := someCall(random)
				batch.Predict(call)
				single.Predict(call)
			} else {
				m := someMeasurement(random)
				require.Equal(t, single.Check(&m), batch.Check(&m), "seed %d", seed)
				wantedEffect, wantedMatch := single.Measure(m)
				effect, matched := batch.Measure(m)
				require.Equal(t, wantedEffect, effect, "seed %d", seed)
				require.Equal(t, wantedMatch, matched, "seed %d", seed)
			}
			single.Close()
		}
		batch.Close()
		require.Equal(t, singly, together, "seed %d", seed)
	}
}

func TestOnlyALaterArrivalThatIsNotOutdatedReplacesAMeasurement(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 500 {
		var all []*store.Measurement
		for range 8 {
			m := someMeasurement(random)
			m.ByName = random.IntN(2) == 0
			all = append(all, &m)
		}
		outdated := func(m *store.Measurement) bool {
			return slices.ContainsFunc(all[:slices.Index(all, m)], func(earlier *store.Measurement) bool {
				return sameOutcome(m, earlier) && !m.MeasuredAt.IsZero() && earlier.MeasuredAt.After(m.MeasuredAt)
			})
		}
		markSuperseded(all)
		for i, m := range all {
			replaced := slices.ContainsFunc(all[i+1:], func(later *store.Measurement) bool {
				return sameOutcome(m, later) && !outdated(later)
			})
			require.Equal(t, outdated(m) || replaced, m.Superseded)
		}
	}
}
