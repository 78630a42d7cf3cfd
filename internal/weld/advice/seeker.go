package advice

import (
	"cmp"
	"context"
	"math"
	"slices"

	"thinwall/internal/numeric/number"
)

const (
	seekStarts = 3
	seekSteps  = 12
)

// setting is a row with its predicted width.
type setting struct {
	row   []float64
	width float64
}

func byWidth(a, b setting) int { return cmp.Compare(a.width, b.width) }

// seeker searches a space for a width, along the slopes of the continuous settings.
type seeker struct {
	*space
	ctx     context.Context
	process *Process
	free    []*axis // the continuous ones
	others  []int   // the outcomes with limits, besides the target
	wanted  float64
}

func newSeeker(ctx context.Context, p *Process, s *space) *seeker {
	return &seeker{
		space:   s,
		ctx:     ctx,
		process: p,
		free:    slices.DeleteFunc(slices.Clone(s.axes), func(a *axis) bool { return a.values != nil }),
		others:  slices.DeleteFunc(p.limited(), func(outcome int) bool { return outcome == 0 }),
	}
}

func (k *seeker) hasFewValues() bool { return len(k.free) < len(k.axes) }

func (k *seeker) span(a *axis) float64 {
	return k.model.Inputs[a.input].Max - k.model.Inputs[a.input].Min
}

func (k *seeker) at(row []float64) setting { return setting{row, k.process.widths(row)[0]} }

func (k *seeker) atEach(rows [][]float64) []setting {
	settings := make([]setting, len(rows))
	for i, width := range k.process.widths(slices.Concat(rows...)) {
		settings[i] = setting{rows[i], width}
	}
	return settings
}

func (k *seeker) miss(p setting) float64 { return p.width - k.wanted }

func (k *seeker) reaches(p setting) bool { return math.Abs(k.miss(p)) <= 1e-4*k.model.Target.SD }

func (k *seeker) cost(p setting) float64 {
	if len(k.others) == 0 {
		return k.fromHome(p.row)
	}
	return k.riskCosts(k.process, k.others)([][]float64{p.row})[0]
}

// cheapestFirst costs each setting once, since that may take a prediction.
func (k *seeker) cheapestFirst(pool []setting) []setting {
	costs := make([]float64, len(pool))
	for i, p := range pool {
		costs[i] = k.cost(p)
	}
	sorted := make([]setting, len(pool))
	for place, i := range ascending(costs) {
		sorted[place] = pool[i]
	}
	return sorted
}

func (k *seeker) byMiss(a, b setting) int {
	return cmp.Compare(math.Abs(k.miss(a)), math.Abs(k.miss(b)))
}

// seek returns the cheapest setting found that gives the width, or else the one that misses least.
func (k *seeker) seek(width float64, pool []setting) setting {
	k.wanted = width
	pool = k.cheapestFirst(pool)
	starts := slices.Clone(pool[:min(seekStarts, len(pool))])
	if k.hasFewValues() || len(k.others) > 0 {
		starts = slices.Concat(starts, k.evolved(pool), k.besideHome())
	}
	closest := slices.MinFunc(slices.Concat(starts, pool), k.byMiss)
	found := k.crossings(pool)
	for _, start := range append(starts, closest) {
		if p, ok := k.land(start, k.gradient(start)); ok {
			found = append(found, p)
		}
	}
	if len(found) == 0 {
		return closest
	}
	found = k.cheapestFirst(found)[:min(seekStarts, len(found))]
	for i, p := range found {
		found[i] = k.slide(p)
	}
	return k.cheapestFirst(found)[0]
}

// evolved gives settings near the width, for what slopes cannot find: the right few values, and the least risk.
func (k *seeker) evolved(pool []setting) []setting {
	const kept = 6
	var rows [][]float64
	for _, p := range pool {
		rows = append(rows, p.row)
	}
	sigma := min(k.process.estimates(0, k.home)[0].sigma, k.model.Target.SD/5)
	riskCosts := k.riskCosts(k.process, k.others)
	population := k.evolve(k.ctx, rows, func(rows [][]float64) []float64 {
		costs := riskCosts(rows)
		for i, p := range k.atEach(rows) {
			costs[i] += math.Pow(3*k.miss(p)/sigma, 2)
		}
		return costs
	})
	rows = nil
	for _, member := range population[:kept] {
		if number.Finite(member.cost) {
			rows = append(rows, member.row)
		}
	}
	return k.atEach(rows)
}

// besideHome changes one setting of few values at a time.
func (k *seeker) besideHome() []setting {
	const mostTried = 12
	var rows [][]float64
	for _, a := range k.axes {
		if len(a.values) <= mostTried {
			rows = append(rows, varied(k.home, a.input, a.values)...)
		}
	}
	return k.atEach(slices.DeleteFunc(rows, func(row []float64) bool { return !k.nearData(row) }))
}
