package elm

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"thinwall/internal/numeric/kernel"
)

// narrowing gives each bank at least leastSharpness. Wider nodes are so much alike
// that their weights would be too large for single precision.
func (c *compressor) narrowing() []float64 {
	narrowing := make([]float64, c.lead.Banks)
	for bank, scales := range c.lead.hidden.scales {
		if !slices.Contains(c.whole, bank) {
			narrowing[bank] = min(max(math.Log(leastSharpness/floats.Norm(scales, 2)), 0), hyperLimit)
		}
	}
	return narrowing
}

// node is a radial node of a Compact.
type node struct {
	bank   int
	centre []float64 // warped
}

// offerNodes has the same centres in each bank: first the training points that weigh most, and then probes.
func (c *compressor) offerNodes(count int) (nodes []node) {
	order := counting(len(c.lead.Radial))
	weight := func(i int) float64 { return math.Abs(c.lead.Radial[i]) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weight(b), weight(a)) })
	open := slices.DeleteFunc(counting(c.lead.Banks), func(bank int) bool { return slices.Contains(c.whole, bank) })
	centres := newMatrix(count/max(len(open), 1), c.taught.u.Cols)
	for i := range centres.Rows {
		if i < len(order) {
			copy(centres.Row(i), c.centres().Row(order[i]))
		} else {
			copy(centres.Row(i), c.taught.u.Row(i))
		}
	}
	centres = c.lead.hidden.warped(centres)
	for _, bank := range open {
		for i := range centres.Rows {
			nodes = append(nodes, node{bank, centres.Row(i)})
		}
	}
	return nodes
}

// fitAnswers chooses the nodes. A probe weighs more where the ensemble is surer.
func (c *compressor) fitAnswers(o offer) error {
	offered := c.offerNodes(o.nodes)
	targets := make([]float64, len(c.taught.means))
	precisions := make([]float64, len(targets))
	for i, mean := range c.taught.means {
		targets[i] = c.lead.Target.apply(mean)
		precisions[i] = 1 / (c.taught.spreads[i] * c.lead.Target.slope(mean))
	}
	for _, bank := range c.whole {
		c.subtractBank(targets, bank)
	}
	gram, err := c.gram(offered, targets, precisions)
	if err != nil {
		return err
	}
	direct := c.Layout.direct()
	chosen := chooseColumns(c.ctx, gram, direct, direct+leastNodes, direct+o.chosen, aimedMiss*float64(len(targets)))
	if err := c.ctx.Err(); err != nil {
		return err
	}
	c.nodes = nil
	for _, column := range chosen[direct:] {
		c.nodes = append(c.nodes, offered[column-direct])
	}
	c.answers, err = solveColumns(gram, chosen)
	return err
}

// subtractBank takes one of the first member's banks from its answers at the taught probes.
func (c *compressor) subtractBank(answers []float64, bank int) {
	h := c.lead.hidden
	scaled := h.warped(c.taught.u)
	h.scale(scaled, scaled, bank)
	nodes := newMatrix(1, len(c.lead.Radial))
	shape := bankShape(bank)
	for i := range answers {
		kernel.SquaredDistances(nodes, scaled.RowRange(i, i+1), c.lead.centres[bank])
		kernel.Matern(nodes.Data, shape.a, shape.b, shape.c)
		answers[i] -= h.variance[bank] * kernel.Dot(nodes.Data, c.lead.Radial)
	}
}

// assemble gives a Compact the chosen nodes and the whole banks.
func (c *compressor) assemble(compact *Compact) error {
	direct := c.Layout.direct()
	compact.Narrowing = c.narrowing()
	compact.Centres = make([]Floats, c.lead.Banks)
	compact.Answer = slices.Clone(c.answers[:direct])
	compact.LogSpread = slices.Clone(c.logSpreads[:direct])
	add := func(n node, answer, logSpread float64) {
		compact.Centres[n.bank] = append(compact.Centres[n.bank], n.centre...)
		compact.Answer = append(compact.Answer, answer)
		compact.LogSpread = append(compact.LogSpread, logSpread)
	}
	warped := c.lead.hidden.warped(c.centres())
	for bank := range c.lead.Banks {
		for k, n := range c.nodes {
			if n.bank == bank {
				add(n, c.answers[direct+k], c.logSpreads[direct+k])
			}
		}
		if slices.Contains(c.whole, bank) {
			for i, weight := range c.lead.Radial {
				add(node{bank, warped.Row(i)}, c.lead.hidden.variance[bank]*weight, 0)
			}
		}
	}
	return compact.prepare(c.Ensemble)
}

// fitSpreads fits what the Compact's guide leaves of the spreads.
func (c *compressor) fitSpreads(compact *Compact) error {
	arena := new(Arena)
	warped, direct := c.lead.hidden.enter(arena, c.taught.u)
	logSpreads := compact.guideSpreads(arena, warped, direct)
	for i, guided := range logSpreads {
		logSpreads[i] = math.Log(c.taught.spreads[i] * c.lead.Target.slope(c.taught.means[i]) / guided)
	}
	gram, err := c.gram(c.nodes, logSpreads, slices.Repeat([]float64{1}, len(logSpreads)))
	if err != nil {
		return err
	}
	compact.LeastLogSpread = slices.Min(logSpreads)
	compact.MostLogSpread = slices.Max(logSpreads)
	if c.logSpreads, err = solveColumns(gram, counting(len(c.answers))); err != nil {
		return err
	}
	return c.assemble(compact)
}

// gram is the Gram matrix of the direct nodes, some radial nodes and a target, at the taught probes.
func (c *compressor) gram(nodes []node, targets, weights []float64) (matrix, error) {
	h := c.lead.narrowed(c.narrowing())
	centres := make([]Floats, c.lead.Banks)
	for _, n := range nodes {
		centres[n.bank] = append(centres[n.bank], n.centre...)
	}
	placed := make([]matrix, len(centres))
	for bank := range placed {
		placed[bank] = h.placeInBank(
			kernel.View(len(centres[bank])/c.taught.u.Cols, c.taught.u.Cols, centres[bank]),
			bank,
		)
	}
	fill := func(design matrix, from int) {
		arena := NewArena()
		defer arena.Release()
		warped, direct := h.enter(arena, c.taught.u.RowRange(from, from+design.Rows))
		scaled := arena.Matrix(warped.Rows, warped.Cols)
		left := direct.Cols
		for bank, centres := range placed {
			radial := design.Block(0, design.Rows, left, left+centres.Cols)
			left += centres.Cols
			h.scale(scaled, warped, bank)
			kernel.SquaredDistances(radial, scaled, centres)
			shape := bankShape(bank)
			for i := range radial.Rows {
				kernel.Matern(radial.Row(i), shape.a, shape.b, shape.c)
			}
		}
		for i := range design.Rows {
			row := design.Row(i)
			copy(row, direct.Row(i))
			row[left] = targets[from+i]
			kernel.Scale(row, weights[from+i], row)
		}
	}
	return streamGram(c.ctx, c.workers, len(targets), c.Layout.direct()+len(nodes)+1, func() filler { return fill })
}
