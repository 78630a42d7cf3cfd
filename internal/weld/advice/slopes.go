package advice

import (
	"math"
	"slices"

	"thinwall/internal/numeric/number"
)

// slopeStep is the share of a range over which a slope is taken. It is well above the
// round-off of a compact model, which works in single precision.
const slopeStep = 2e-3

// gradient is the change in width as each free input crosses its range.
func (k *seeker) gradient(p setting) []float64 {
	rows := slices.Repeat(p.row, len(k.free))
	for f, a := range k.free {
		rows[f*len(p.row)+a.input] += slopeStep * k.span(a)
	}
	slopes := k.process.widths(rows)
	for f := range slopes {
		slopes[f] = (slopes[f] - p.width) / slopeStep
	}
	return slopes
}

// moved shifts the free inputs by length × direction, in ranges, and keeps them within range.
func (k *seeker) moved(row, direction []float64, length float64) setting {
	row = slices.Clone(row)
	for f, a := range k.free {
		row[a.input] = a.snap(row[a.input] + length*direction[f]*k.span(a))
	}
	return k.at(row)
}

// towards gives the direction that takes the free inputs from one row to another at length 1.
func (k *seeker) towards(from, to []float64) []float64 {
	direction := make([]float64, len(k.free))
	for f, a := range k.free {
		direction[f] = (to[a.input] - from[a.input]) / k.span(a)
	}
	return direction
}

// withExtremes predicts the starts, and adds where the widest climb to and the narrowest descend to.
func (k *seeker) withExtremes(starts [][]float64) []setting {
	pool := k.atEach(starts)
	sorted := slices.SortedStableFunc(slices.Values(pool), byWidth)
	for i := range min(2, len(sorted)) {
		pool = append(pool, k.climb(sorted[i], -1), k.climb(sorted[len(sorted)-1-i], 1))
	}
	return pool
}

func (k *seeker) climb(p setting, sign float64) setting {
	length := 0.5
	for step := 0; step < seekSteps && k.ctx.Err() == nil; step++ {
		direction := k.gradient(p)
		steepest := 0.0
		for f, a := range k.free {
			if up := sign*direction[f] > 0; up && p.row[a.input] < a.upper || !up && p.row[a.input] > a.lower {
				steepest = max(steepest, math.Abs(direction[f]))
			}
		}
		for length *= 2; ; length /= 3 {
			if steepest == 0 || length < 1e-3 {
				return p
			}
			next := k.moved(p.row, direction, sign*length/steepest)
			if sign*(next.width-p.width) > 0 && k.nearData(next.row) {
				p = next
				break
			}
		}
	}
	return p
}

// crossings finds the width on lines between starts that lie either side of it.
func (k *seeker) crossings(pool []setting) []setting {
	var found []setting
	tries := 0
	for i, a := range pool {
		for _, b := range pool[:i] {
			if len(found) == seekStarts || tries == 10*seekStarts || k.ctx.Err() != nil {
				return found
			}
			if k.miss(a)*k.miss(b) > 0 || !k.sameValues(a, b) {
				continue
			}
			tries++
			if p, ok := k.root(b, k.towards(b.row, a.row), 1, a); ok {
				found = append(found, p)
			}
			break
		}
	}
	return found
}

func (k *seeker) sameValues(a, b setting) bool {
	return !slices.ContainsFunc(k.axes, func(few *axis) bool {
		return few.values != nil && a.row[few.input] != b.row[few.input]
	})
}

// land moves from p to the width along the cheapest direction that the gradient gives.
func (k *seeker) land(p setting, gradient []float64) (setting, bool) {
	if k.reaches(p) {
		return p, k.nearData(p.row)
	}
	direction := make([]float64, len(k.free))
	var slope float64
	for f, a := range k.free {
		direction[f] = gradient[f] / k.weight[a.input]
		slope += gradient[f] * direction[f]
	}
	length := -k.miss(p) / slope
	for tries := 0; tries < 6 && number.Finite(length); tries++ {
		length *= 1.5 + float64(tries)
		if end := k.moved(p.row, direction, length); k.miss(end)*k.miss(p) <= 0 {
			return k.root(p, direction, length, end)
		}
	}
	return p, false
}

// root finds the width between start and end, which is length along direction, by the Illinois method.
func (k *seeker) root(start setting, direction []float64, length float64, end setting) (setting, bool) {
	a := 0.0
	missA := k.miss(start)
	b := length
	missB := k.miss(end)
	for step := 0; step < 30 && !k.reaches(end); step++ {
		next := b - missB*(b-a)/(missB-missA)
		end = k.moved(start.row, direction, next)
		if k.miss(end)*missB < 0 {
			a = b
			missA = missB
		} else {
			missA /= 2
		}
		b = next
		missB = k.miss(end)
	}
	return end, k.reaches(end) && k.nearData(end.row)
}

// slide moves a setting towards home while it keeps its width.
func (k *seeker) slide(p setting) setting {
	for step := 0; step < seekSteps && k.ctx.Err() == nil; step++ {
		gradient := k.gradient(p)
		homeward := k.towards(p.row, k.home)
		before := k.cost(p)
		for share := 1.0; share > 0.1; share /= 2 {
			next, ok := k.land(k.moved(p.row, homeward, share), gradient)
			if ok && k.cost(next) < before {
				p = next
				break
			}
		}
		if before-k.cost(p) <= 0.001*math.Abs(before) {
			break
		}
	}
	return p
}
