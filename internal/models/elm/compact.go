package elm

import (
	"math"
	"slices"

	"thinwall/internal/numeric/kernel"
)

// compactMargin is how far beyond the trained ranges a Compact answers, as a share of their span.
const compactMargin = 0.05

// Compact is one small ELM that stands in for its Ensemble within the trained ranges. It has the
// first member's warps and direct nodes, and only the radial nodes that it needs. Its outputs
// are the answer and the logarithm of the spread, both on that member's scale.
type Compact struct {
	Centres []Floats `json:"centres"` // for each bank, rows of warped coordinates
	// Narrowing is the logarithm of what each bank's input weights are multiplied by.
	Narrowing Floats `json:"narrowing"`
	// Answer and LogSpread weigh the direct nodes, and then each bank's.
	Answer    Floats `json:"answer"`
	LogSpread Floats `json:"log_spread"`
	// The second output is kept within what it was taught.
	LeastLogSpread float64 `json:"least_log_spread"`
	MostLogSpread  float64 `json:"most_log_spread"`
	// With little noise, the spread dips more sharply at the data than any node can. Then
	// the second output only corrects the spread that Guide gives.
	Guide *PosteriorVariance `json:"guide,omitempty"`

	lead   *Member
	hidden *hidden
	banks  []compactBank
}

// compactBank works in single precision, which is over twice as fast. Compress checks the round-off with the rest.
type compactBank struct {
	centres           kernel.Matrix[float32] // scaled, one a column
	answer, logSpread []float32
}

func (c *Compact) prepare(e *Ensemble) error {
	c.lead = &e.Members[0]
	const limit = 100 // keeps a spread finite and above zero
	bounded := -limit <= c.LeastLogSpread && c.LeastLogSpread <= c.MostLogSpread && c.MostLogSpread <= limit
	narrowed := len(c.Narrowing) == c.lead.Banks && withinLimits(c.Narrowing)
	if len(c.Centres) != c.lead.Banks || !narrowed || len(c.Answer) != len(c.LogSpread) || !bounded {
		return errShape
	}
	c.hidden = c.lead.narrowed(c.Narrowing)
	c.banks = nil
	d := e.Layout.coordinates()
	first := e.Layout.direct()
	for bank, centres := range c.Centres {
		end := first + len(centres)/d
		if len(centres)%d != 0 || end > len(c.Answer) {
			return errShape
		}
		placed := c.hidden.placeInBank(kernel.View(end-first, d, centres), bank)
		c.banks = append(c.banks, newCompactBank(placed, c.Answer[first:end], c.LogSpread[first:end]))
		first = end
	}
	if first != len(c.Answer) {
		return errShape
	}
	if c.Guide == nil {
		return nil
	}
	return c.Guide.prepare(e)
}

// narrowed is the member's hidden layer with a Compact's Narrowing.
func (m *Member) narrowed(narrowing []float64) *hidden {
	hyper := slices.Clone(m.Hyperparameters)
	kernel.Axpy(hyper[atScale:][:m.Banks], 1, narrowing)
	return newHidden(m.hidden.layout, hyper, m.Banks)
}

// newCompactBank fills the last vector with nodes of no weight.
func newCompactBank(centres matrix, answer, logSpread []float64) compactBank {
	nodes := centres.Cols
	padded := kernel.WholeVectors(nodes)
	b := compactBank{
		centres:   kernel.NewMatrix[float32](centres.Rows, padded),
		answer:    make([]float32, padded),
		logSpread: make([]float32, padded),
	}
	for j := range centres.Rows {
		kernel.Convert(b.centres.Row(j)[:nodes], centres.Row(j))
	}
	kernel.Convert(b.answer[:nodes], answer)
	kernel.Convert(b.logSpread[:nodes], logSpread)
	return b
}

// widen multiplies the spread by exp(m). That is the RMS of a ratio whose logarithm is normal, with the mean square m.
func (c *Compact) widen(m float64) {
	c.LogSpread[0] += m / constantSize
	c.LeastLogSpread += m
	c.MostLogSpread += m
}

// covers tells whether a row of scaled inputs is one that Compress checked for.
func (c *Compact) covers(scaled []float64) bool {
	return !slices.ContainsFunc(scaled, func(v float64) bool { return math.Abs(v-0.5) > 0.5+compactMargin })
}

// predict answers rows of coordinates.
func (c *Compact) predict(arena *Arena, u matrix, mean, spread []float64) {
	defer arena.Rewind(arena.Mark())
	h := c.hidden
	warped, direct := h.enter(arena, u)
	logSpreads := arena.Vector(u.Rows)
	kernel.MulVec(mean, direct, c.Answer[:direct.Cols])
	kernel.MulVec(logSpreads, direct, c.LogSpread[:direct.Cols])
	scaled := arena.Matrix(u.Rows, u.Cols)
	for k := range c.banks {
		h.scale(scaled, warped, k)
		c.banks[k].add(arena, bankShape(k), scaled, mean, logSpreads)
	}
	for i, answer := range mean {
		mean[i] = c.lead.Target.invert(answer)
	}
	if spread == nil {
		return
	}
	for i, guided := range c.guideSpreads(arena, warped, direct) {
		factor := math.Exp(min(max(logSpreads[i], c.LeastLogSpread), c.MostLogSpread))
		spread[i] = guided * factor / c.lead.Target.slope(mean[i])
	}
}

// guideSpreads gives ones without a Guide.
func (c *Compact) guideSpreads(arena *Arena, warped, direct matrix) []float64 {
	if c.Guide == nil {
		ones := arena.Vector(warped.Rows)
		for i := range ones {
			ones[i] = 1
		}
		return ones
	}
	spreads := c.Guide.at(arena, warped, direct)
	for i, variance := range spreads {
		spreads[i] = math.Sqrt(variance + c.lead.hidden.rowNoise())
	}
	return spreads
}

func (b *compactBank) add(arena *Arena, shape matern, scaled matrix, answers, logSpreads []float64) {
	defer arena.Rewind(arena.Mark())
	rows := arena.SingleMatrix(scaled.Rows, scaled.Cols)
	nodes := arena.SingleMatrix(scaled.Rows, len(b.answer))
	sums := arena.SingleMatrix(2, scaled.Rows)
	kernel.Convert(rows.Data, scaled.Data)
	kernel.SquaredDistances(nodes, rows, b.centres)
	kernel.Matern(nodes.Data, float32(shape.a), float32(shape.b), float32(shape.c))
	kernel.MulVec(sums.Row(0), nodes, b.answer)
	kernel.MulVec(sums.Row(1), nodes, b.logSpread)
	for i := range answers {
		answers[i] += float64(sums.Row(0)[i])
		logSpreads[i] += float64(sums.Row(1)[i])
	}
}
