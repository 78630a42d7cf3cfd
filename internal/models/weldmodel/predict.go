package weldmodel

import (
	"math"

	"thinwall/internal/models/elm"
	"thinwall/internal/numeric/bounds"
)

// batchRows is how many rows go through a network at once: few enough to stay in cache.
const batchRows = 32

// Prediction is the answer for one weld.
type Prediction struct {
	Width    float64         `json:"width"`
	Interval bounds.Interval `json:"interval"`
	// Spread is what the calibration scales into an interval.
	Spread float64 `json:"-"`
}

// answerer runs rows through a network.
type answerer struct {
	network elm.Predictor
	encoder encoder
	floor   float64 // no answer is below it
}

// floorFor keeps answers positive when all training targets were.
func floorFor(leastTarget float64) float64 {
	if leastTarget < 0 {
		return math.Inf(-1)
	}
	return leastTarget / 10
}

// answer fills widths and, unless it is nil, spreads.
func (a *answerer) answer(x, widths, spreads []float64) {
	arena := elm.NewArena()
	defer arena.Release()
	for from := 0; from < len(widths); from += blockRows {
		to := min(from+blockRows, len(widths))
		a.answerBlock(arena, x[from*a.encoder.inputs:], widths[from:to], elm.Part(spreads, from, to), nil)
	}
}

func (a *answerer) widths(x []float64) []float64 {
	widths := make([]float64, len(x)/a.encoder.inputs)
	a.answer(x, widths, nil)
	return widths
}

func (a *answerer) widthsAndSpreads(x []float64) (widths, spreads []float64) {
	widths = make([]float64, len(x)/a.encoder.inputs)
	spreads = make([]float64, len(widths))
	a.answer(x, widths, spreads)
	return widths, spreads
}

// answerBlock is answer for up to blockRows. It returns the rows that leave a trained range
// or, unless it is nil, the region.
func (a *answerer) answerBlock(arena *elm.Arena, x, widths, spreads []float64, region *Region) (unusual rowSet) {
	defer arena.Rewind(arena.Mark())
	features := arena.Matrix(len(widths), a.encoder.features)
	unusual = a.encoder.encodeRows(features, x)
	if region != nil {
		unusual |= region.farRows(arena, features)
	}
	for from := 0; from < len(widths); from += batchRows {
		to := min(from+batchRows, len(widths))
		a.network.Predict(arena, features.RowRange(from, to), widths[from:to], elm.Part(spreads, from, to))
	}
	for i, width := range widths {
		widths[i] = max(width, a.floor)
	}
	for i := 0; len(a.encoder.gaps) > 0 && i < len(spreads); i++ {
		spreads[i] = math.Hypot(spreads[i], math.Sqrt(blurOf(a.encoder.gaps, x[i*a.encoder.inputs:])))
	}
	return unusual
}

// Widths predicts len(widths) rows of x, which is row-major in the order of Inputs.
// Finite inputs give finite widths; CheckRow says whether to trust them.
func (m *Model) Widths(x, widths []float64) {
	m.answerer.answer(x, widths, nil)
}

// NoInterval is the level at which Predict and Assess give widths alone.
const NoInterval = 0

// Predict is Widths with intervals, at a level that CheckLevel accepts.
func (m *Model) Predict(x []float64, level float64, out []Prediction) { m.Assess(x, level, out, nil) }

// Assess is Predict that also marks, unless usual is nil, the rows in which CheckRow would find nothing.
// That is quicker than asking it of each. It may leave such a row unmarked.
func (m *Model) Assess(x []float64, level float64, out []Prediction, usual []bool) {
	arena := elm.NewArena()
	defer arena.Release()
	a := &m.answerer
	widths := arena.Vector(min(blockRows, len(out)))
	var spreads []float64
	var factor, least float64
	if level != NoInterval {
		spreads = arena.Vector(len(widths))
		factor, least = m.Calibration.halfWidth(level)
	}
	var region *Region
	if usual != nil {
		region = &m.Region
	}
	for from := 0; from < len(out); from += blockRows {
		rows := min(blockRows, len(out)-from)
		unusual := a.answerBlock(arena, x[from*a.encoder.inputs:], widths[:rows], elm.Part(spreads, 0, rows), region)
		for i := 0; len(m.Varieties) > 0 && usual != nil && i < rows; i++ {
			if v, _ := m.outsideVariety(x[(from+i)*a.encoder.inputs:]); v != nil {
				unusual |= only(i)
			}
		}
		for i := 0; len(m.Calibration.Widenings) > 0 && spreads != nil && i < rows; i++ {
			spreads[i] *= wideningOf(m.Calibration.Widenings, x[(from+i)*a.encoder.inputs:])
		}
		for i, width := range widths[:rows] {
			out[from+i] = Prediction{Width: width}
			if spreads != nil {
				half := max(factor*spreads[i], least)
				lower := max(width-half, min(a.floor, 0))
				out[from+i].Interval = bounds.Interval{Lower: lower, Upper: width + half, Level: level}
				out[from+i].Spread = spreads[i]
			}
			if usual != nil {
				usual[from+i] = unusual&only(i) == 0
			}
		}
	}
}
