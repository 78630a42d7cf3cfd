package elm

import (
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
)

// warp bends [0, 1] onto itself: log(1 + (eᶜ − 1)·u)/c. A curve c above zero is a
// shifted logarithm, zero is no change, and below zero is the mirror image.
// Outside [0, 1] it follows its tangent, so it is defined and monotonic everywhere.
type warp struct{ curve, gain float64 }

func newWarp(curve float64) warp {
	const straight = 1e-6 // nearer zero, the formulas lose their digits
	if math.Abs(curve) < straight {
		curve = straight
	}
	return warp{curve, math.Expm1(curve)}
}

func (w warp) apply(u float64) float64 {
	switch {
	case u <= 0:
		return u * w.slope(0)
	case u >= 1:
		return 1 + (u-1)*w.slope(1)
	}
	return math.Log1p(w.gain*u) / w.curve
}

func (w warp) invert(v float64) float64 {
	switch {
	case v <= 0:
		return v / w.slope(0)
	case v >= 1:
		return 1 + (v-1)/w.slope(1)
	}
	return math.Expm1(w.curve*v) / w.gain
}

// slope is the derivative at u in [0, 1].
func (w warp) slope(u float64) float64 { return w.gain / (w.curve * (1 + w.gain*u)) }

// curveDerivative is the derivative of v = apply(u) with respect to the curve.
func (w warp) curveDerivative(u, v float64) float64 {
	return ((w.gain+1)*u/(1+w.gain*u) - v) / w.curve
}

// inputWarps has a warp for each coordinate, and their numbers as vectors.
type inputWarps struct {
	each                             []warp
	gains, halfCurves, inverseCurves []float64
}

func (w *inputWarps) add(next warp) {
	w.each = append(w.each, next)
	w.gains = append(w.gains, next.gain)
	w.halfCurves = append(w.halfCurves, next.curve/2)
	w.inverseCurves = append(w.inverseCurves, 1/next.curve)
}

// apply bends rows of coordinates, and centres them on zero. dst's rows must be contiguous, and apart from u's.
func (w *inputWarps) apply(dst, u matrix) {
	kernel.MulRows(dst, u, w.gains)
	kernel.Log1p(dst.Data[:dst.Rows*dst.Cols])
	kernel.Standardise(dst, dst, w.halfCurves, w.inverseCurves, 0.5)
	for i := range u.Rows {
		for j, v := range u.Row(i) {
			if v < 0 || v > 1 {
				dst.Row(i)[j] = w.each[j].apply(v) - 0.5
			}
		}
	}
}

// Transform takes a target to the scale on which it is fitted: its range onto
// [0, 1], through a warp, and then to about zero mean and unit variance.
type Transform struct {
	Least  float64 `json:"least"`
	Span   float64 `json:"span"`
	Curve  float64 `json:"curve"`
	Centre float64 `json:"centre"`
	SD     float64 `json:"sd"`

	warp warp
}

// targets is what a Transform needs to know of the training targets.
type targets struct {
	least, span float64
	quantiles   []float64 // on [0, 1]
}

func newTargets(data Data) targets {
	const quantiles = 32
	least, most := math.Inf(1), math.Inf(-1)
	for _, point := range data.Points {
		least, most = min(least, slices.Min(point.Y)), max(most, slices.Max(point.Y))
	}
	t := targets{least: least, span: max(most-least, 1e-9*math.Abs(most), 1e-100)}
	var sample []float64
	for _, point := range data.head(searchPoints).Points {
		sample = append(sample, point.Y[:min(len(point.Y), maxRepeats)]...)
	}
	slices.Sort(sample)
	for i := 1; i < quantiles-1; i++ { // the ends may be outliers
		t.quantiles = append(t.quantiles, (sample[(2*i+1)*len(sample)/(2*quantiles)]-least)/t.span)
	}
	return t
}

// transform limits the curve, since the evidence can grow without bound when many targets tie at one end.
func (t targets) transform(curve float64) Transform {
	const steepest, leastSD = 7, 1e-3
	f := Transform{Least: t.least, Span: t.span, Curve: steepest * math.Tanh(curve/steepest)}
	f.warp = newWarp(f.Curve)
	warped := make([]float64, len(t.quantiles))
	for i, u := range t.quantiles {
		warped[i] = f.warp.apply(u)
	}
	f.Centre, f.SD = meanAndSD(warped)
	f.SD = math.Hypot(f.SD, leastSD)
	return f
}

// scaleBlur takes the points' blur to the fitted scale, as if that had no warp.
func (t targets) scaleBlur(points []Point) []Point {
	if !slices.ContainsFunc(points, func(p Point) bool { return p.Blur > 0 }) {
		return points
	}
	sd := t.span * t.transform(0).SD
	points = slices.Clone(points)
	for i := range points {
		points[i].Blur /= sd * sd
	}
	return points
}

func (f *Transform) apply(y float64) float64 {
	return (f.warp.apply((y-f.Least)/f.Span) - f.Centre) / f.SD
}

// mean averages repeats on the fitted scale.
func (f *Transform) mean(ys []float64) float64 {
	var sum float64
	for _, y := range ys {
		sum += f.apply(y)
	}
	return sum / float64(len(ys))
}

func (f *Transform) invert(t float64) float64 {
	return f.Least + f.Span*f.warp.invert(f.Centre+f.SD*t)
}

// slope is the derivative of apply.
func (f *Transform) slope(y float64) float64 {
	return f.warp.slope(min(max((y-f.Least)/f.Span, 0), 1)) / (f.Span * f.SD)
}

// biasCorrection is what to add before inverting, for a mean rather than a median under noise of that variance.
func (f *Transform) biasCorrection(variance float64) float64 {
	return f.Curve * f.SD * min(variance, 1) / 2
}
