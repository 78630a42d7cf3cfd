package elm

import (
	"context"
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
	"thinwall/internal/numeric/parallel"
)

// solver fits a recipe's output weights to one set of points.
type solver struct {
	Recipe
	ctx    context.Context
	data   Data
	config Config
}

func (s *solver) err() error { return parallel.Yield(s.ctx) }

// Fit is a Fit without a search. The points should include those that the search saw.
func (r *Recipe) Fit(ctx context.Context, data Data, config Config) (Predictor, []float64, error) {
	e, err := r.solve(ctx, data.steadied(), config)
	return e, r.curve, err
}

func (r *Recipe) solve(ctx context.Context, data Data, config Config) (*Ensemble, error) {
	if len(r.drafts) == 0 {
		return nil, errSingular
	}
	s := &solver{Recipe: *r, ctx: ctx, data: data, config: config}
	s.data.Points = r.targets.scaleBlur(data.Points)
	s.layout.Steps = slices.Clone(r.layout.Steps) // narrowSteps may move them
	e := &Ensemble{Layout: s.layout}
	for k, d := range r.drafts {
		target := r.targets.transform(d.hyper[atTargetCurve])
		m := Member{Hyperparameters: d.hyper, Banks: d.banks, Share: d.share, Target: target}
		if k == 0 {
			if err := s.narrowSteps(m); err != nil {
				return nil, err
			}
		}
		if err := s.solveMember(&m, s.data.Points); err != nil {
			return nil, err
		}
		m.Direct[0] += m.Target.biasCorrection(d.looMSE) / constantSize
		e.Members = append(e.Members, m)
	}
	centres := s.centresAmong(s.data.Points)
	e.Centres = s.layout.read(s.data, centres).Data
	for _, point := range centres[:min(len(centres), variancePoints)] {
		e.Variance.Noise = append(e.Variance.Noise, e.Members[0].hidden.pointNoise(point))
	}
	if err := e.Prepare(data.Inputs); err != nil {
		return nil, err
	}
	others := s.data.head(2 * variancePoints).Points[len(e.Variance.Noise):]
	e.Variance.match(s.layout.read(s.data, others), r.drafts[0].latent)
	return e, nil
}

func (s *solver) centresAmong(points []Point) []Point {
	return points[:min(len(points), s.config.Hidden, searchPoints)]
}

// solveMember centres a member's nodes on the first points, and fits it to them all.
func (s *solver) solveMember(m *Member, points []Point) error {
	centres := s.centresAmong(points)
	m.prepare(&s.layout, s.layout.read(s.data, centres))
	if len(centres) < len(points) {
		return s.solveByNodes(m, points)
	}
	return s.solveByPoints(m, points)
}

// solveByPoints needs a centre on every point. It gives solveByNodes' answer for a ninth of the work.
func (s *solver) solveByPoints(m *Member, points []Point) error {
	b := newBlock(&s.layout, s.data, points, s.targets)
	if math.IsInf(b.cost(m.hidden, m.Hyperparameters, nil), 1) {
		return errSingular
	}
	m.Radial = b.alpha
	m.Direct = make(Floats, s.layout.direct())
	kernel.MulVec(m.Direct, b.directT, b.alpha)
	return s.err()
}

// solveByNodes is a ridge fit. The radial nodes overlap heavily, so they are
// made uncorrelated under the prior; then every weight has the same penalty.
func (s *solver) solveByNodes(m *Member, points []Point) error {
	whitener, err := m.whitener()
	if err != nil {
		return err
	}
	nodes := whitener.Rows + s.layout.direct()
	points = byGroup(points)
	gram, err := streamGram(s.ctx, s.config.Swarm.Workers, len(points), nodes+1, func() filler {
		filter := groupFilter{effect: make([]float64, nodes+1)}
		return func(h matrix, from int) { s.fillDesign(h, m, whitener, points[from:from+h.Rows], &filter) }
	})
	if err != nil {
		return err
	}
	normal := gram.Block(0, nodes, 0, nodes)
	weights := make([]float64, nodes)
	var trace float64
	for j := range nodes {
		weights[j] = gram.Row(j)[nodes]
		trace += normal.Row(j)[j]
	}
	for j := range nodes {
		normal.Row(j)[j] += 1 + 1e-15*trace + 1e-12*normal.Row(j)[j]
	}
	if !kernel.Cholesky(normal) {
		return errSingular
	}
	kernel.Solve(normal, weights)
	m.Radial = make(Floats, whitener.Rows)
	m.Direct = weights[whitener.Rows:]
	kernel.MulVec(m.Radial, whitener, weights[:whitener.Rows])
	return nil
}

// whitener is the inverse Cholesky factor of the radial nodes' outputs at their own centres.
func (m *Member) whitener() (matrix, error) {
	factor := m.radialCovariance(m.centres[0].Cols)
	for i := range factor.Rows {
		factor.Row(i)[i] *= 1 + 1e-11
	}
	if !kernel.Cholesky(factor) {
		return matrix{}, errSingular
	}
	inverse := newPadded(factor.Rows, factor.Rows)
	kernel.InvertUpper(inverse, factor)
	return inverse, nil
}

// fillDesign fills each row of h with a point's whitened radial nodes, direct nodes and target, all over its noise.
func (s *solver) fillDesign(
	h matrix, m *Member, whitener matrix, points []Point, filter *groupFilter,
) {
	const strip = 96
	arena := NewArena()
	defer arena.Release()
	radial, direct := m.activate(arena, s.layout.read(s.data, points))
	for left := 0; left < radial.Cols; left += strip {
		right := min(left+strip, radial.Cols)
		columns := whitener.Block(0, right, left, right)
		kernel.Affine(h.Block(0, h.Rows, left, right), radial.Block(0, h.Rows, 0, right), columns, nil)
	}
	for i, point := range points {
		copy(h.Row(i)[radial.Cols:], direct.Row(i))
		h.Row(i)[h.Cols-1] = m.Target.mean(point.Y)
		filter.whiten(h.Row(i), point.Group, m.hidden.pointNoise(point), m.hidden.group)
	}
}

// groupFilter is a Kalman filter of one state. It makes the errors of a group's consecutive rows
// independent and of unit variance, by taking from each row what the earlier ones say of
// their shared error.
type groupFilter struct {
	started  bool
	group    int
	effect   []float64
	variance float64 // of the shared error, given the rows so far
}

func (f *groupFilter) whiten(row []float64, group int, noise, groupVariance float64) {
	if !f.started || group != f.group {
		f.started = true
		f.group = group
		f.variance = groupVariance
		clear(f.effect)
	}
	total := f.variance + noise
	kernel.Axpy(row, -1, f.effect)
	kernel.Axpy(f.effect, f.variance/total, row)
	kernel.Scale(row, 1/math.Sqrt(total), row)
	f.variance *= noise / total
}
