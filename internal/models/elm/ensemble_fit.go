package elm

import (
	"context"
	"slices"
)

const (
	// A table of up to fewGroups is a small design, which leaves the shape in doubt. It gets pair nodes, not knots.
	fewGroups = 160
	// Up to fewPoints show no fine detail, and no clear best candidate. They get one bank, and a blend.
	fewPoints = 160
	// bankMargin is the evidence, in nats, that the further banks need.
	bankMargin = 1
)

// Recipe is all of an Ensemble but its centres and output weights. Searching for it
// is most of the work of a fit, so fits to overlapping sets of points may share one.
type Recipe struct {
	layout  Layout
	targets targets
	drafts  []draft // the largest share first
	curve   []float64
	// searched has the Row of each point that the search saw.
	searched map[int]bool
}

// FitEnsemble is the Fit of an Ensemble.
func FitEnsemble(ctx context.Context, data Data, config Config) (Predictor, []float64, error) {
	recipe, err := SearchRecipe(ctx, data, config)
	if err != nil {
		return nil, nil, err
	}
	return recipe.Fit(ctx, data, config)
}

// SearchRecipe minimises the negative log evidence by L-BFGS, from what the prior expects.
func SearchRecipe(ctx context.Context, data Data, config Config) (*Recipe, error) {
	t := newTuner(ctx, data.steadied(), newLayout(data), config)
	simple := t.fitStructure(candidate{hyper: t.prior.centre, banks: 1})
	config.report(0.3)
	recipe := t.recipe(t.selectMembers(t.candidates(simple)))
	config.report(0.8)
	return recipe, t.err()
}

func (t *tuner) recipe(drafts []draft) *Recipe {
	r := &Recipe{layout: t.layout, targets: t.targets, drafts: drafts, curve: t.curve, searched: map[int]bool{}}
	for _, point := range t.data.head(searchPoints).Points {
		r.searched[point.Row] = true
	}
	return r
}

// fitStructure descends, and settles what all members share: the blocks and the steps.
func (t *tuner) fitStructure(c candidate) candidate {
	if len(t.data.Points) > blockPoints {
		t.blocks = []*block{t.newBlock(t.first(pilotPoints))}
		c = t.optimise(c, 25)
	}
	t.blocks = nil
	t.curve = nil
	sample := t.layout.read(t.data, t.data.head(searchPoints).Points)
	index := t.first(searchPoints)
	if len(index) > 2*blockPoints {
		// Among neighbours, an interaction can pass for a slope. So one block is spread over the whole table.
		t.blocks = []*block{t.newBlock(index[:pilotPoints])}
		index = index[pilotPoints:]
	}
	t.partition(index, newHidden(&t.layout, c.hyper, 1).place(sample)[0])
	c = t.optimise(c, 40)
	t.config.report(0.25)
	return t.addSteps(c)
}

// candidates lists what to select from. Evidence weighs every row alike while squared
// error minds the large ones, so one has no warp of the target.
func (t *tuner) candidates(c candidate) []candidate {
	if len(t.data.Points) > fewPoints {
		c = t.addBanks(c)
	}
	t.config.report(0.6)
	candidates := []candidate{c, t.optimise(c.holding(atTargetCurve, 0), 12)}
	if t.data.small() {
		candidates = append(candidates, t.optimise(t.line(), 15))
	}
	return candidates
}

// addBanks adds the other banks, if a short descent shows that they earn evidence.
// One of them starts with narrow nodes that resemble the noise, and as large as it.
func (t *tuner) addBanks(c candidate) candidate {
	const narrow = 2
	wider := c
	wider.banks = banks
	wider.hyper = slices.Clone(c.hyper)
	wider.hyper[atScale+narrow]++
	wider.hyper[atSize+narrow] = max(c.hyper[atNoise], c.hyper[atSetting], t.prior.centre[atSize+narrow]-2.5)
	for j := range t.layout.coordinates() {
		wider.hyper[hyperOf(j, byScale+narrow)] = -c.hyper[hyperOf(j, byRelevance)]
	}
	wider = t.optimise(wider, 25)
	if wider.cost > c.cost-bankMargin {
		return c
	}
	return t.optimise(wider, 100)
}

// line is the candidate with no warp, and next to nothing but its linear path.
func (t *tuner) line() candidate {
	const off = -10
	c := candidate{hyper: t.prior.centre, banks: 1}
	c = c.holding(atSize, off).holding(atBends, off).holding(atTargetCurve, 0)
	for j := range t.layout.coordinates() {
		c = c.holding(hyperOf(j, byCurve), 0).holding(hyperOf(j, byRelevance), 0)
	}
	return c
}
