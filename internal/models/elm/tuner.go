package elm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
	"thinwall/internal/numeric/number"
	"thinwall/internal/numeric/parallel"
	"thinwall/internal/optim"
)

const (
	// The first descent sees pilotPoints, and the rest searchPoints, in blocks of at most blockPoints.
	pilotPoints  = 300
	searchPoints = 2000
	blockPoints  = 400
)

// tuner maximises the evidence of one training set, times the prior, over the hyperparameters.
type tuner struct {
	ctx     context.Context
	data    Data
	config  Config
	layout  Layout
	targets targets
	prior   prior
	blocks  []*block
	curve   []float64 // the least cost so far, at each evaluation on the present blocks
	failure error     // the first error of a parallel evaluation
}

// candidate is a set of hyperparameters, and the freedom that they were given.
type candidate struct {
	hyper []float64
	banks int
	held  []int   // the numbers that no search may move
	cost  float64 // at the end of its last descent
}

// holding fixes one hyperparameter.
func (c candidate) holding(at int, value float64) candidate {
	c.hyper = slices.Clone(c.hyper)
	c.held = append(slices.Clip(c.held), at)
	c.hyper[at] = value
	return c
}

func newTuner(ctx context.Context, data Data, layout Layout, config Config) *tuner {
	t := &tuner{ctx: ctx, data: data, config: config, layout: layout, targets: newTargets(data)}
	t.data.Points = t.targets.scaleBlur(data.Points)
	t.setSteps(nil)
	return t
}

func (t *tuner) first(points int) []int { return counting(min(points, len(t.data.Points))) }

func (t *tuner) newBlock(index []int) *block {
	points := make([]Point, len(index))
	for i, at := range index {
		point := t.data.Points[at]
		point.Y = point.Y[:min(len(point.Y), maxRepeats)]
		if slices.Min(point.Y) == slices.Max(point.Y) {
			point.Y = point.Y[:1] // copies of a row say nothing about noise
		}
		points[i] = point
	}
	return newBlock(&t.layout, t.data, points, t.targets)
}

// partition halves the points along their widest scaled coordinate until each
// part is a block. Neighbours stay together, so little evidence is lost.
func (t *tuner) partition(index []int, centres matrix) {
	if len(index) <= blockPoints {
		t.blocks = append(t.blocks, t.newBlock(index))
		return
	}
	var widest []float64
	var widestSD float64
	values := make([]float64, len(index))
	for j := range centres.Rows {
		for k, i := range index {
			values[k] = centres.Row(j)[i]
		}
		if _, sd := meanAndSD(values); sd > widestSD {
			widest = centres.Row(j)
			widestSD = sd
		}
	}
	slices.SortStableFunc(index, func(a, b int) int { return cmp.Compare(widest[a], widest[b]) })
	t.partition(index[:len(index)/2], centres)
	t.partition(index[len(index)/2:], centres)
}

// objective is the negative log posterior of a candidate's hyperparameters.
func (t *tuner) objective(c candidate) optim.Differentiable {
	costs := make([]float64, len(t.blocks))
	gradients := newMatrix(len(t.blocks), len(c.hyper))
	return func(hyper, gradient []float64) float64 {
		if !withinLimits(hyper) || t.err() != nil {
			return math.Inf(1)
		}
		h := newHidden(&t.layout, hyper, c.banks)
		clear(gradients.Data)
		t.eachBlock(func(i int, b *block) { costs[i] = b.cost(h, hyper, gradients.Row(i)) })
		clear(gradient)
		cost := t.prior.cost(hyper, gradient)
		for i := range t.blocks {
			cost += costs[i]
			kernel.Axpy(gradient, 1, gradients.Row(i))
		}
		for _, at := range c.held {
			gradient[at] = 0
		}
		t.record(cost)
		return cost
	}
}

func (t *tuner) record(cost float64) {
	if len(t.curve) > 0 {
		cost = min(cost, t.curve[len(t.curve)-1])
	}
	if number.Finite(cost) {
		t.curve = append(t.curve, cost)
	}
}

func (t *tuner) eachBlock(task func(i int, b *block)) {
	if len(t.blocks) == 1 {
		task(0, t.blocks[0])
		return
	}
	err := parallel.For(t.ctx, t.config.Swarm.Workers, len(t.blocks), func(_, i int) error {
		task(i, t.blocks[i])
		return nil
	})
	t.failure = cmp.Or(t.failure, err)
}

func (t *tuner) err() error { return cmp.Or(t.failure, parallel.Yield(t.ctx)) }

// inverseHessian guesses the posterior variance of each hyperparameter.
// The noise and the target's warp feel every row.
func (t *tuner) inverseHessian(c candidate) []float64 {
	var points, rows float64
	for _, b := range t.blocks {
		for _, point := range b.points {
			points++
			rows += float64(len(point.Y))
		}
	}
	inverseHessian := slices.Repeat([]float64{1 / (2 + points/100)}, len(c.hyper))
	for at := range sharedHypers {
		inverseHessian[at] = 1 / (2 + points/15)
	}
	inverseHessian[atNoise] = 1 / (2 + points/5 + 2*(rows-points))
	inverseHessian[atTargetCurve] = 1 / (2 + rows/5)
	for _, at := range c.held {
		inverseHessian[at] = 0
	}
	return inverseHessian
}

// optimise descends from a candidate.
func (t *tuner) optimise(c candidate, evaluations int) candidate {
	method := optim.LBFGS{
		InverseHessian: t.inverseHessian(c),
		MaxStep:        1.5,
		Evaluations:    evaluations,
		Tolerance:      0.6, // nats
	}
	end := method.Minimize(t.objective(c), c.hyper)
	c.hyper, c.cost = end.X, end.Value
	return c
}

// factorise readies every block for questions about a candidate, and reports whether it could.
func (t *tuner) factorise(c candidate) (*hidden, bool) {
	h := newHidden(&t.layout, c.hyper, c.banks)
	ok := make([]bool, len(t.blocks))
	t.eachBlock(func(i int, b *block) { ok[i] = b.factorise(h, c.hyper) })
	return h, !slices.Contains(ok, false)
}
