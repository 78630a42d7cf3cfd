package elm

import (
	"sync"

	"thinwall/internal/numeric/kernel"
)

// Arena hands out scratch memory that is reused from one prediction to the next.
// What it gives is not zeroed.
type Arena struct {
	double stack[float64]
	single stack[float32]
}

type stack[T kernel.Float] struct {
	memory []T
	used   int
}

// Mark notes how much an arena has given.
type Mark struct{ double, single int }

var arenas = sync.Pool{New: func() any { return new(Arena) }}

// NewArena takes an arena from the pool.
func NewArena() *Arena { return arenas.Get().(*Arena) }

// Release returns the arena, and all that it gave, to the pool.
func (a *Arena) Release() {
	a.Rewind(Mark{})
	arenas.Put(a)
}

// Mark is for Rewind.
func (a *Arena) Mark() Mark { return Mark{a.double.used, a.single.used} }

// Rewind takes back all that was given since the mark.
func (a *Arena) Rewind(mark Mark) {
	a.double.used = mark.double
	a.single.used = mark.single
}

// take returns n values, from the start of a vector.
func (s *stack[T]) take(n int) []T {
	start := s.used
	s.used += kernel.WholeVectors(n)
	if s.used > len(s.memory) {
		s.memory = make([]T, 2*s.used)
	}
	return s.memory[start : start+n : start+n]
}

// Vector returns n values.
func (a *Arena) Vector(n int) []float64 { return a.double.take(n) }

// Matrix returns rows × cols values.
func (a *Arena) Matrix(rows, cols int) kernel.Matrix[float64] {
	return kernel.View(rows, cols, a.Vector(rows*cols))
}

// SingleMatrix is Matrix in single precision.
func (a *Arena) SingleMatrix(rows, cols int) kernel.Matrix[float32] {
	return kernel.View(rows, cols, a.single.take(rows*cols))
}
