package synthetic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"thinwall/internal/models/weldmodel"
)

// Family says how an experiment is run. Its sizes are shares of the response's SD over the settings.
type Family struct {
	Name string
	// A setting is welded from LeastRepeats to MostRepeats times.
	LeastRepeats, MostRepeats int
	// Between is the largest error that a setting's welds share, and Within the largest of one weld. Each
	// experiment draws its own, down to a quarter of that.
	Between, Within float64
	// Logged experiments note what the sensors read: two settings scatter, and so does a further input.
	Logged bool
}

// Families run from a simulation's smooth results to a production log.
var Families = []Family{
	{Name: "smooth", LeastRepeats: 1, MostRepeats: 1, Within: 0.08},
	{Name: "single", LeastRepeats: 1, MostRepeats: 1, Within: 0.7},
	{Name: "repeated", LeastRepeats: 3, MostRepeats: 5, Between: 0.5, Within: 0.5},
	{Name: "logged", LeastRepeats: 4, MostRepeats: 30, Between: 0.7, Within: 1.2, Logged: true},
}

// Experiment invents a design and a response, and welds them. Each setting is a group.
func (f Family) Experiment(random *rand.Rand) *weldmodel.Dataset {
	settings := newDesign(random)
	factors := len(settings[0])
	response := newResponse(factors, random)
	truths := make([]float64, len(settings))
	for i, setting := range settings {
		truths[i] = response(setting)
	}
	mean, sd := stat.MeanStdDev(truths, nil)
	between := f.Between * math.Pow(4, -random.Float64())
	within := f.Within * math.Pow(4, -random.Float64())
	logged := newSensors(f.Logged, random)
	data := &weldmodel.Dataset{Target: weldmodel.Variable{Name: "width", Unit: "mm"}}
	for i, setting := range settings {
		shared := between * random.NormFloat64()
		ambient := random.NormFloat64()
		for range f.LeastRepeats + random.IntN(f.MostRepeats-f.LeastRepeats+1) {
			row, welded, effect := logged.read(setting, ambient, random)
			noise := shared + effect + within*random.NormFloat64()
			data.Y = append(data.Y, 8+(response(welded)-mean)/sd+noise)
			data.Groups = append(data.Groups, i)
			for _, coded := range row {
				data.X = append(data.X, math.Round(1e4+3e3*coded)/100)
			}
		}
	}
	for j := range len(data.X) / len(data.Y) {
		data.Inputs = append(data.Inputs, weldmodel.Variable{Name: fmt.Sprint("x", j)})
	}
	return data
}

// sensors say how a log departs from the plan. The zero value notes the plan itself.
type sensors struct {
	scatter float64 // of the first two factors, in coded units
	felt    float64 // the share of that which reaches the weld; the rest is the sensors' own
	// A further input wanders between and within settings, and has a slight effect.
	wander, effect float64
}

func newSensors(logged bool, random *rand.Rand) sensors {
	if !logged {
		return sensors{}
	}
	return sensors{
		scatter: 0.3 * math.Pow(10, -random.Float64()),
		felt:    float64(random.IntN(3)) / 2,
		wander:  0.2 + random.Float64(),
		effect:  0.2 * random.NormFloat64(),
	}
}

func (s sensors) read(setting []float64, ambient float64, random *rand.Rand) (row, welded []float64, effect float64) {
	if s.scatter == 0 {
		return setting, setting, 0
	}
	row = slices.Clone(setting)
	welded = slices.Clone(setting)
	for j := range 2 {
		departure := s.scatter * (random.NormFloat64() + ambient/2)
		row[j] += departure
		welded[j] += s.felt * departure
	}
	further := (ambient + s.wander*random.NormFloat64()) / 3
	return append(row, further), welded, s.effect * further
}

// newResponse draws a power law of the heat input, a growth that levels off, or a polynomial of the second order.
// A few factors carry most of it.
func newResponse(factors int, random *rand.Rand) func(coded []float64) float64 {
	weights := make([]float64, factors)
	for j := range weights {
		weights[j] = random.NormFloat64() * math.Exp(0.6*random.NormFloat64())
	}
	floats.Scale(1/floats.Norm(weights, 2), weights)
	switch random.IntN(4) {
	case 0:
		reach := 0.15 + 0.5*random.Float64()
		return func(coded []float64) float64 {
			product := 1.0
			for j, v := range coded {
				product *= math.Pow(max(1+reach*v, 0.2), 1.3*weights[j])
			}
			return product
		}
	case 1:
		steepness := 0.5 + random.Float64()
		offset := random.Float64()
		return func(coded []float64) float64 { return math.Tanh(steepness*floats.Dot(weights, coded) + offset) }
	default:
		return newPolynomial(weights, math.Pow(10, -random.Float64()), random)
	}
}

// newPolynomial gives the strong factors the strong curvatures and interactions.
func newPolynomial(weights []float64, bend float64, random *rand.Rand) func([]float64) float64 {
	second := make([][]float64, len(weights))
	for j := range weights {
		for k := range j + 1 {
			size := math.Sqrt((math.Abs(weights[j]) + 0.1) * (math.Abs(weights[k]) + 0.1))
			second[j] = append(second[j], bend*size*random.NormFloat64())
		}
	}
	return func(coded []float64) float64 {
		sum := floats.Dot(weights, coded)
		for j, row := range second {
			sum += coded[j] * floats.Dot(row, coded[:j+1])
		}
		return sum
	}
}
