package elm

import (
	"cmp"
	"math"
	"slices"
)

// narrowSteps fits a member to the points that the search saw, and lets the others place the steps more finely.
func (s *solver) narrowSteps(m Member) error {
	var searched, rest []Point
	for _, point := range s.data.Points {
		if s.searched[point.Row] {
			searched = append(searched, point)
		} else {
			rest = append(rest, point)
		}
	}
	if len(s.layout.Steps) == 0 || len(rest) == 0 || len(searched) == 0 {
		return nil
	}
	if err := s.solveMember(&m, searched); err != nil {
		return err
	}
	for k := range s.layout.Steps {
		s.narrowStep(&m, k, rest)
	}
	return s.err()
}

// miss is the size of the residual of a point with the coordinates u, on the transformed scale.
func (m *Member) miss(u matrix, point Point) float64 {
	arena := NewArena()
	defer arena.Release()
	radial, direct := m.activate(arena, u)
	return math.Abs(m.Target.mean(point.Y) - m.output(radial.Row(0), direct.Row(0)))
}

// narrowStep moves a step to the best split of the unsearched points that lie in its gap.
// No searched point lies there, so the hyperparameters still hold.
func (s *solver) narrowStep(m *Member, k int, unsearched []Point) {
	step := &s.layout.Steps[k]
	low, high := step.At-0.5/step.Steepness, step.At+0.5/step.Steepness
	type inGap struct{ at, gain float64 } // gain is for putting it below the step
	var inside []inGap
	u := newMatrix(1, s.layout.coordinates())
	for i := 0; i < len(unsearched) && len(inside) < searchPoints; i++ {
		if i%blockRows == 0 && s.err() != nil {
			return
		}
		s.layout.Scaler.read(u, s.data, unsearched[i:i+1])
		if at := u.Data[step.Input]; at > low+leastGap && at < high-leastGap {
			s.layout.addSteps(u)
			u.Data[s.data.Inputs+k] = 0
			below := m.miss(u, unsearched[i])
			u.Data[s.data.Inputs+k] = 1
			inside = append(inside, inGap{at, m.miss(u, unsearched[i]) - below})
		}
	}
	slices.SortStableFunc(inside, func(a, b inGap) int { return cmp.Compare(a.at, b.at) })
	sum := 0.0
	best := math.Inf(-1)
	for _, next := range append(inside, inGap{at: high}) {
		if next.at-low > leastGap && sum > best {
			best = sum
			*step = stepBetween(step.Input, low, next.at)
		}
		low = next.at
		sum += next.gain
	}
}
