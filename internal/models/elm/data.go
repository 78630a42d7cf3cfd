// Package elm fits extreme learning machines: networks of one hidden layer whose
// output weights come from a regularised least-squares solve.
//
// A Network has sigmoid nodes, as published. An Ensemble has radial, pair, knot
// and step nodes, and L-BFGS tunes only a few scales for each input. A Compact stands in for it, to answer quickly.
//
// The Ensemble's terms are those of Gaussian processes. The evidence is the marginal likelihood.
// A bank of radial nodes is one Matérn term of the covariance function, and an input's relevance
// is its inverse length scale. LOO stands for leaving out one point, or one group.
package elm

import (
	"context"
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
	"thinwall/internal/optim"
)

type matrix = kernel.Matrix[float64]

func newMatrix(rows, cols int) matrix { return kernel.NewMatrix[float64](rows, cols) }

// Point is one distinct setting of the inputs, with every measurement made there.
type Point struct {
	Row int // what to ask Data.Read for; no two points share one
	Y   []float64
	// Group is shared by points whose errors may have a common cause. It is not negative.
	Group int
	// Blur is the variance that the point's missing inputs add to its target. A Network ignores it.
	Blur float64
}

// Data is a training set. Its points must be in random order, since any prefix
// may serve as a sample, and there must be at least one.
type Data struct {
	Inputs int
	Points []Point
	// Varieties come in the order of their need. A Network ignores them.
	Varieties []Variety
	// Read fills dst with a row's inputs. It is called concurrently.
	Read func(row int, dst []float64)

	// The steady inputs are read as their group's mean.
	steady     []int
	groupMeans map[int][]float64
}

// Config holds the settings of a fit.
type Config struct {
	// Hidden is the number of sigmoid nodes of a Network, or the most centres of an Ensemble.
	Hidden int
	// Swarm gives any fit its seed and workers. With a method, it tunes a Network's input weights.
	Swarm optim.Swarm
	// Progress, if set, is told the share of the work that is done.
	Progress func(fraction float64)
}

// Predictor is a fitted network. It is safe for concurrent use.
type Predictor interface {
	// Prepare checks a decoded network, and readies it for rows of that many inputs.
	Prepare(inputs int) error
	// Predict answers each row of x. Unless spread is nil it gets the size of the
	// error to expect, which is positive but not calibrated. A row's numbers do
	// not depend on the other rows.
	Predict(arena *Arena, x kernel.Matrix[float64], mean, spread []float64)
}

// Part is a part of the spreads that a Predictor is asked for. It keeps nil nil.
func Part(spreads []float64, from, to int) []float64 {
	if spreads == nil {
		return nil
	}
	return spreads[from:to]
}

// Fit trains one kind of Predictor, and gives its search's best fitness at each step.
type Fit func(ctx context.Context, data Data, config Config) (Predictor, []float64, error)

func (c Config) report(fraction float64) {
	if c.Progress != nil {
		c.Progress(fraction)
	}
}

func (p Point) mean() float64 {
	var sum float64
	for _, y := range p.Y {
		sum += y
	}
	return sum / float64(len(p.Y))
}

func (d Data) head(points int) Data {
	d.Points = d.Points[:min(points, len(d.Points))]
	return d
}

// read fills dst with a point's inputs.
func (d Data) read(point Point, dst []float64) {
	d.Read(point.Row, dst)
	if mean, several := d.groupMeans[point.Group]; several {
		for _, j := range d.steady {
			dst[j] = mean[j]
		}
	}
}

// byGroup gives the points with each group's together, and otherwise in their order.
func byGroup(points []Point) []Point {
	keys := make([]int, len(points))
	for i, point := range points {
		keys[i] = point.Group*len(points) + i
	}
	slices.Sort(keys)
	ordered := make([]Point, len(points))
	for i, key := range keys {
		ordered[i] = points[key%len(points)]
	}
	return ordered
}

// small tells whether the points are of at most fewGroups.
func (d Data) small() bool {
	groups := map[int]bool{}
	for i := 0; i < len(d.Points) && len(groups) <= fewGroups; i++ {
		groups[d.Points[i].Group] = true
	}
	return len(groups) <= fewGroups
}

// Scaler maps each column linearly onto a standard range.
type Scaler struct {
	Origin Floats `json:"origin"`
	Factor Floats `json:"factor"` // zero for a constant column
}

// farthest bounds a scaled input, so that no extrapolation overflows.
const farthest = 1e6

// newScaler maps the training range of each input onto [low, 1].
func newScaler(data Data, low float64) Scaler {
	row := make([]float64, data.Inputs)
	least, most := make([]float64, data.Inputs), make([]float64, data.Inputs)
	data.Read(data.Points[0].Row, least)
	copy(most, least)
	for _, point := range data.Points {
		data.Read(point.Row, row)
		for j, v := range row {
			least[j], most[j] = min(least[j], v), max(most[j], v)
		}
	}
	for _, v := range data.Varieties {
		least[v.Input], most[v.Input] = min(least[v.Input], v.Value), max(most[v.Input], v.Value)
	}
	s := Scaler{Origin: least, Factor: make([]float64, data.Inputs)}
	for j := range row {
		if Varies(least[j], most[j]) {
			s.Factor[j] = (1 - low) / (most[j] - least[j])
			s.Origin[j] -= low / s.Factor[j]
		}
	}
	return s
}

// Varies reports whether a range is wider than round-off.
func Varies(least, most float64) bool {
	return most-least > max(1e-13*math.Abs(most), 1e-100)
}

// Apply scales the rows of src into the first columns of dst, which may be src.
func (s Scaler) Apply(dst, src matrix) {
	kernel.Standardise(dst.Block(0, src.Rows, 0, src.Cols), src, s.Origin, s.Factor, farthest)
}

// Fits reports whether the scaler is for that many columns.
func (s Scaler) Fits(columns int) bool {
	return len(s.Origin) == columns && len(s.Factor) == columns
}

// read fills x with the scaled inputs of points, leaving any further columns alone.
func (s Scaler) read(x matrix, data Data, points []Point) {
	for i, point := range points {
		data.read(point, x.Row(i)[:data.Inputs])
	}
	s.Apply(x, x.Block(0, len(points), 0, data.Inputs))
}
