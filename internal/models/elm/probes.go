package elm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"thinwall/internal/numeric/kernel"
	"thinwall/internal/numeric/parallel"
)

// probes are invented rows of coordinates, with an ensemble's answers.
type probes struct {
	u              matrix
	means, spreads []float64
}

// probe invents rows such as users ask about: most near a training point, and some anywhere in the trained ranges.
func (e *Ensemble) probe(ctx context.Context, count int, random *rand.Rand) (probes, error) {
	u := newMatrix(count, e.Layout.coordinates())
	centres := e.centres()
	inputs := e.Layout.inputs()
	for i := range count {
		row := u.Row(i)[:inputs]
		copy(row, centres.Row(random.IntN(centres.Rows)))
		kind := i % probeKinds
		donor := centres.Row(random.IntN(centres.Rows))
		if kind == crossed {
			donor = neighbour(row, centres, random)
		}
		for j := range row {
			row[j] = moved(kind, row[j], donor[j], 1/float64(inputs), random)
		}
	}
	p := probes{u, make([]float64, count), make([]float64, count)}
	e.Layout.addSteps(u)
	arena := NewArena()
	defer arena.Release()
	for from := 0; from < count; from += blockRows {
		if err := parallel.Yield(ctx); err != nil {
			return p, err
		}
		to := min(from+blockRows, count)
		e.blend(arena, p.u.RowRange(from, to), p.means[from:to], p.spreads[from:to])
	}
	return p, nil
}

func (p probes) joined(more probes) probes {
	u := kernel.View(p.u.Rows+more.u.Rows, more.u.Cols, slices.Concat(p.u.Data, more.u.Data))
	return probes{u, slices.Concat(p.means, more.means), slices.Concat(p.spreads, more.spreads)}
}

const (
	nudged     = iota // half of the inputs move a little
	recombined        // about one input takes another point's value
	crossed           // half of them take a neighbour's, which keeps the row like one that a plant would run
	anywhere          // most inputs take any value
	probeKinds
)

// neighbour is the nearest of a few centres, other than the row's own.
func neighbour(row []float64, centres matrix, random *rand.Rand) []float64 {
	const tries = 16
	nearest := row
	least := math.Inf(1)
	for range tries {
		centre := centres.Row(random.IntN(centres.Rows))[:len(row)]
		if squared := kernel.SquaredDistance(row, centre); squared > 0 && squared < least {
			nearest = centre
			least = squared
		}
	}
	return nearest
}

func moved(kind int, own, donor, oneInput float64, random *rand.Rand) float64 {
	chance := random.Float64()
	switch {
	case kind == nudged && chance < 0.5:
		return min(max(own+0.05*random.NormFloat64(), -compactMargin), 1+compactMargin)
	case kind == recombined && chance < 1.5*oneInput:
		return donor
	case kind == crossed && chance < 0.5:
		return donor
	case kind == anywhere && chance < 0.7:
		return (1+2*compactMargin)*random.Float64() - compactMargin
	}
	return own
}
