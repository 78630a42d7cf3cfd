package weldmodel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"thinwall/internal/models/elm"
	"thinwall/internal/optim"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
)

// The training methods. All but MethodAuto are the published ones, regularised.
const (
	MethodAuto   = "auto"
	MethodELM    = "elm"
	MethodPSO    = string(optim.PSO)
	MethodGSA    = string(optim.GSA)
	MethodPSOGSA = string(optim.PSOGSA)
)

// The limits of a training job. Within them, a job needs under a gigabyte beyond its table.
const (
	MinRows       = 5
	MaxHidden     = 2000
	MaxPopulation = 500
	MaxIterations = 10_000
	// MaxFeatures bounds the inputs, counting a text input once for each level.
	MaxFeatures = 512
	// MaxSwarmValues bounds population × hidden × (features + 1) for the published methods.
	MaxSwarmValues = 4_000_000
	// MaxMagnitude keeps squares and sums of the table's numbers finite.
	MaxMagnitude = 1e100
)

const (
	paperHidden = 100
	autoHidden  = 1500
)

var methods = []string{MethodAuto, MethodELM, MethodPSO, MethodGSA, MethodPSOGSA}

// Options are the settings of a training job. Zero means the default, except for Seed.
type Options struct {
	Method string `json:"method"`
	// Hidden is the number of sigmoid nodes, or for MethodAuto the most rows that nodes are centred on.
	Hidden     int    `json:"hidden"`
	Population int    `json:"population,omitzero"`
	Iterations int    `json:"iterations,omitzero"`
	Seed       uint64 `json:"seed"`
	// Workers is the number of cores to use. It does not change the model.
	Workers int `json:"-"`
	// Progress, if set, is called with a fraction that never falls, by one goroutine at a time.
	Progress func(fraction float64, stage string) `json:"-"`
}

// Validate names every option that is out of bounds.
func (o Options) Validate() error {
	var problems []fault.Detail
	if o.Method != "" && !slices.Contains(methods, o.Method) {
		problems = append(problems, fault.Detail{Field: "method", Value: o.Method,
			Message: fmt.Sprintf("%q is not one of %s", o.Method, strings.Join(methods, ", "))})
	}
	bound := func(field string, value, least, most int) {
		if value != 0 && (value < least || value > most) {
			problems = append(problems, fault.Detail{Field: field, Value: fmt.Sprint(value),
				Message: fmt.Sprintf("must be from %d to %d, not %d", least, most, value)})
		}
	}
	bound("hidden", o.Hidden, 1, MaxHidden)
	bound("population", o.Population, 2, MaxPopulation)
	bound("iterations", o.Iterations, 1, MaxIterations)
	if len(problems) > 0 {
		return fault.New(fault.Invalid, codes.InvalidOption,
			"A training option is not valid: %s.", problems[0]).With(problems...)
	}
	return nil
}

func (o Options) withDefaults() Options {
	o.Method = cmp.Or(o.Method, MethodAuto)
	if o.Method == MethodAuto {
		o.Hidden = cmp.Or(o.Hidden, autoHidden)
	}
	o.Hidden = cmp.Or(o.Hidden, paperHidden)
	o.Population = cmp.Or(o.Population, optim.DefaultPopulation)
	o.Iterations = cmp.Or(o.Iterations, optim.DefaultIterations)
	if o.Method == MethodAuto || o.Method == MethodELM { // they have no swarm
		o.Population = 0
		o.Iterations = 0
	}
	return o
}

// recipe gives the fit that the options ask for, once they have their defaults.
func (o Options) recipe() (elm.Fit, elm.Config) {
	swarm := optim.Swarm{Population: o.Population, Iterations: o.Iterations, Seed: o.Seed}
	config := elm.Config{Hidden: o.Hidden, Swarm: swarm}
	switch o.Method {
	case MethodAuto:
		return elm.FitEnsemble, config
	case MethodELM:
	default:
		config.Swarm.Method = optim.Method(o.Method)
	}
	return elm.FitNetwork, config
}
