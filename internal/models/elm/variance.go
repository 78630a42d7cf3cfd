package elm

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"thinwall/internal/numeric/kernel"
)

// variancePoints bounds the cost of a spread, which grows with their square.
const variancePoints = 256

// PosteriorVariance says how uncertain the first member is at a row. It is the subset-of-data
// approximation: the variance of a Gaussian process that has seen only the first few centres.
type PosteriorVariance struct {
	Noise Floats `json:"noise"` // the variance at each of those centres
	// Surplus is how much of that variance the other points remove near the data.
	Surplus float64 `json:"surplus"`

	lead    *Member
	direct  matrix                   // the direct nodes at the centres, one centre a column
	inverse kernel.Triangle[float64] // of the Cholesky factor of the centres' covariance
}

// prepare rebuilds the matrices, which is quicker than reading them would be.
func (p *PosteriorVariance) prepare(e *Ensemble) error {
	p.lead = &e.Members[0]
	n := len(p.Noise)
	if n == 0 || n > min(len(p.lead.Radial), variancePoints) || !(p.Surplus >= 0) {
		return errShape
	}
	_, direct := p.lead.hidden.enter(new(Arena), e.centres().RowRange(0, n))
	p.direct = newPadded(direct.Cols, n)
	kernel.Transpose(p.direct, direct)
	factor := p.lead.radialCovariance(n)
	kernel.AddGram(factor, p.direct)
	for i, noise := range p.Noise {
		factor.Row(i)[i] = factor.Row(i)[i]*(1+roundOff) + noise + p.lead.hidden.group
	}
	if !kernel.Cholesky(factor) {
		return errSingular
	}
	inverse := newPadded(n, n)
	kernel.InvertUpper(inverse, factor)
	p.inverse = kernel.NewTriangle(inverse)
	return nil
}

// latent takes the first member's node outputs, and spoils radial.
func (p *PosteriorVariance) latent(arena *Arena, dst []float64, radial, direct matrix) {
	covariance := radial.Block(0, radial.Rows, 0, len(p.Noise))
	kernel.AddProduct(covariance, 1, direct, p.direct)
	p.inverse.QuadraticForms(dst, covariance, arena.Vector(len(dst)*kernel.FormScratch))
	radialPrior := floats.Sum(p.lead.hidden.variance[:])
	for i, explained := range dst {
		v := max(radialPrior+kernel.Dot(direct.Row(i), direct.Row(i))-explained, leastVariance)
		dst[i] = v * (v / (v + p.Surplus))
	}
}

// at is latent for rows that have entered the first member. It works out only the radial nodes that it needs.
func (p *PosteriorVariance) at(arena *Arena, warped, direct matrix) []float64 {
	variances := arena.Vector(warped.Rows)
	radial := arena.Matrix(warped.Rows, len(p.Noise))
	p.lead.hidden.radial(arena, radial, warped, p.lead.centres)
	p.latent(arena, variances, radial, direct)
	return variances
}

// usual is the mean variance at rows of coordinates.
func (p *PosteriorVariance) usual(u matrix) float64 {
	arena := new(Arena)
	warped, direct := p.lead.hidden.enter(arena, u)
	mean, _ := meanAndSD(p.at(arena, warped, direct))
	return mean
}

// match sets Surplus, so that rows u, which are not in the subset, get about that variance.
func (p *PosteriorVariance) match(u matrix, variance float64) {
	if u.Rows > 0 {
		usual := p.usual(u)
		p.Surplus = usual * max(usual/max(variance, leastVariance)-1, 0)
	}
}

// coarserVariance is the ensemble's variance from only its first n centres.
func (e *Ensemble) coarserVariance(n int) (*PosteriorVariance, error) {
	n = min(n, len(e.Variance.Noise))
	p := &PosteriorVariance{Noise: slices.Clone(e.Variance.Noise[:n])}
	if err := p.prepare(e); err != nil {
		return nil, err
	}
	centres := e.centres()
	unseen := centres.RowRange(max(n, centres.Rows-variancePoints), centres.Rows)
	if unseen.Rows > 0 {
		p.match(unseen, e.Variance.usual(unseen))
	}
	return p, nil
}
