package elm

import (
	"cmp"
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
)

// Layout is the part of an ensemble's hidden layer that its members share.
//
// A row's coordinates are its inputs on [0, 1] and then its steps, so that a
// step can interact with the other inputs.
type Layout struct {
	Scaler Scaler `json:"scaler"`
	Steps  []Node `json:"steps"`
	// Each pair of the Paired inputs, and each with itself, has a node for their product.
	Paired []int `json:"paired,omitempty"`
	// Knots are sigmoids on single inputs. A layout has pairs or knots, which share one size.
	Knots []Node `json:"knots,omitempty"`
	// Each of the Varieties has an offset, and a slope along each input in Sloped.
	Varieties []Node `json:"varieties,omitempty"`
	Sloped    []int  `json:"sloped,omitempty"`

	pairs []pair
}

type pair struct{ first, second int }

// Node looks at one scaled input: as a step from 0 to 1, or as a sigmoid of that steepness.
type Node struct {
	Input     int     `json:"input"`
	At        float64 `json:"at"`
	Steepness float64 `json:"steepness"`
}

const (
	// maxPaired bounds the pair nodes, whose number grows with the square of the inputs.
	maxPaired     = 16
	knotsPerInput = 5
	maxKnots      = 256
)

func (l *Layout) inputs() int      { return len(l.Scaler.Origin) }
func (l *Layout) coordinates() int { return l.inputs() + len(l.Steps) }

// direct counts the nodes that are not radial: a constant, a line for each coordinate, the pairs, and the fixed ones.
func (l *Layout) direct() int { return 1 + l.coordinates() + len(l.pairs) + l.fixed() }

// fixed counts the nodes whose shape no hyperparameter changes: the knots, and then the varieties' nodes.
func (l *Layout) fixed() int { return len(l.Knots) + l.varietyNodes() }

func newLayout(data Data) Layout {
	l := Layout{Scaler: newScaler(data, 0)}
	sample := l.read(data, data.head(searchPoints).Points)
	if data.small() {
		l.addPairs(sample)
	} else {
		l.addKnots(sample)
	}
	l.addVarieties(data.Varieties, sample)
	return l
}

// addPairs gives a small design the terms of a response surface. Of many inputs, it takes those with the most levels.
func (l *Layout) addPairs(sample matrix) {
	levels := make([]int, l.inputs())
	for j := range levels {
		levels[j] = len(distinctValues(sample, j))
		l.Paired = append(l.Paired, j)
	}
	slices.SortStableFunc(l.Paired, func(a, b int) int { return cmp.Compare(levels[b], levels[a]) })
	l.Paired = l.Paired[:min(len(l.Paired), maxPaired)]
	l.listPairs()
}

// addKnots gives each input a curve of its own over its whole range. Radial
// nodes may lose that, since they are tuned on blocks that each see only a part of it.
func (l *Layout) addKnots(sample matrix) {
	for j := range l.inputs() {
		levels := distinctValues(sample, j)
		gaps := len(levels) - 1
		knots := min(gaps, knotsPerInput, maxKnots/l.inputs())
		for k := 0; k < knots && gaps > 1; k++ {
			low, high := levels[k*gaps/knots], levels[(k+1)*gaps/knots]
			l.Knots = append(l.Knots, Node{Input: j, At: (low + high) / 2, Steepness: 2.5 / max(high-low, leastGap)})
		}
	}
}

func (l *Layout) listPairs() {
	l.pairs = nil
	for k, first := range l.Paired {
		for _, second := range l.Paired[:k+1] {
			l.pairs = append(l.pairs, pair{first, second})
		}
	}
}

func distinctValues(m matrix, column int) []float64 {
	values := make([]float64, m.Rows)
	for i := range values {
		values[i] = m.Row(i)[column]
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// read returns the coordinates of points.
func (l *Layout) read(data Data, points []Point) matrix {
	u := newMatrix(len(points), l.coordinates())
	l.Scaler.read(u, data, points)
	l.addSteps(u)
	return u
}

// addSteps completes rows whose inputs are in place. A step climbs over the gap
// in which it was found, so predictions stay continuous.
func (l *Layout) addSteps(u matrix) {
	for i := range u.Rows {
		row := u.Row(i)
		for k, step := range l.Steps {
			row[l.inputs()+k] = min(max(0.5+(row[step.Input]-step.At)*step.Steepness, 0), 1)
		}
	}
}

// activateFixed gives each fixed node's output, centred on zero. dst's rows must be contiguous.
func (l *Layout) activateFixed(dst, u matrix) {
	for i := range dst.Rows {
		out := dst.Row(i)
		row := u.Row(i)
		for k, knot := range l.Knots {
			out[k] = (row[knot.Input] - knot.At) * knot.Steepness / 2
		}
	}
	kernel.Tanh(dst.Data)
	for i := 0; len(l.Varieties) > 0 && i < dst.Rows; i++ {
		l.activateVarieties(dst.Row(i)[len(l.Knots):], u.Row(i))
	}
}

func (l *Layout) valid(inputs int) bool {
	unknown := func(input int) bool { return input < 0 || input >= inputs }
	misplaced := func(n Node) bool {
		return unknown(n.Input) || !(math.Abs(n.At) <= 1 && n.Steepness > 0 && n.Steepness <= 1e10)
	}
	return l.Scaler.Fits(inputs) && len(l.Paired) <= maxPaired &&
		!slices.ContainsFunc(slices.Concat(l.Sloped, l.Paired), unknown) &&
		!slices.ContainsFunc(slices.Concat(l.Steps, l.Knots, l.Varieties), misplaced)
}
