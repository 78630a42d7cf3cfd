package elm

import (
	"cmp"
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
)

const (
	maxSteps = 10
	// stepMargin is the evidence, in nats, that a step needs beyond chance.
	stepMargin = 1
	// leastSide is the fewest points on either side of a step, up to the next one.
	// Two steps around fewer would make a spike.
	leastSide = 8
	// leastGap tells two values of a scaled input apart.
	leastGap = 1e-9
)

// addSteps gives the layout a node wherever the target jumps, which smooth nodes
// fit badly. They hide part of a jump, so a step is judged after a new descent.
func (t *tuner) addSteps(c candidate) candidate {
	for len(t.layout.Steps) < maxSteps {
		if _, ok := t.factorise(c); !ok {
			break
		}
		step, gain, penalty := t.bestStep()
		if gain <= 0.4*penalty {
			break
		}
		known := t.layout.Steps
		t.setSteps(append(slices.Clip(known), step))
		stepped := c
		added := hyperOf(t.layout.coordinates()-1, 0)
		stepped.hyper = slices.Insert(slices.Clone(c.hyper), added, t.prior.centre[added:][:perCoordinate]...)
		stepped = t.optimise(stepped, 20)
		if !(stepped.cost < c.cost-penalty-stepMargin) {
			t.setSteps(known)
			break
		}
		c = stepped
	}
	return c
}

func stepBetween(input int, low, high float64) Node {
	return Node{Input: input, At: (low + high) / 2, Steepness: 1 / (high - low)}
}

func (t *tuner) setSteps(steps []Node) {
	t.layout.Steps = steps
	t.prior = newPrior(&t.layout, t.layout.read(t.data, t.data.head(searchPoints).Points))
	for i, b := range t.blocks {
		t.blocks[i] = newBlock(&t.layout, t.data, b.points, t.targets)
	}
}

// bestStep scores every gap of every input. For the indicator s of the points
// below a gap, the evidence for adding it depends only on αᵀs and sᵀK⁻¹s.
// penalty is the price, in nats, of picking the best of so many gaps.
func (t *tuner) bestStep() (best Node, bestGain, penalty float64) {
	type entry struct{ block, point int }
	var entries []entry
	below := make([][]float64, len(t.blocks))
	for k, b := range t.blocks {
		below[k] = make([]float64, len(b.points))
		for i := range b.points {
			entries = append(entries, entry{k, i})
		}
	}
	gaps := 1.0
	for j := 0; j < t.data.Inputs && t.err() == nil; j++ {
		value := func(e entry) float64 { return t.blocks[e.block].u.Row(e.point)[j] }
		slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(value(a), value(b)) })
		for _, s := range below {
			clear(s)
		}
		var taken []int // how many points lie below each of the input's steps
		for _, step := range t.layout.Steps {
			if step.Input == j {
				taken = append(taken, slices.IndexFunc(entries, func(e entry) bool { return value(e) > step.At }))
			}
		}
		var score, information float64
		for rank, e := range entries[:max(len(entries)-leastSide, 0)] {
			b := t.blocks[e.block]
			score += b.alpha[e.point]
			information += 2*kernel.Dot(b.inverse.Row(e.point), below[e.block]) + b.inverse.Row(e.point)[e.point]
			below[e.block][e.point] = 1
			low, high := value(e), value(entries[rank+1])
			crowded := slices.ContainsFunc(
				taken,
				func(below int) bool { return max(below-rank-1, rank+1-below) < leastSide },
			)
			if rank+1 < leastSide || high-low < leastGap || crowded {
				continue
			}
			gaps++
			const precision = 10 // of a jump, beforehand
			gain := (score*score/(information+precision) - math.Log1p(information/precision)) / 2
			if gain > bestGain {
				best = stepBetween(j, low, high)
				bestGain = gain
			}
		}
	}
	return best, bestGain, math.Log(gaps)
}
