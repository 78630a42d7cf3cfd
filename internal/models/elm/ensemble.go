package elm

import (
	"errors"
	"math"

	"thinwall/internal/numeric/kernel"
)

// Ensemble is the weighted mean of a few ELMs with the same nodes and different
// input weights. The hidden layer has radial nodes centred on training rows,
// nodes on single inputs or on pairs, steps, and a linear path. With a centre on
// every row, a member is a kernel ELM, and its answer is the mean of a Gaussian process.
// See block for the source of the fit, and ensembleSelection for that of the shares.
type Ensemble struct {
	Layout   Layout            `json:"layout"`
	Centres  Floats            `json:"centres"` // rows of coordinates
	Members  []Member          `json:"members"` // the largest share first
	Variance PosteriorVariance `json:"gauge"`
	Compact  *Compact          `json:"compact,omitempty"`
}

// Member is one ELM of an Ensemble.
type Member struct {
	Hyperparameters Floats    `json:"tuning"`
	Banks           int       `json:"banks"`
	Share           float64   `json:"share"`
	Target          Transform `json:"target"`
	// Radial and Direct are the output weights.
	Radial Floats `json:"radial"`
	Direct Floats `json:"direct"`

	hidden  *hidden
	centres []matrix
}

var errShape = errors.New("the ensemble's weights do not match its shape")

func (e *Ensemble) centres() matrix {
	return kernel.View(len(e.Centres)/e.Layout.coordinates(), e.Layout.coordinates(), e.Centres)
}

// Prepare implements Predictor.
func (e *Ensemble) Prepare(inputs int) error {
	if !e.Layout.valid(inputs) || len(e.Members) == 0 {
		return errShape
	}
	e.Layout.listPairs()
	if len(e.Centres) == 0 || len(e.Centres)%e.Layout.coordinates() != 0 {
		return errShape
	}
	for k := range e.Members {
		m := &e.Members[k]
		if len(m.Hyperparameters) != e.Layout.hyperparameters() || m.Banks < 1 || m.Banks > banks ||
			len(m.Radial) != e.centres().Rows || len(m.Direct) != e.Layout.direct() {
			return errShape
		}
		f := m.Target
		bounded := withinLimits(m.Hyperparameters) && withinLimits([]float64{f.Curve, f.Centre, f.SD, m.Share})
		positive := f.SD > 0 && f.Span > 0 && m.Share > 0
		if !bounded || !positive {
			return errors.New("a member of the ensemble has a scale out of bounds")
		}
		m.prepare(&e.Layout, e.centres())
	}
	if e.Compact != nil {
		if err := e.Compact.prepare(e); err != nil {
			return err
		}
	}
	return e.Variance.prepare(e)
}

func (m *Member) prepare(layout *Layout, centres matrix) {
	m.Target.warp = newWarp(m.Target.Curve)
	m.hidden = newHidden(layout, m.Hyperparameters, m.Banks)
	m.centres = m.hidden.place(centres)
}

// activate gives the outputs of the member's nodes for rows of coordinates.
func (m *Member) activate(arena *Arena, u matrix) (radial, direct matrix) {
	warped, direct := m.hidden.enter(arena, u)
	radial = arena.Matrix(u.Rows, m.centres[0].Cols)
	m.hidden.radial(arena, radial, warped, m.centres)
	return radial, direct
}

// output is the member's answer on its transformed scale.
func (m *Member) output(radial, direct []float64) float64 {
	return kernel.Dot(radial, m.Radial) + kernel.Dot(direct, m.Direct)
}

// radialCovariance gives the outputs of the first n radial nodes at their own centres.
func (m *Member) radialCovariance(n int) matrix {
	covariance := newPadded(n, n)
	squared := newMatrix(1, n)
	row := newMatrix(1, m.centres[0].Rows)
	for b, centres := range m.centres {
		for i := range n {
			kernel.Transpose(row, centres.Block(0, centres.Rows, i, i+1))
			kernel.SquaredDistances(squared.Block(0, 1, i, n), row, centres.Block(0, centres.Rows, i, n))
			bankShape(b).add(covariance.Row(i)[i:], squared.Data[i:], m.hidden.variance[b])
		}
	}
	return covariance
}

// Predict implements Predictor.
func (e *Ensemble) Predict(arena *Arena, x matrix, mean, spread []float64) {
	defer arena.Rewind(arena.Mark())
	u := arena.Matrix(x.Rows, e.Layout.coordinates())
	e.Layout.Scaler.Apply(u, x)
	e.Layout.addSteps(u)
	if e.Compact == nil {
		e.blend(arena, u, mean, spread)
		return
	}
	e.Compact.predict(arena, u, mean, spread)
	for i := range mean {
		if !e.Compact.covers(u.Row(i)[:x.Cols]) {
			e.blend(arena, u.RowRange(i, i+1), mean[i:i+1], Part(spread, i, i+1))
		}
	}
}

// blend answers rows of coordinates by the members themselves. The spread joins
// the noise, the first member's uncertainty and the members' disagreement.
func (e *Ensemble) blend(arena *Arena, u matrix, mean, spread []float64) {
	defer arena.Rewind(arena.Mark())
	answers := arena.Matrix(len(e.Members), u.Rows)
	latent := arena.Vector(u.Rows)
	clear(mean)
	start := arena.Mark()
	for k := range e.Members {
		m := &e.Members[k]
		radial, direct := m.activate(arena, u)
		for i := range mean {
			answers.Row(k)[i] = m.Target.invert(m.output(radial.Row(i), direct.Row(i)))
			mean[i] += m.Share * answers.Row(k)[i]
		}
		if k == 0 && spread != nil {
			e.Variance.latent(arena, latent, radial, direct)
		}
		arena.Rewind(start)
	}
	lead := &e.Members[0]
	for i := range spread {
		var variance float64
		for k := range e.Members {
			m := &e.Members[k]
			stretch := 1 / m.Target.slope(mean[i])
			apart := answers.Row(k)[i] - mean[i]
			variance += m.Share * (apart*apart + stretch*stretch*m.hidden.rowNoise())
		}
		// A flat end of the warp must not hide that a row is far from the data.
		stretch := 1 / lead.Target.slope(mean[i])
		far := latent[i] / (1 + latent[i])
		stretch += far * max(lead.Target.Span*lead.Target.SD-stretch, 0)
		spread[i] = math.Sqrt(variance + stretch*stretch*latent[i])
	}
}
