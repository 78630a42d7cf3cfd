package intake

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
)

const (
	formulaRows     = 48 // that a formula must fit
	formulaProbe    = 6  // rows that turn most trials down
	formulaColumns  = 14 // that are tried as terms
	mostTerms       = 3
	fewestForProof  = 10    // different values, below which a fit may be chance
	formulaRounding = 0.015 // of the column's spread, for terms that were rounded after it was worked out
)

// formulaSearch tries sums, differences, products and ratios of columns, each with any scale and offset.
type formulaSearch struct {
	y         []float64
	terms     [][]float64
	tolerance float64
	x         [formulaRows]float64 // the formula that is being tried, by row
}

// formulaOf returns the fewest columns that c is worked out from, to within its rounding, or nil.
// It is nil too if no formula that fits has a term that matters.
func (tr *trainer) formulaOf(c *column, among []*column, matters func(*column) bool) []*column {
	isTerm := func(other *column) bool {
		return slices.Contains(among, other) && 4*filled(other.values) >= 3*len(other.values)
	}
	terms := nearest(tr.columns, c, formulaColumns, isTerm)
	if c != tr.target && !slices.Contains(terms, tr.target) {
		terms = append(terms, tr.target)
	}
	search := formulaSearch{terms: make([][]float64, len(terms))}
	for _, at := range tr.sample {
		isMissing := func(c *column) bool { return math.IsNaN(c.values[at]) }
		if len(search.y) < formulaRows && !isMissing(c) && !slices.ContainsFunc(terms, isMissing) {
			search.y = append(search.y, c.values[at])
			for j, term := range terms {
				search.terms[j] = append(search.terms[j], term.values[at])
			}
		}
	}
	spread := stat.StdDev(search.y, nil)
	step := roundingStep(search.y)
	if len(distinct(search.y, fewestForProof)) < fewestForProof || step > spread/8 {
		return nil
	}
	search.tolerance = 0.35*step + formulaRounding*spread // rounding errs by 0.29 of a step
	var choices [][]int                                   // the shortest first
	for count := 1; count <= min(mostTerms, len(terms)); count++ {
		choices = append(choices, combin.Combinations(len(terms), count)...)
	}
	fitsAndMatters := func(chosen []int) bool {
		return slices.ContainsFunc(chosen, func(j int) bool { return matters(terms[j]) }) && search.fitsAnyWay(chosen)
	}
	if !slices.ContainsFunc(choices, fitsAndMatters) {
		return nil
	}
	var found []*column
	for _, j := range choices[slices.IndexFunc(choices, search.fitsAnyWay)] {
		found = append(found, terms[j])
	}
	return found
}

// fitsAnyWay tries the terms with every choice of signs, as a sum and as a product.
func (s *formulaSearch) fitsAnyWay(chosen []int) bool {
	for inverted := range 1 << len(chosen) {
		for _, product := range []bool{false, true} {
			if s.fits(chosen, inverted, product, formulaProbe, 2) && s.fits(chosen, inverted, product, len(s.y), 1) {
				return true
			}
		}
	}
	return false
}

// fits tries one formula on the first rows. Bit k of inverted subtracts term k, or divides by it.
func (s *formulaSearch) fits(chosen []int, inverted int, product bool, rows int, slack float64) bool {
	x := s.x[:rows]
	clear(x)
	for i := range rows {
		if product {
			x[i] = 1
		}
		for k, j := range chosen {
			switch term, invert := s.terms[j][i], inverted>>k&1 == 1; {
			case product && invert:
				x[i] /= term
			case product:
				x[i] *= term
			case invert:
				x[i] -= term
			default:
				x[i] += term
			}
		}
	}
	y := s.y[:rows]
	r := stat.Correlation(x, y, nil)
	if math.IsNaN(r) {
		return rows < len(s.y) // the first rows may repeat one setting
	}
	return stat.StdDev(y, nil)*math.Sqrt(max(0, 1-r*r)) <= slack*s.tolerance
}

// roundingStep gives the last decimal place that the values use, down to a millionth.
func roundingStep(values []float64) float64 {
	step := 1.0
	isFiner := func(value float64) bool { return math.Abs(math.Remainder(value/step, 1)) > 1e-4 }
	for step > 1e-6 && slices.ContainsFunc(values, isFiner) {
		step /= 10
	}
	return step
}
