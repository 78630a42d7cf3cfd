package weldmodel

import (
	"cmp"
	"context"
	"math"
	"slices"

	"thinwall/internal/models/elm"
	"thinwall/internal/numeric/parallel"
)

const (
	// leastScreened is the fewest rows among which one can stand out.
	leastScreened = 10
	maxPilots     = 4
	// pilotRepeats of a setting go into a pilot.
	pilotRepeats = 4
	// The limits are in spreads from the pilot's answer. A row past strayLimit is kept out of the pilot. It is
	// a slip if one slip of the hand would bring it within mendedLimit, or if it is past grossLimit.
	strayLimit  = 4.5
	grossLimit  = 6.5
	roughLimit  = 3.5
	mendedLimit = 3
	// It must also miss by strayShare of the targets' SD, or it may be fine detail.
	// Far past grossLimit, leastShare will do.
	strayShare = 0.25
	leastShare = 0.05
	// An input that lies isolatedSpans of the range beyond the others is suspect, even if the pilot is too
	// unsure there to miss it. One that no slip explains must lie remoteSpans beyond them.
	isolatedSpans = 1.5
	remoteSpans   = 3
	// Past mostSlips of the rows, they are a part of the process.
	mostSlips = 0.2
)

// screen looks for slips. It fits a pilot to the rows that agree with one another, and judges the rest by it.
type screen struct {
	*trainer
	settingOf []int  // by row
	bulks     []bulk // by input
	// withheld rows are kept out of the pilot. Those that a pilot without strays has cleared are not withheld again.
	withheld, cleared map[int]bool

	pilot      elm.Pilot
	answerer   answerer
	sampled    []int   // the pilot's rows
	passedOver []int   // withheld rows that would have been among them
	known      []Input // the pilot's rows' inputs
	targetSD   float64
}

// findSlips lists the rows that look like slips, in the table's order.
func (t *trainer) findSlips(ctx context.Context) ([]Slip, error) {
	if len(t.data.Y) < leastScreened {
		return nil, nil
	}
	s := &screen{trainer: t, withheld: map[int]bool{}, cleared: map[int]bool{}}
	s.settingOf = make([]int, len(t.data.Y))
	for i, rows := range t.split.rows {
		for _, row := range rows {
			s.settingOf[row] = i
		}
	}
	s.withholdFarRows()
	if points := s.samplePoints(); points != nil {
		s.withhold(elm.RoughStrays(ctx, s.sample(points), roughLimit))
	}
	for round := 1; ; round++ {
		usable, err := s.fitPilot(ctx)
		if !usable {
			return nil, err
		}
		if round == maxPilots || !s.revise() {
			break
		}
	}
	slips := s.judgeAll(ctx)
	if float64(len(slips)) > mostSlips*float64(len(t.data.Y)) {
		slips = nil
	}
	return slips, ctx.Err()
}

// bulk is where all but a twentieth at either end of a column's values lie.
type bulk struct {
	low, median, high float64
	// A tail belongs to the column for as long as it goes on without a break. It may reach from least to most.
	least, most float64
}

func newBulk(values []float64) bulk {
	values = slices.DeleteFunc(values, math.IsNaN)
	if len(values) < leastScreened {
		return bulk{-MaxMagnitude, 0, MaxMagnitude, -MaxMagnitude, MaxMagnitude}
	}
	slices.Sort(values)
	tail := max(len(values)/20, min(len(values)/10, 3))
	b := bulk{low: values[tail], median: values[len(values)/2], high: values[len(values)-1-tail]}
	b.most = b.follow(values[len(values)-1-tail:], 1)
	slices.Reverse(values)
	b.least = b.follow(values[len(values)-1-tail:], -1)
	return b
}

// follow takes a tail from the bulk's end outwards. A break is a gap of over half the way from the median.
func (b bulk) follow(tail []float64, outwards float64) (reach float64) {
	end := tail[0]
	allowed := func() float64 { return max(math.Abs(end-b.median)/2, (b.high-b.low)/4) }
	for _, v := range tail[1:] {
		if math.Abs(v-end) > allowed() {
			break
		}
		end = v
	}
	return end + math.Copysign(allowed(), outwards)
}

func (b bulk) excludes(v float64) bool { return v < b.least || v > b.most }

// beyondTail tells a value that even the long tail of a skewed column would not reach.
func (b bulk) beyondTail(v float64) bool {
	const mostSkew = 5
	own := b.high - b.median
	other := b.median - b.low
	if v < b.median {
		own, other = other, own
	}
	skew := min(own/max(other, 1/MaxMagnitude), mostSkew)
	return max(b.low-v, v-b.high) > own*(skew-0.5)
}

// withholdFarRows withholds the rows with a value that could set the pilot's scale by itself.
func (s *screen) withholdFarRows() {
	sample := s.data.Select(evenSample(s.data.measured(), gapSample))
	for j, in := range s.data.Inputs {
		var values []float64
		for i := 0; !in.IsText() && i < len(sample.Y); i++ {
			values = append(values, sample.row(i)[j])
		}
		s.bulks = append(s.bulks, newBulk(values))
	}
	target := newBulk(sample.Y)
	for i, y := range s.data.Y {
		if target.excludes(y) && target.beyondTail(y) || len(s.farInputs(i)) > 0 {
			s.withheld[i] = true
		}
	}
}

func (s *screen) farInputs(row int) (inputs []int) {
	for _, column := range s.encoder.columns {
		if s.bulks[column.input].excludes(s.data.row(row)[column.input]) {
			inputs = append(inputs, column.input)
		}
	}
	return inputs
}

// samplePoints makes each row a point of its own, so that one repeat can stand out from the others.
// It gives nil if nothing could be fitted to them.
func (s *screen) samplePoints() []elm.Point {
	var points []elm.Point
	s.sampled = nil
	s.passedOver = nil
	repeats := max(pilotRepeats, elm.PilotPoints/len(s.split.points))
	for i := 0; i < len(s.split.points) && len(points) < elm.PilotPoints; i++ {
		for _, row := range evenSample(s.split.rows[i], repeats) {
			if s.withheld[row] {
				s.passedOver = append(s.passedOver, row)
			} else if len(points) < elm.PilotPoints {
				points = append(points, s.point(row))
				s.sampled = append(s.sampled, row)
			}
		}
	}
	sample := s.data.Select(s.sampled)
	if len(points) < MinRows || checkVaries(sample) != nil {
		return nil
	}
	s.known = describe(sample.Inputs, sample.X)
	s.targetSD = sample.describeTarget().SD
	return points
}

func (s *screen) point(row int) elm.Point {
	return elm.Point{Row: row, Y: s.data.Y[row : row+1], Group: s.split.points[s.settingOf[row]].Group}
}

func (s *screen) fitPilot(ctx context.Context) (usable bool, err error) {
	points := s.samplePoints()
	if points == nil {
		return false, nil
	}
	points, err = s.blurred(ctx, points)
	if err != nil {
		return false, err
	}
	s.pilot, err = elm.FitPilot(ctx, s.sample(points), strayLimit)
	if err != nil {
		// A table that the pilot cannot fit may still suit the method that was asked for.
		return false, ctx.Err()
	}
	s.answerer = answerer{network: s.pilot, encoder: s.encoder, floor: math.Inf(-1)}
	s.answerer.measureBlur(s.data, points)
	return true, nil
}

// withhold takes places among the pilot's points.
func (s *screen) withhold(strays []int) (changed bool) {
	for _, place := range strays {
		if row := s.sampled[place]; !s.cleared[row] {
			s.withheld[row] = true
			changed = true
		}
	}
	return changed
}

// revise withholds the pilot's strays, and gives back the rows that it explains, so that it can judge their like.
func (s *screen) revise() (changed bool) {
	unsettled := s.withhold(s.pilot.Strays)
	for _, row := range s.passedOver {
		if _, slipped := s.farSlip(row); !slipped && s.surprise(s.data.row(row), s.data.Y[row]) < strayLimit {
			delete(s.withheld, row)
			s.cleared[row] = !unsettled
			changed = true
		}
	}
	return changed || unsettled
}

// surprise is the pilot's miss in spreads. A pilot of few rows is too sure of itself, so it counts for less.
func (s *screen) surprise(row []float64, y float64) float64 {
	widths, spreads := s.answerer.widthsAndSpreads(row)
	return s.pilot.Miss(widths[0], y) / spreads[0] / (1 + 5/float64(len(s.sampled)))
}

// judgeAll judges every row that the pilot was not fitted to.
func (s *screen) judgeAll(ctx context.Context) []Slip {
	const chunk = 4096
	_, spreads := s.answerer.widthsAndSpreads(s.data.Select(s.sampled).X)
	leastMiss := max(strayLimit*slices.Min(spreads), leastShare*s.targetSD)
	misses := make([]float64, 0, len(s.data.Y))
	var suspects []int
	for x := range slices.Chunk(s.data.X, chunk*len(s.data.Inputs)) {
		if parallel.Yield(ctx) != nil {
			return nil
		}
		for _, width := range s.answerer.widths(x) {
			row := len(misses)
			misses = append(misses, s.data.Y[row]-width)
			if s.withheld[row] || math.Abs(misses[row]) > leastMiss && !slices.Contains(s.sampled, row) {
				suspects = append(suspects, row)
			}
		}
	}
	var slips, strays []Slip
	for _, row := range suspects {
		if parallel.Yield(ctx) != nil {
			return nil
		}
		if slip, slipped := s.farSlip(row); slipped {
			slips = append(slips, slip)
		} else if slip, slipped := s.straySlip(row, misses[row]); slipped {
			strays = append(strays, slip)
		}
	}
	slips = append(s.rareValues(slips), s.confirm(ctx, s.loneRows(strays, misses))...)
	slices.SortFunc(slips, func(a, b Slip) int { return cmp.Compare(a.Index, b.Index) })
	return slips
}

// farSlip finds an input that lies far from the others, and would fit the row with one slip undone.
// The pilot is unsure of anything so far away, so the row's miss may be no evidence. Then the distance must be.
func (s *screen) farSlip(row int) (Slip, bool) {
	x := s.data.row(row)
	for _, j := range s.farInputs(row) {
		in := &s.known[j]
		beyond := max(in.Min-x[j], x[j]-in.Max)
		isolated := beyond > isolatedSpans*in.span() && s.bulks[j].beyondTail(x[j])
		if !isolated && s.surprise(x, s.data.Y[row]) < mendedLimit || s.usualForVariety(row, j) {
			continue
		}
		slip := Slip{Index: row, Column: in.Name, Value: x[j], input: j}
		slip.Expected, slip.mended = s.mendInput(row, j)
		// So far out, a row supports no answer, and would void the range guard.
		if slip.mended || isolated && in.varies() && beyond > remoteSpans*in.span() {
			return slip, true
		}
	}
	return Slip{}, false
}

// usualForVariety tells whether most settings of one of the row's small batches are as far out on that input.
func (s *screen) usualForVariety(row, input int) bool {
	return slices.ContainsFunc(s.split.batches, func(b batch) bool {
		if len(b.settings) > smallBatch || s.data.row(row)[b.input] != b.value {
			return false
		}
		far := 0
		for _, i := range b.settings {
			if s.bulks[input].excludes(s.data.row(s.split.points[i].Row)[input]) {
				far++
			}
		}
		return far > max(len(b.settings)/2, 1)
	})
}

// straySlip judges a row by its miss.
func (s *screen) straySlip(row int, miss float64) (Slip, bool) {
	x, y := s.data.row(row), s.data.Y[row]
	surprise := s.surprise(x, y)
	share := math.Abs(miss) / s.targetSD
	if surprise < strayLimit || share < leastShare || share < strayShare && surprise < 2*grossLimit {
		return Slip{}, false
	}
	slip := Slip{Index: row, Column: s.data.Target.Name, Value: y, Expected: y - miss, input: noInput}
	if slices.ContainsFunc(mends(y), func(mended float64) bool { return s.surprise(x, mended) < mendedLimit }) {
		return slip, true
	}
	// Some slip in some input can explain nearly any miss, so that is no evidence, and no input is named.
	return slip, surprise > grossLimit && s.familiar(x)
}

// familiar tells whether the pilot has seen settings like a row's.
func (s *screen) familiar(row []float64) bool {
	return !slices.ContainsFunc(s.encoder.columns, func(column encodedColumn) bool {
		return !s.known[column.input].near(row[column.input]) && !math.IsNaN(row[column.input])
	})
}

func (in *Input) near(v float64) bool { return max(in.Min-v, v-in.Max) <= in.span()/4 }

// mendInput finds the value that an input most likely had before a slip, if any fits the row. Else it gives the median.
func (s *screen) mendInput(row, input int) (best float64, ok bool) {
	x := slices.Clone(s.data.row(row))
	least := strayLimit
	best = s.bulks[input].median
	for _, mended := range mends(x[input]) {
		if !s.known[input].trained().covers(mended) || s.bulks[input].excludes(mended) {
			continue
		}
		x[input] = mended
		if surprise := s.surprise(x, s.data.Y[row]); surprise < least {
			least = surprise
			best = mended
			ok = true
		}
	}
	return best, ok
}
