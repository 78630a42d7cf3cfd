package advice

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	probesARound = 14
	// Squared violations are penalised by these weights: of a margin in standard deviations, of an edge in spans.
	marginPenalty, edgePenalty = 50, 1e5
	// regionMargin puts the distance from the data on the scale of a margin.
	regionMargin = 20
)

// slacks gives each row's margins beyond the one that the level asks for: each limit's, the joint one,
// and one for the distance from the data.
func (g *grower) slacks(rows [][]float64) [][]float64 {
	slacks := make([][]float64, len(rows))
	for i, m := range g.process.margins(rows, g.process.limited()) {
		slacks[i] = append(m, m.joint())
		floats.AddConst(-g.margin, slacks[i])
		slacks[i] = append(slacks[i], regionMargin*(1-g.model.Region.Distance(rows[i])/g.reach))
	}
	return slacks
}

// scatter draws places, most of them corners or on edges, where the worst ones lie.
func (g *grower) scatter(count int) []probe {
	places := make([]probe, count)
	for i := range places {
		between := []float64{0, 1 / float64(len(g.sides)), 1}[i%3]
		for range g.sides {
			share := float64(g.random.IntN(2))
			if g.random.Float64() < between {
				share = g.random.Float64()
			}
			places[i] = append(places[i], share)
		}
	}
	return places
}

// worstPlaces finds the place with the least of each kind of slack. It adds the worst of the earlier probes.
func (g *grower) worstPlaces(count int) []probe {
	const drawn, ample = 24, 100
	places := slices.Concat(g.probes, g.scatter(drawn))
	slacks := g.slacks(g.rows(g.box, places))
	var worst []probe
	keep := func(place probe) {
		isNear := func(kept probe) bool { return floats.Distance(kept, place, math.Inf(1)) < 0.1 }
		if !slices.ContainsFunc(worst, isNear) {
			worst = append(worst, place)
		}
	}
	for kind := range slacks[0] {
		least := 0
		for i := range places {
			if slacks[i][kind] < slacks[least][kind] {
				least = i
			}
		}
		if slacks[least][kind] < noLimit/ample {
			keep(g.descend(places[least], kind, slacks[least][kind]))
		}
	}
	leastSlacks := make([]float64, len(places))
	for i := range places {
		leastSlacks[i] = slices.Min(slacks[i])
	}
	for _, i := range ascending(leastSlacks) {
		if len(worst) < count {
			keep(places[i])
		}
	}
	return worst
}

// descend tries other shares of each side, and makes every change that lowers one kind of slack by itself.
func (g *grower) descend(from probe, kind int, slack float64) probe {
	var tried []probe
	for k := range from {
		for _, share := range []float64{1 - math.Round(from[k]), min(max(from[k]+g.random.Float64()-0.5, 0), 1)} {
			place := slices.Clone(from)
			place[k] = share
			tried = append(tried, place)
		}
	}
	to := slices.Clone(from)
	lowest := slices.Repeat([]float64{slack}, len(from))
	for i, slacks := range g.slacks(g.rows(g.box, tried)) {
		if k := i / 2; slacks[kind] < lowest[k] {
			lowest[k] = slacks[kind]
			to[k] = tried[i][k]
		}
	}
	return to
}

// cut is a linear constraint on a box's edges, which go lower and upper for each side in turn, in shares of the axis.
type cut struct {
	slopes         []float64
	offset, weight float64
}

func (c cut) violation(v []float64) float64 { return max(-floats.Dot(c.slopes, v)-c.offset, 0) }

// reshape takes each slack at each probe as linear in the edges, and moves to the largest box that this allows.
// Later rounds take shorter steps. When pinned, sides of few values stay as they are.
func (g *grower) reshape(pinned bool) {
	var now []float64
	for k, a := range g.sides {
		now = append(now, a.share(g.box[k].lower), a.share(g.box[k].upper))
	}
	problem := boxProblem{start: now, damping: 4 * math.Pow(1.5, float64(g.round)), cuts: g.marginCuts(now)}
	confine := func(edge int, least, most float64) {
		up := make([]float64, len(now))
		down := make([]float64, len(now))
		up[edge] = 1
		down[edge] = -1
		problem.cuts = append(problem.cuts, cut{up, -least, edgePenalty}, cut{down, most, edgePenalty})
	}
	for k, a := range g.sides {
		problem.padding = append(problem.padding, a.padding())
		switch seed := a.share(g.seed[a.input]); {
		case a.values == nil:
			confine(2*k, 0, 1)
			confine(2*k+1, 0, 1)
		case pinned:
			confine(2*k, now[2*k], now[2*k])
			confine(2*k+1, now[2*k+1], now[2*k+1])
		default:
			confine(2*k, 0, seed)
			confine(2*k+1, seed, 1)
		}
	}
	next := problem.solve()
	for k, a := range g.sides {
		if a.values == nil || !pinned {
			lower := min(max(a.along(next[2*k]), a.lower), a.upper)
			g.box[k] = edges{lower, min(max(a.along(next[2*k+1]), lower), a.upper)}
		}
	}
}

func (g *grower) marginCuts(now []float64) (cuts []cut) {
	var rows [][]float64
	for _, row := range g.rows(g.box, g.probes) {
		rows = append(rows, row)
		for _, a := range g.sides {
			moved := slices.Clone(row)
			moved[a.input] += slopeStep * a.span()
			rows = append(rows, moved)
		}
	}
	slacks := g.slacks(rows)
	for i, place := range g.probes {
		here := slacks[i*(len(g.sides)+1)]
		beside := slacks[i*(len(g.sides)+1)+1:]
		for kind, slack := range here {
			c := cut{weight: marginPenalty}
			for k, share := range place {
				slope := (beside[k][kind] - slack) / slopeStep
				c.slopes = append(c.slopes, (1-share)*slope, share*slope)
			}
			c.offset = slack - floats.Dot(c.slopes, now)
			if slack < floats.Norm(c.slopes, 1) { // or no box could violate it
				cuts = append(cuts, c)
			}
		}
	}
	return cuts
}

// boxProblem is convex: minus the logarithm of the volume, plus penalties on violations and on the length of the step.
type boxProblem struct {
	start, padding []float64
	damping        float64
	cuts           []cut
}

// solve is Newton's method, with each step halved until it gains.
func (b *boxProblem) solve() []float64 {
	const steps, leastGain, shortest = 40, 1e-5, 1e-9
	v := b.start
	gradient := make([]float64, len(v))
	hessian := mat.NewSymDense(len(v), nil)
	for range steps {
		b.gradient(gradient, v)
		b.hessian(hessian, v)
		var factor mat.Cholesky
		var uphill mat.VecDense
		if !factor.Factorize(hessian) || factor.SolveVecTo(&uphill, mat.NewVecDense(len(v), gradient)) != nil ||
			floats.Dot(gradient, uphill.RawVector().Data) < leastGain {
			break
		}
		value := b.value(v)
		next := make([]float64, len(v))
		for length := 1.0; ; length /= 2 {
			if length < shortest {
				return v
			}
			if b.value(floats.AddScaledTo(next, v, -length, uphill.RawVector().Data)) < value {
				break
			}
		}
		v = next
	}
	return v
}

func (b *boxProblem) side(v []float64, k int) float64 { return v[2*k+1] - v[2*k] + b.padding[k] }

func (b *boxProblem) value(v []float64) float64 {
	value := b.damping * math.Pow(floats.Distance(v, b.start, 2), 2)
	for k := range b.padding {
		value -= math.Log(max(b.side(v, k), 0))
	}
	for _, c := range b.cuts {
		violation := c.violation(v)
		value += c.weight * violation * violation
	}
	return value
}

func (b *boxProblem) gradient(gradient, v []float64) {
	floats.SubTo(gradient, v, b.start)
	floats.Scale(2*b.damping, gradient)
	for k := range b.padding {
		gradient[2*k] += 1 / b.side(v, k)
		gradient[2*k+1] -= 1 / b.side(v, k)
	}
	for _, c := range b.cuts {
		floats.AddScaled(gradient, -2*c.weight*c.violation(v), c.slopes)
	}
}

func (b *boxProblem) hessian(hessian *mat.SymDense, v []float64) {
	hessian.Zero()
	for k := range b.padding {
		curvature := math.Pow(b.side(v, k), -2)
		hessian.SetSym(2*k, 2*k, curvature+2*b.damping)
		hessian.SetSym(2*k+1, 2*k+1, curvature+2*b.damping)
		hessian.SetSym(2*k, 2*k+1, -curvature)
	}
	for _, c := range b.cuts {
		if c.violation(v) > 0 {
			hessian.SymRankOne(hessian, 2*c.weight, mat.NewVecDense(len(v), c.slopes))
		}
	}
}
