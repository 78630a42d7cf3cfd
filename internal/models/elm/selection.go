package elm

import (
	"cmp"
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
)

// draft is a member before its output weights are solved.
type draft struct {
	candidate
	share float64
	// loo predicts each searched point's target without its group.
	loo []float64
	// looMSE is the mean squared residual of those predictions, and latent the
	// mean variance of the fit at a new point, both on the transformed scale.
	looMSE, latent float64
}

// selectMembers turns candidates into members, with shares that predict left-out groups best. The largest comes first.
func (t *tuner) selectMembers(candidates []candidate) []draft {
	var drafts []draft
	for _, c := range candidates {
		if h, ok := t.factorise(c); ok {
			drafts = append(drafts, t.draft(c, h))
		}
	}
	if len(drafts) == 0 {
		return nil
	}
	for k, share := range t.newSelection(drafts).shares(len(t.data.Points) <= fewPoints) {
		drafts[k].share = share
	}
	slices.SortStableFunc(drafts, func(a, b draft) int { return cmp.Compare(b.share, a.share) })
	return slices.DeleteFunc(drafts, func(d draft) bool { return d.share == 0 })
}

func (t *tuner) draft(c candidate, h *hidden) draft {
	d := draft{candidate: c}
	for _, b := range t.blocks {
		for i, residual := range b.groupResiduals() {
			noise := h.pointNoise(b.points[i]) + h.group
			d.loo = append(d.loo, b.t[i]-residual)
			d.looMSE += residual * residual
			d.latent += max(1/b.inverse.Row(i)[i]-noise, 0)
		}
	}
	d.looMSE /= float64(len(d.loo))
	d.latent /= float64(len(d.loo))
	f := t.targets.transform(c.hyper[atTargetCurve])
	for i, v := range d.loo {
		d.loo[i] = f.invert(v + f.biasCorrection(d.looMSE))
	}
	return d
}

// ensembleSelection picks drafts one at a time, with replacement, to lower the error of their
// mean. It is the method of Caruana and others (2004), as amltk's weighted_ensemble_caruana has it.
// We judge on left-out predictions, and use Huber's loss.
type ensembleSelection struct {
	residuals [][]float64 // by draft, then by point
	// Errors past limit count linearly, so that a gross outlier does not decide.
	limit      float64
	picks, sum []float64
	total      float64
}

func (t *tuner) newSelection(drafts []draft) *ensembleSelection {
	var measured []float64
	for _, b := range t.blocks {
		for _, point := range b.points {
			measured = append(measured, point.mean())
		}
	}
	v := &ensembleSelection{
		limit: math.Inf(1),
		picks: make([]float64, len(drafts)),
		sum:   make([]float64, len(measured)),
	}
	for _, d := range drafts {
		residuals := make([]float64, len(measured))
		sizes := make([]float64, len(measured))
		for i, y := range measured {
			residuals[i] = (d.loo[i] - y) / t.targets.span
			sizes[i] = math.Abs(residuals[i])
		}
		slices.Sort(sizes)
		v.residuals = append(v.residuals, residuals)
		v.limit = min(v.limit, max(4*sizes[len(sizes)*9/10], 1e-9))
	}
	for i := range measured {
		// A point that every draft misses by far would only blur their differences.
		near := func(residuals []float64) bool { return math.Abs(residuals[i]) <= 2*v.limit }
		if !slices.ContainsFunc(v.residuals, near) {
			for _, residuals := range v.residuals {
				residuals[i] = 0
			}
		}
	}
	return v
}

// losses gives the error that each draft's next pick would leave.
func (v *ensembleSelection) losses() []float64 {
	losses := make([]float64, len(v.residuals))
	for k, residuals := range v.residuals {
		losses[k] = 1e-300
		for i, residual := range residuals {
			size := math.Abs(v.sum[i]+residual) / (v.total + 1)
			losses[k] += min(size, v.limit) * (2*size - min(size, v.limit))
		}
	}
	return losses
}

func (v *ensembleSelection) pick(draft int) {
	v.picks[draft]++
	kernel.Axpy(v.sum, 1, v.residuals[draft])
	v.total++
}

func (v *ensembleSelection) pickBest() {
	losses := v.losses()
	v.pick(slices.Index(losses, slices.Min(losses)))
}

// shares gives all to the best or, for a blend, a first pick to every draft that is not clearly worse.
func (v *ensembleSelection) shares(blend bool) []float64 {
	if !blend {
		v.pickBest()
		return v.picks
	}
	alone := v.losses()
	limit := slices.Min(alone) * (1.3 + 10/math.Sqrt(float64(len(v.sum))))
	for k, loss := range alone {
		if loss <= limit {
			v.pick(k)
		}
	}
	for range 3 {
		v.pickBest()
	}
	kernel.Scale(v.picks, 1/v.total, v.picks)
	return v.picks
}
