package elm

import (
	"context"
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
)

// PilotPoints is the most points that a pilot is fitted to.
const PilotPoints = variancePoints

// Pilot is an Ensemble of one member, which is quick to fit and serves to find slips in a table.
type Pilot struct {
	*Ensemble
	// Strays are the places of the points that the others cannot explain. The fit includes them.
	Strays []int
	// LeftOut predicts each point without its group.
	LeftOut []float64
}

// FitPilot takes up to PilotPoints. A stray lies more than limit standard deviations from what the others predict.
func FitPilot(ctx context.Context, data Data, limit float64) (Pilot, error) {
	t := newPilotTuner(ctx, data)
	c := t.addSteps(t.optimise(candidate{hyper: t.prior.centre, banks: 1}, 30))
	h, ok := t.factorise(c)
	if !ok {
		return Pilot{}, errSingular
	}
	only := t.draft(c, h)
	only.share = 1
	strays := t.blocks[0].peel(limit)
	e, err := t.recipe([]draft{only}).solve(ctx, data, t.config)
	return Pilot{e, strays, only.loo}, err
}

// RoughStrays finds strays by the prior's smooth response. A tuned one may bend to meet a stray, and so hide it.
func RoughStrays(ctx context.Context, data Data, limit float64) []int {
	t := newPilotTuner(ctx, data)
	if _, ok := t.factorise(candidate{hyper: t.prior.centre, banks: 1}); !ok {
		return nil
	}
	return t.blocks[0].peel(limit)
}

func newPilotTuner(ctx context.Context, data Data) *tuner {
	config := Config{Hidden: PilotPoints}
	config.Swarm.Workers = 1
	t := newTuner(ctx, data, newLayout(data), config)
	t.blocks = []*block{t.newBlock(t.first(PilotPoints))}
	return t
}

// Miss is the size of a prediction's error. In a skewed target's long tail it counts for less, as the warp has it.
func (p Pilot) Miss(predicted, measured float64) float64 {
	f := &p.Members[0].Target
	warped := math.Abs(f.apply(measured)-f.apply(predicted)) / f.slope(predicted)
	return min(warped, math.Abs(measured-predicted))
}

// peel removes the worst point of a factorised block for as long as it is beyond the limit, and lists
// those removed. One at a time, since a gross error makes its neighbours look wrong too. It spoils the block.
func (b *block) peel(limit float64) (removed []int) {
	left := counting(len(b.points))
	for len(removed) <= len(b.points)/5 {
		sizes := make([]float64, len(left))
		for k, i := range left {
			sizes[k] = math.Abs(b.alpha[i]) / math.Sqrt(b.inverse.Row(i)[i])
		}
		k := slices.Index(sizes, slices.Max(sizes))
		// Gross errors swell the fitted noise, so the scale comes from the residuals' upper quartile.
		const normalQuartile = 1.15
		slices.Sort(sizes)
		if k < 0 || sizes[len(sizes)-1] <= limit*sizes[len(sizes)*3/4]/normalQuartile {
			break
		}
		worst := left[k]
		left = slices.Delete(left, k, k+1)
		removed = append(removed, worst)
		pivot := b.inverse.Row(worst)
		for _, i := range left {
			share := pivot[i] / pivot[worst]
			b.alpha[i] -= share * b.alpha[worst]
			kernel.Axpy(b.inverse.Row(i), -share, pivot)
		}
	}
	return removed
}
