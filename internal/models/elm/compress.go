package elm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A Compact's miss is its distance from the ensemble's answer, in spreads. Independent
// misses of the mean square m raise the RMSE by m/2.
const (
	// Nodes are added until the mean square is aimedMiss. On fresh probes it may be allowedMiss, which costs 1 %.
	aimedMiss   = 0.004
	allowedMiss = 0.02
	// No fresh probe may miss by more than worstMiss.
	worstMiss = 2
	// allowedSpreadMiss bounds the RMS of the logarithm of the two spreads' ratio.
	allowedSpreadMiss = 0.35
	// leastNodes cost next to nothing, and give the spread its shape.
	leastNodes = 48
	// Past mostChosen, keeping a bank whole is quicker than choosing its nodes.
	mostChosen = 512
	// leastSharpness is the least length of a bank's input weights.
	leastSharpness = 4
	freshProbes    = 900
	// A fit has leastProbes, and probesPerNode more for each node that it may choose.
	leastProbes   = 1000
	probesPerNode = 7
)

// offer lets a Compact choose at most chosen of so many radial nodes.
type offer struct{ nodes, chosen int }

var (
	smallOffer = offer{256, 128}
	// restOffer is for what the whole banks leave.
	restOffer = offer{768, 256}
	// guides are how many centres the variance that guides its spread may have.
	guides = []int{0, 48, 96, variancePoints}
)

// compressor fits a Compact to an ensemble's answers at invented rows, and checks it at others.
type compressor struct {
	*Ensemble
	ctx     context.Context
	workers int
	lead    *Member
	random  *rand.Rand
	// The Compact is fitted to taught, and judged on fresh.
	taught, fresh probes
	// nodes are the radial ones that it chose, in the order of their banks.
	nodes []node
	// whole lists the banks that are too rough for a few nodes. They keep all the first member's nodes and weights.
	whole []int
	// answers and logSpreads weigh the direct nodes, and then the chosen ones.
	answers, logSpreads []float64
}

// Compress gives the ensemble a Compact, if one can match it. No target is used.
func (e *Ensemble) Compress(ctx context.Context, config Config) error {
	c, err := e.newCompressor(ctx, config)
	if err != nil {
		return err
	}
	compact, err := c.matchAnswers()
	if compact == nil {
		return err
	}
	matched, err := c.matchSpreads(compact)
	if matched {
		e.Compact = compact
	}
	return err
}

func (e *Ensemble) newCompressor(ctx context.Context, config Config) (c *compressor, err error) {
	c = &compressor{Ensemble: e, ctx: ctx, workers: config.Swarm.Workers, lead: &e.Members[0]}
	c.random = rand.New(rand.NewPCG(config.Swarm.Seed, 2))
	c.fresh, err = e.probe(ctx, freshProbes, c.random)
	return c, err
}

// matchAnswers tries ever larger Compacts. It gives nil if none will do.
func (c *compressor) matchAnswers() (*Compact, error) {
	compact, err := c.try(smallOffer)
	if compact == nil && err == nil {
		// Past the ensemble's own number of nodes, nothing would be gained.
		chosen := min(mostChosen, len(c.Members)*c.lead.Banks*len(c.lead.Radial))
		compact, err = c.try(offer{4 * chosen, chosen})
	}
	for compact == nil && err == nil && len(c.nodes) > 0 {
		c.whole = append(c.whole, c.busiestBank())
		compact, err = c.try(restOffer)
	}
	return compact, err
}

func (c *compressor) busiestBank() int {
	counts := make([]int, c.lead.Banks)
	for _, n := range c.nodes {
		counts[n.bank]++
	}
	return slices.Index(counts, slices.Max(counts))
}

// try gives nil if the Compact misses the fresh probes.
func (c *compressor) try(o offer) (*Compact, error) {
	if lacking := leastProbes + probesPerNode*o.chosen - c.taught.u.Rows; lacking > 0 {
		more, err := c.probe(c.ctx, lacking, c.random)
		if err != nil {
			return nil, err
		}
		c.taught = c.taught.joined(more)
	}
	if err := c.fitAnswers(o); err != nil {
		return nil, err
	}
	c.logSpreads = make([]float64, len(c.answers))
	compact := &Compact{}
	if err := c.assemble(compact); err != nil {
		return nil, err
	}
	means, _ := c.freshAnswers(compact)
	var meanSquare, worst float64
	for i, mean := range means {
		miss := (mean - c.fresh.means[i]) / c.fresh.spreads[i]
		meanSquare += miss * miss / freshProbes
		worst = max(worst, math.Abs(miss))
	}
	if meanSquare <= allowedMiss && worst <= worstMiss {
		return compact, nil
	}
	return nil, nil
}

func (c *compressor) matchSpreads(compact *Compact) (matched bool, err error) {
	for _, guide := range guides {
		if guide > 0 {
			if compact.Guide, err = c.coarserVariance(guide); err != nil {
				return false, err
			}
		}
		if err := c.fitSpreads(compact); err != nil {
			return false, err
		}
		_, spreads := c.freshAnswers(compact)
		var meanSquare float64
		for i, spread := range spreads {
			miss := math.Log(spread / c.fresh.spreads[i])
			meanSquare += miss * miss / freshProbes
		}
		if math.Sqrt(meanSquare) <= allowedSpreadMiss {
			compact.widen(meanSquare)
			return true, nil
		}
	}
	return false, nil
}

func (c *compressor) freshAnswers(compact *Compact) (means, spreads []float64) {
	means = make([]float64, freshProbes)
	spreads = make([]float64, freshProbes)
	compact.predict(new(Arena), c.fresh.u, means, spreads)
	return means, spreads
}
