package weldmodel

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"thinwall/internal/models/elm"
	"thinwall/internal/numeric/kernel"
	"thinwall/internal/numeric/parallel"
	"thinwall/internal/optim"
)

const (
	// maxHeldPoints of a fold are predicted; more would not change the figures.
	maxHeldPoints = 20_000
	// Past halvedUnits, half of a table is enough to search on.
	halvedUnits = 400
	// importanceTrials is how often each input is swapped, over all folds.
	importanceTrials = 600
)

// heldOut is what fits that never saw a fold said of its points.
type heldOut struct {
	points          []int // indices into the split's
	widths, spreads []float64
	mean            float64
	line, plain     []float64
	// damage is the rise in squared error when an input is swapped for another row's, by input.
	damage []float64
}

// teams lists the folds that share a search. On a large table, the default method searches
// once for each half of the folds, or for each third if the units are few. Otherwise each fold searches for itself.
func (t *trainer) teams() [][]int {
	size := 1
	if t.options.Method == MethodAuto && t.split.large() {
		size = largeFolds / 2
		if len(t.split.fold) <= halvedUnits {
			size = largeFolds / 3
		}
	}
	folds := make([]int, t.split.folds)
	for fold := range folds {
		folds[fold] = fold
	}
	return slices.Collect(slices.Chunk(folds, size))
}

// holdOutTeam fills in the team's folds. Their shared search sees none of them.
func (t *trainer) holdOutTeam(ctx context.Context, team []int, folds []heldOut, fit elm.Fit, config elm.Config) error {
	if len(team) > 1 {
		points, err := t.blurred(ctx, t.split.without(team...))
		if err != nil {
			return err
		}
		recipe, err := elm.SearchRecipe(ctx, t.sample(points), config)
		if err != nil {
			return err
		}
		fit = recipe.Fit
	}
	return parallel.For(ctx, config.Swarm.Workers, len(team), func(_, k int) (err error) {
		folds[team[k]], err = t.holdOut(ctx, team[k], fit, config)
		return err
	})
}

func (t *trainer) holdOut(ctx context.Context, fold int, fit elm.Fit, config elm.Config) (heldOut, error) {
	var h heldOut
	var x []float64
	for i, point := range t.split.points {
		if t.split.fold[point.Group] == fold && len(h.points) < maxHeldPoints {
			h.points = append(h.points, i)
			x = append(x, t.data.row(point.Row)...)
		}
	}
	training := t.split.without(fold)
	rows := 0
	for _, point := range training {
		for _, y := range point.Y {
			rows++
			h.mean += (y - h.mean) / float64(rows)
		}
	}
	baseline := elm.Config{Swarm: optim.Swarm{Seed: config.Swarm.Seed, Workers: config.Swarm.Workers}}
	line, _, err := t.fit(ctx, training, elm.FitNetwork, baseline)
	if err != nil {
		return h, err
	}
	baseline.Hidden = paperHidden
	plain, _, err := t.fit(ctx, training, elm.FitNetwork, baseline)
	if err != nil {
		return h, err
	}
	a, _, err := t.fitBlurred(ctx, training, fit, config)
	if err != nil {
		return h, err
	}
	h.line = line.widths(x)
	h.plain = plain.widths(x)
	h.widths, h.spreads = a.widthsAndSpreads(x)
	h.damage = t.swapInputs(ctx, a, &h, fold)
	return h, ctx.Err()
}

// swapInputs measures permutation importance on held-out points. Each input
// comes from the same donor rows, so that their figures compare well.
func (t *trainer) swapInputs(ctx context.Context, a *answerer, h *heldOut, fold int) []float64 {
	trials := importanceTrials / t.split.folds
	x := kernel.NewMatrix[float64](trials, t.encoder.inputs)
	widths := make([]float64, trials)
	damage := make([]float64, t.encoder.inputs)
	for _, column := range t.encoder.columns {
		if parallel.Yield(ctx) != nil {
			break
		}
		random := rand.New(rand.NewPCG(t.options.Seed, uint64(3+fold)))
		for i := range trials {
			held := t.split.points[h.points[i%len(h.points)]]
			donor := t.split.points[random.IntN(len(t.split.points))]
			copy(x.Row(i), t.data.row(held.Row))
			x.Row(i)[column.input] = t.data.row(donor.Row)[column.input]
		}
		a.answer(x.Data, widths, nil)
		for i, swapped := range widths {
			measured := t.split.points[h.points[i%len(h.points)]].Y
			y := measured[i/len(h.points)%len(measured)]
			kept := h.widths[i%len(h.points)]
			damage[column.input] += ((swapped-y)*(swapped-y) - (kept-y)*(kept-y)) / importanceTrials
		}
	}
	return damage
}

// judges tells whether a row counts in the errors. One that lacks a required input would be refused as a request.
func (t *trainer) judges(row int) bool {
	return t.judgeGaps || !t.encoder.lacksRequired(t.data.row(row))
}

// fewJudged tells whether the folds hold too few rows that could be requests.
func (t *trainer) fewJudged() bool {
	const enough = 40
	var held, judged int
	for _, point := range t.split.points {
		if t.split.fold[point.Group] < t.split.folds && held < maxHeldPoints {
			held++
			if t.judges(point.Row) {
				judged++
			}
		}
	}
	return judged < min(enough, (3*held+3)/4)
}

func score(measured, predicted, spread float64) float64 {
	return min(math.Abs(measured-predicted)/spread, MaxMagnitude)
}

// pooled lists every held-out row of every fold.
type pooled struct {
	rows, units                                 []int
	measured, widths, scores, mean, line, plain []float64
}

func (t *trainer) pool(folds []heldOut) pooled {
	var p pooled
	for _, h := range folds {
		for k, i := range h.points {
			point := t.split.points[i]
			if !t.judges(point.Row) {
				continue
			}
			repeat := func(list []float64, v float64) []float64 {
				return append(list, slices.Repeat([]float64{v}, len(point.Y))...)
			}
			p.rows = append(p.rows, t.split.rows[i]...)
			p.measured = append(p.measured, point.Y...)
			p.widths = repeat(p.widths, h.widths[k])
			p.mean = repeat(p.mean, h.mean)
			p.line = repeat(p.line, h.line[k])
			p.plain = repeat(p.plain, h.plain[k])
			for _, y := range point.Y {
				p.units = append(p.units, point.Group)
				p.scores = append(p.scores, score(y, h.widths[k], h.spreads[k]))
			}
		}
	}
	return p
}
