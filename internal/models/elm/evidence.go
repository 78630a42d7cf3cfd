package elm

import (
	"math"

	"thinwall/internal/numeric/kernel"
	"thinwall/internal/numeric/number"
)

const (
	// maxRepeats of a setting are enough to tune on.
	maxRepeats = 32
	// bandRows of the covariance are computed at a time, from the diagonal rightwards.
	bandRows = 24
)

// block computes the Bayesian evidence of a few hundred points: the probability
// of their targets, with the output weights integrated out. With a node centred
// on every point, that takes one Cholesky factorisation of their covariance.
//
// It is the log marginal likelihood of scikit-learn's GaussianProcessRegressor, whose documentation
// follows Rasmussen and Williams, Gaussian Processes for Machine Learning, algorithm 2.1. We add
// warps of the inputs and the target, and noise that repeats and groups share. A large table is
// split into blocks, which count as independent.
type block struct {
	points  []Point
	groups  [][]int // those with more than one point
	targets targets
	u       matrix
	fixed   matrix

	warped, direct, directT, byDirect matrix
	scaled, squared                   [banks]matrix
	centres, factor, inverse          matrix
	alpha, t                          []float64 // alpha is the inverse covariance times t
}

func newBlock(layout *Layout, data Data, points []Point, targets targets) *block {
	n, d := len(points), layout.coordinates()
	b := &block{points: points, targets: targets, alpha: make([]float64, n), t: make([]float64, n)}
	members := map[int][]int{}
	for i, point := range points {
		members[point.Group] = append(members[point.Group], i)
	}
	for i, point := range b.points {
		if group := members[point.Group]; len(group) > 1 && group[0] == i {
			b.groups = append(b.groups, group)
		}
	}
	b.u = layout.read(data, b.points)
	b.fixed = newMatrix(n, layout.fixed())
	layout.activateFixed(b.fixed, b.u)
	b.warped = newMatrix(n, d)
	b.centres = newMatrix(d, n)
	b.direct = newMatrix(n, layout.direct())
	b.directT = newPadded(layout.direct(), n)
	b.byDirect = newMatrix(n, layout.direct())
	b.factor = newPadded(n, n)
	return b
}

// newPadded avoids strides near a power of two, whose rows compete for the same cache lines.
func newPadded(rows, cols int) matrix {
	return newMatrix(rows, (cols+7)/16*16+8).Block(0, rows, 0, cols)
}

// cost is the negative log evidence, or +Inf. It adds to gradient unless that is nil.
func (b *block) cost(h *hidden, hyper, gradient []float64) float64 {
	b.fillCovariance(h)
	if !kernel.Cholesky(b.factor) {
		return math.Inf(1)
	}
	withinSquares, logJacobian, dof := b.transformTargets(hyper[atTargetCurve])
	copy(b.alpha, b.t)
	kernel.Solve(b.factor, b.alpha)
	ofMeans := kernel.Dot(b.alpha, b.t) + kernel.LogDet(b.factor)
	cost := (ofMeans+withinSquares/h.noise+dof*math.Log(h.noise))/2 - logJacobian
	if gradient != nil {
		gradient[atNoise] += (dof - withinSquares/h.noise) * (1 - leastVariance/h.noise)
		gradient[atTargetCurve] += b.curveSlope(h, hyper[atTargetCurve])
		b.addGradient(h, gradient)
	}
	return cost
}

// transformTargets sets t. It returns the repeats' sum of squares about t, the
// log Jacobian that makes different warps comparable, and the repeats' degrees of freedom.
func (b *block) transformTargets(curve float64) (withinSquares, logJacobian, dof float64) {
	f := b.targets.transform(curve)
	for i, point := range b.points {
		var mean float64
		for k, y := range point.Y {
			t := f.apply(y)
			step := t - mean
			mean += step / float64(k+1)
			withinSquares += step * (t - mean)
			logJacobian += math.Log(f.slope(y) * f.Span)
		}
		b.t[i] = mean
		dof += float64(len(point.Y) - 1)
	}
	return withinSquares, logJacobian, dof
}

// curveSlope differences only the terms that the target's warp touches, which are cheap.
func (b *block) curveSlope(h *hidden, curve float64) float64 {
	const step = 1e-4
	at := func(curve float64) float64 {
		withinSquares, logJacobian, _ := b.transformTargets(curve)
		return kernel.Dot(b.alpha, b.t) + withinSquares/(2*h.noise) - logJacobian
	}
	return (at(curve+step) - at(curve-step)) / (2 * step)
}

// fillCovariance sets the upper triangle of factor.
func (b *block) fillCovariance(h *hidden) {
	n := len(b.points)
	h.warps.apply(b.warped, b.u)
	h.direct(b.direct, b.warped, b.fixed)
	kernel.Transpose(b.directT, b.direct)
	clear(b.factor.Data)
	kernel.AddGram(b.factor, b.directT)
	for k := range h.scales {
		if b.squared[k].Rows == 0 {
			b.scaled[k] = newMatrix(n, b.u.Cols)
			b.squared[k] = newMatrix(n, n)
		}
		h.scale(b.scaled[k], b.warped, k)
		kernel.Transpose(b.centres, b.scaled[k])
		for top := 0; top < n; top += bandRows {
			bottom := min(top+bandRows, n)
			rows := b.scaled[k].RowRange(top, bottom)
			centres := b.centres.Block(0, b.centres.Rows, top, n)
			kernel.SquaredDistances(b.squared[k].Block(top, bottom, top, n), rows, centres)
			for i := top; i < bottom; i++ {
				bankShape(k).add(b.factor.Row(i)[i:], b.squared[k].Row(i)[i:], h.variance[k])
			}
		}
	}
	for i, point := range b.points {
		b.factor.Row(i)[i] *= 1 + roundOff
		b.factor.Row(i)[i] += h.pointNoise(point) + h.group
	}
	for _, group := range b.groups {
		for k, i := range group {
			for _, j := range group[k+1:] {
				b.factor.Row(i)[j] += h.group
			}
		}
	}
}

// addGradient uses d cost = ½ Σ G ∘ dK, where K is the covariance and G = K⁻¹ − ααᵀ.
func (b *block) addGradient(h *hidden, gradient []float64) {
	b.invert()
	g := b.inverse
	for i, point := range b.points {
		kernel.Axpy(g.Row(i), -b.alpha[i], b.alpha)
		diagonal := g.Row(i)[i]
		gradient[atNoise] += diagonal * (h.noise - leastVariance) / float64(len(point.Y))
		gradient[atSetting] += diagonal * (h.setting - leastVariance)
		gradient[atGroup] += diagonal * h.group
	}
	for _, group := range b.groups {
		for k, i := range group {
			for _, j := range group[k+1:] {
				gradient[atGroup] += 2 * g.Row(i)[j] * h.group
			}
		}
	}
	arena := NewArena()
	defer arena.Release()
	byWarped := arena.Matrix(b.u.Rows, b.u.Cols)
	b.directGradient(h, gradient, byWarped)
	for k := range h.scales {
		b.bankGradient(h, k, gradient, byWarped)
	}
	for i := range b.points {
		for j, slope := range byWarped.Row(i) {
			byItsCurve := h.warps.each[j].curveDerivative(b.u.Row(i)[j], b.warped.Row(i)[j]+0.5)
			gradient[hyperOf(j, byCurve)] += slope * byItsCurve
		}
	}
}

// directGradient also sets byWarped, the gradient with respect to each warped coordinate.
func (b *block) directGradient(h *hidden, gradient []float64, byWarped matrix) {
	d := b.u.Cols
	kernel.Affine(b.byDirect, b.inverse, b.direct, nil)
	bySize := make([]float64, b.byDirect.Cols)
	for i := range b.points {
		byDirect := b.byDirect.Row(i)
		kernel.Mul(byWarped.Row(i), byDirect[1:1+d], h.sizes[1:1+d])
		for k, pair := range h.layout.pairs {
			slope := byDirect[1+d+k] * h.sizes[1+d+k]
			byWarped.Row(i)[pair.first] += slope * b.warped.Row(i)[pair.second]
			byWarped.Row(i)[pair.second] += slope * b.warped.Row(i)[pair.first]
		}
		kernel.Mul(byDirect, byDirect, b.direct.Row(i))
		kernel.Axpy(bySize, 1, byDirect)
	}
	for j, slope := range bySize[1 : 1+d] {
		gradient[atLine] += slope
		gradient[hyperOf(j, byRelevance)] += slope
	}
	bySize = bySize[1+d:]
	for k, pair := range h.layout.pairs {
		gradient[atBends] += bySize[k]
		gradient[hyperOf(pair.first, byRelevance)] += heredity * bySize[k]
		gradient[hyperOf(pair.second, byRelevance)] += heredity * bySize[k]
	}
	bySize = bySize[len(h.layout.pairs):]
	for k, knot := range h.layout.Knots {
		gradient[atBends] += bySize[k]
		gradient[hyperOf(knot.Input, byRelevance)] += bySize[k]
		gradient[hyperOf(knot.Input, byKnots)] += bySize[k]
	}
	h.layout.addVarietyGradient(gradient, bySize[len(h.layout.Knots):])
}

// bankGradient works through the upper triangle in bands. With M = G ∘ dK/dr², the
// gradient with respect to a scaled row zᵢ is 2·Σⱼ Mᵢⱼ(zᵢ − zⱼ).
func (b *block) bankGradient(h *hidden, bank int, gradient []float64, byWarped matrix) {
	n, d := b.u.Rows, b.u.Cols
	arena := NewArena()
	defer arena.Release()
	// A last column of ones makes the products give M's row sums too.
	z := arena.Matrix(n, d+1)
	sums := arena.Matrix(n, d+1)
	band := arena.Vector(bandRows * n)
	values := arena.Vector(n)
	clear(sums.Data)
	for i := range n {
		copy(z.Row(i), b.scaled[bank].Row(i))
		z.Row(i)[d] = 1
	}
	for top := 0; top < n; top += bandRows {
		bottom := min(top+bandRows, n)
		m := kernel.View(bottom-top, n-top, band)
		clear(m.Data)
		for i := top; i < bottom; i++ {
			g := b.inverse.Row(i)
			squared := b.squared[bank].Row(i)[i+1:]
			slopes := m.Row(i - top)[i+1-top:]
			clear(values[i+1:])
			bankShape(bank).add(values[i+1:], squared, h.variance[bank])
			gradient[atSize+bank] += g[i]*h.variance[bank] + 2*kernel.Dot(g[i+1:], values[i+1:])
			bankShape(bank).slope().add(slopes, squared, h.variance[bank])
			kernel.Mul(slopes, slopes, g[i+1:])
		}
		kernel.AddProduct(sums.RowRange(top, bottom), 1, m, z.RowRange(top, n))
		kernel.AddCross(sums.RowRange(top, n), 1, m, z.RowRange(top, bottom))
	}
	for i := range n {
		row := z.Row(i)
		sum := sums.Row(i)
		out := byWarped.Row(i)
		for j := range d {
			slope := 2 * (sum[d]*row[j] - sum[j])
			out[j] += slope * h.scales[bank][j]
			gradient[atScale+bank] += slope * row[j]
			gradient[hyperOf(j, byRelevance)] += slope * row[j]
			gradient[hyperOf(j, byScale+bank)] += slope * row[j]
		}
	}
}

// factorise leaves the inverse covariance, t and alpha in place, and reports whether it could.
func (b *block) factorise(h *hidden, hyper []float64) bool {
	if !number.Finite(b.cost(h, hyper, nil)) {
		return false
	}
	b.invert()
	return true
}

// invert allocates on first use, since a block that only gives output weights is large and needs no inverse.
func (b *block) invert() {
	if b.inverse.Rows == 0 {
		b.inverse = newPadded(len(b.points), len(b.points))
	}
	kernel.InvertFactor(b.inverse, b.factor)
}

// groupResiduals gives, after factorise, each point's residual when its whole group is left out.
func (b *block) groupResiduals() []float64 {
	residuals := make([]float64, len(b.points))
	for i := range residuals {
		residuals[i] = b.alpha[i] / b.inverse.Row(i)[i]
	}
	for _, group := range b.groups {
		part := newMatrix(len(group), len(group))
		joint := make([]float64, len(group))
		for k, i := range group {
			joint[k] = b.alpha[i]
			for l, j := range group {
				part.Row(k)[l] = b.inverse.Row(i)[j]
			}
		}
		if len(group) < len(b.points) && kernel.Cholesky(part) {
			kernel.Solve(part, joint)
			for k, i := range group {
				residuals[i] = joint[k]
			}
		}
	}
	return residuals
}
