package elm

import (
	"math"

	"thinwall/internal/numeric/kernel"
)

// matern is a radial function (a + b·r + c·r²)·e⁻ʳ.
type matern struct{ a, b, c float64 }

// bankShape is Matérn 5/2 for the first bank, and 3/2 for the others.
func bankShape(bank int) matern {
	if bank == 0 {
		return matern{1, 1, 1.0 / 3}
	}
	return matern{1, 1, 0}
}

// slope is the derivative with respect to r², which has this form when a = b.
func (m matern) slope() matern { return matern{m.c - m.b/2, -m.c / 2, 0} }

func (m matern) add(dst, squared []float64, size float64) {
	kernel.AddMatern(dst, squared, size*m.a, size*m.b, size*m.c)
}

// hidden is the hidden layer that the hyperparameters give.
type hidden struct {
	layout   *Layout
	warps    inputWarps
	scales   [][]float64 // by bank in use, then by coordinate
	variance [banks]float64
	sizes    []float64 // of the direct nodes
	// The variances of the three kinds of noise.
	noise, setting, group float64
}

func newHidden(layout *Layout, hyper []float64, inUse int) *hidden {
	d := layout.coordinates()
	square := func(at int) float64 { return math.Exp(2 * hyper[at]) }
	h := &hidden{
		layout: layout, scales: make([][]float64, inUse),
		sizes: make([]float64, layout.direct()),
		noise: square(atNoise) + leastVariance, setting: square(atSetting) + leastVariance, group: square(atGroup),
	}
	h.sizes[0] = constantSize
	for j := range d {
		h.warps.add(newWarp(hyper[hyperOf(j, byCurve)]))
		h.sizes[1+j] = math.Exp(hyper[atLine] + hyper[hyperOf(j, byRelevance)])
	}
	sizes := h.sizes[1+d:]
	for k, pair := range layout.pairs {
		relevance := hyper[hyperOf(pair.first, byRelevance)] + hyper[hyperOf(pair.second, byRelevance)]
		sizes[k] = math.Exp(hyper[atBends] + heredity*relevance)
	}
	sizes = sizes[len(layout.pairs):]
	for k, knot := range layout.Knots {
		j := knot.Input
		sizes[k] = math.Exp(hyper[atBends] + hyper[hyperOf(j, byRelevance)] + hyper[hyperOf(j, byKnots)])
	}
	layout.sizeVarieties(sizes[len(layout.Knots):], hyper)
	for b := range h.scales {
		h.variance[b] = square(atSize + b)
		h.scales[b] = make([]float64, d)
		for j := range d {
			h.scales[b][j] = math.Exp(hyper[atScale+b] + hyper[hyperOf(j, byRelevance)] + hyper[hyperOf(j, byScale+b)])
		}
	}
	return h
}

// pointNoise is the variance of the mean of a setting's repeats. Its blur must be on the fitted scale.
func (h *hidden) pointNoise(point Point) float64 {
	return h.setting + h.noise/float64(len(point.Y)) + point.Blur
}

// rowNoise is the variance of one weld in a new group.
func (h *hidden) rowNoise() float64 { return h.noise + h.setting + h.group }

// warped bends rows of coordinates into a new matrix.
func (h *hidden) warped(u matrix) matrix {
	dst := newMatrix(u.Rows, u.Cols)
	h.warps.apply(dst, u)
	return dst
}

// scale applies a bank's input weights to warped rows.
func (h *hidden) scale(dst, warped matrix, bank int) {
	kernel.MulRows(dst, warped, h.scales[bank])
}

// direct gives the outputs of the direct nodes, each times its size.
func (h *hidden) direct(dst, warped, fixed matrix) {
	for i := range dst.Rows {
		out := dst.Row(i)
		out[0] = 1
		row := warped.Row(i)
		copy(out[1:], row)
		products := out[1+len(row):]
		for k, pair := range h.layout.pairs {
			products[k] = row[pair.first] * row[pair.second]
		}
		if fixed.Cols > 0 {
			copy(products[len(h.layout.pairs):], fixed.Row(i))
		}
	}
	kernel.MulRows(dst, dst, h.sizes)
}

// enter takes rows of coordinates to their warped ones, and to the outputs of the direct nodes.
func (h *hidden) enter(arena *Arena, u matrix) (warped, direct matrix) {
	warped = arena.Matrix(u.Rows, u.Cols)
	direct = arena.Matrix(u.Rows, h.layout.direct())
	fixed := arena.Matrix(u.Rows, h.layout.fixed())
	h.warps.apply(warped, u)
	h.layout.activateFixed(fixed, u)
	h.direct(direct, warped, fixed)
	return warped, direct
}

// place returns each bank's centres for rows of coordinates.
func (h *hidden) place(u matrix) []matrix {
	warped := h.warped(u)
	centres := make([]matrix, len(h.scales))
	for bank := range centres {
		centres[bank] = h.placeInBank(warped, bank)
	}
	return centres
}

// placeInBank gives warped rows as a bank's centres, one a column.
func (h *hidden) placeInBank(warped matrix, bank int) matrix {
	scaled := newMatrix(warped.Rows, warped.Cols)
	centres := newMatrix(warped.Cols, warped.Rows)
	h.scale(scaled, warped, bank)
	kernel.Transpose(centres, scaled)
	return centres
}

// radial fills dst with the outputs of the first radial nodes, summed over the banks. Its rows must be contiguous.
func (h *hidden) radial(arena *Arena, dst, warped matrix, centres []matrix) {
	defer arena.Rewind(arena.Mark())
	scaled := arena.Matrix(warped.Rows, warped.Cols)
	squared := arena.Matrix(dst.Rows, dst.Cols)
	clear(dst.Data)
	for bank := range centres {
		h.scale(scaled, warped, bank)
		kernel.SquaredDistances(squared, scaled, centres[bank].Block(0, warped.Cols, 0, dst.Cols))
		bankShape(bank).add(dst.Data, squared.Data, h.variance[bank])
	}
}
