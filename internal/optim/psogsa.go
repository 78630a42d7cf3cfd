package optim

// hybrid is PSO-GSA (Mirjalili and Hashim, 2010), with its authors' constants:
// gravity takes the place of each particle's memory, and inertia is random.
type hybrid struct {
	*gravity
	gravityWeight, bestWeight float64 // c₁ and c₂
}

func newHybrid(population, dim int) hybrid {
	return hybrid{gravity: newGravity(population, dim), gravityWeight: 0.5, bestWeight: 1.5}
}

func (h hybrid) accelerate(f *flock, i int) {
	acceleration, random := h.acceleration.Row(i), f.random[i]
	position, velocity, best := f.position.Row(i)[:len(acceleration)], f.velocity.Row(i)[:len(acceleration)], f.best[:len(acceleration)]
	for d, a := range acceleration {
		inertia, r1, r2 := uniforms(random.Uint64())
		velocity[d] = inertia*velocity[d] + h.gravityWeight*r1*a + h.bestWeight*r2*(best[d]-position[d])
	}
	f.random[i] = random
}
