// Package optim minimises functions: by particle swarms where there is no gradient, by L-BFGS where
// there is one, and by Levenberg-Marquardt for least squares.
//
// "The weld paper" is "Quality prediction for rocket body structure manufacturing process based on
// improved ELM", which sets out PSO, GSA and their hybrid.
package optim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"thinwall/internal/numeric/kernel"
	"thinwall/internal/numeric/parallel"
)

// Method names a rule by which a swarm moves.
type Method string

// The swarm methods.
const (
	PSO    Method = "pso"
	GSA    Method = "gsa"
	PSOGSA Method = "psogsa"
)

// The defaults of Swarm.
const (
	DefaultPopulation = 30
	DefaultIterations = 100
)

// ErrNoFiniteValue means that the objective was NaN or infinite wherever it was tried.
var ErrNoFiniteValue = errors.New("the objective had no finite value")

// Problem is a function to minimise within a box.
type Problem struct {
	// Lower and Upper are finite bounds, one pair for each dimension. They may be equal.
	Lower, Upper []float64
	// Objective is called concurrently, but never twice at once with the same worker,
	// which is below parallel.Workers(Swarm.Workers). It must not keep or change x.
	// A value that is not finite ranks last.
	Objective func(worker int, x []float64) float64
	// Starts places the first particles, clamped to the box. The rest start at random.
	Starts [][]float64
}

// Swarm holds a search's settings. One seed gives one result on any number of workers.
type Swarm struct {
	Method     Method // default PSOGSA
	Population int    // default DefaultPopulation
	Iterations int    // moves after the first evaluation; default DefaultIterations
	Seed       uint64
	Workers    int // default one per core
	// Progress, if set, is called after each iteration, counted from 1, on the caller's goroutine.
	Progress func(iteration int, best float64)
}

// Result is the best point that a swarm found.
type Result struct {
	X     []float64
	Value float64
	// Curve is the best value so far, at the start and after each iteration.
	// It is always finite: it begins once a finite value has been found.
	Curve       []float64
	Evaluations int
}

// rule is how one method moves its particles.
type rule interface {
	// prepare sees the whole flock between evaluations; elapsed runs from 0 towards 1.
	prepare(f *flock, elapsed float64)
	// accelerate sets particle i's velocity. It runs concurrently, so it reads no other particle.
	accelerate(f *flock, i int)
	// arrive is told, concurrently, that particle i has its position for this iteration.
	arrive(f *flock, i int)
}

// Minimize searches the problem's box.
func (s Swarm) Minimize(ctx context.Context, problem Problem) (Result, error) {
	s.Population = cmp.Or(s.Population, DefaultPopulation)
	s.Iterations = cmp.Or(s.Iterations, DefaultIterations)
	if s.Population < 0 || s.Iterations < 0 {
		return Result{}, errors.New("a swarm's population and iterations cannot be negative")
	}
	if err := problem.validate(); err != nil {
		return Result{}, err
	}
	dim := len(problem.Lower)
	switch cmp.Or(s.Method, PSOGSA) {
	case PSO:
		return s.search(ctx, problem, newPSO(s.Population, dim))
	case GSA:
		return s.search(ctx, problem, newGSA(s.Population, dim))
	case PSOGSA:
		return s.search(ctx, problem, newPSOGSA(s.Population, dim))
	default:
		return Result{}, fmt.Errorf("unknown swarm method %q", s.Method)
	}
}

func (s Swarm) search(ctx context.Context, problem Problem, method rule) (Result, error) {
	f := newFlock(problem, s.Population, s.Seed)
	workers := min(parallel.Workers(s.Workers), s.Population)
	points := kernel.NewMatrix[float64](workers, len(problem.Lower))
	var result Result
	for iteration := 0; iteration <= s.Iterations; iteration++ {
		if iteration > 0 {
			method.prepare(f, float64(iteration-1)/float64(s.Iterations))
		}
		err := parallel.For(ctx, workers, s.Population, func(worker, i int) error {
			if iteration > 0 {
				method.accelerate(f, i)
				f.move(i)
			}
			method.arrive(f, i)
			x := problem.fromUnit(points.Row(worker), f.position.Row(i))
			f.values[i] = finiteOrLast(problem.Objective(worker, x))
			return nil
		})
		if err != nil {
			return Result{}, err
		}
		f.rememberBest()
		result.Evaluations += s.Population
		if !math.IsInf(f.bestValue, 1) {
			result.Curve = append(result.Curve, f.bestValue)
		}
		if s.Progress != nil && iteration > 0 {
			s.Progress(iteration, f.bestValue)
		}
	}
	if len(result.Curve) == 0 {
		return Result{}, ErrNoFiniteValue
	}
	result.X, result.Value = problem.fromUnit(f.best, f.best), f.bestValue
	return result, nil
}

func finiteOrLast(value float64) float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return math.Inf(1)
	}
	return value
}

func (p Problem) validate() error {
	if len(p.Lower) == 0 || len(p.Lower) != len(p.Upper) {
		return fmt.Errorf("a search needs one pair of bounds for each dimension, not %d lower and %d upper",
			len(p.Lower), len(p.Upper))
	}
	for d, lower := range p.Lower {
		if span := p.Upper[d] - lower; !(span >= 0 && span <= math.MaxFloat64) {
			return fmt.Errorf("bounds [%g, %g] of dimension %d are not a finite range", lower, p.Upper[d], d)
		}
	}
	for i, start := range p.Starts {
		if len(start) != len(p.Lower) {
			return fmt.Errorf("starting point %d has %d values, not %d", i, len(start), len(p.Lower))
		}
	}
	return nil
}

// fromUnit maps a point of [−1, 1]ᵈ into the box, and returns dst. Inlined, its loop would not keep to registers.
//
//go:noinline
func (p Problem) fromUnit(dst, unit []float64) []float64 {
	dst = dst[:len(unit)]
	lower, upper := p.Lower[:len(unit)], p.Upper[:len(unit)]
	for d, u := range unit {
		x := lower[d]*(0.5-0.5*u) + upper[d]*(0.5+0.5*u)
		// Round-off may step just outside.
		if x < lower[d] {
			x = lower[d]
		} else if x > upper[d] {
			x = upper[d]
		}
		dst[d] = x
	}
	return dst
}

// flock is a swarm's state. Particles live in [−1, 1]ᵈ whatever the bounds, so
// that every dimension weighs the same in a distance.
type flock struct {
	position, velocity kernel.Matrix[float64]
	values             []float64  // +Inf where the objective was not finite
	random             []rand.PCG // a stream for each particle, so that workers cannot reorder draws
	best               []float64
	bestValue          float64
}

func newFlock(problem Problem, population int, seed uint64) *flock {
	dim := len(problem.Lower)
	f := &flock{
		position:  kernel.NewMatrix[float64](population, dim),
		velocity:  kernel.NewMatrix[float64](population, dim),
		values:    make([]float64, population),
		random:    make([]rand.PCG, population),
		best:      make([]float64, dim),
		bestValue: math.Inf(1),
	}
	source := rand.New(rand.NewPCG(seed, 0))
	for i := range population {
		f.random[i].Seed(source.Uint64(), source.Uint64())
		position := f.position.Row(i)
		for d := range position {
			position[d] = 2*source.Float64() - 1
			if i >= len(problem.Starts) {
				continue
			}
			share := (problem.Starts[i][d] - problem.Lower[d]) / (problem.Upper[d] - problem.Lower[d])
			if !math.IsNaN(share) {
				position[d] = min(max(2*share-1, -1), 1)
			}
		}
	}
	return f
}

// move advances particle i. One that meets a wall stops on it, and rebounds
// slowly so that the swarm does not stick there.
func (f *flock) move(i int) {
	const rebound = -0.5
	velocity := f.velocity.Row(i)
	position := f.position.Row(i)[:len(velocity)]
	for d, v := range velocity {
		x := position[d] + v
		if x*x > 1 {
			x = math.Copysign(1, x)
			velocity[d] = rebound * v
		}
		position[d] = x
	}
}

func (f *flock) rememberBest() {
	for i, value := range f.values {
		if value < f.bestValue {
			f.bestValue = value
			copy(f.best, f.position.Row(i))
		}
	}
}

// uniforms splits 63 random bits into three numbers in [0, 1). Their 21 bits are
// ample for step lengths, and drawing is most of a move's cost.
func uniforms(bits uint64) (a, b, c float64) {
	const width = 21
	const mask, unit = 1<<width - 1, 1.0 / (1 << width)
	a = float64(int64(bits&mask)) * unit
	b = float64(int64(bits>>width&mask)) * unit
	c = float64(int64(bits>>(2*width)&mask)) * unit
	return a, b, c
}
