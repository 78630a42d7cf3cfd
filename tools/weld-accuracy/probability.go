package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/numeric/bounds"
)

// limitsPerRow are drawn for each held-out row.
const limitsPerRow = 40

// reliability sums stated and met chances in ten bins of the stated one.
type reliability [10]struct{ count, stated, met float64 }

// add draws limits about each prediction, without a look at what was measured. A third of them have one side.
func (r *reliability) add(model *weldmodel.Model, test *weldmodel.Dataset, random *rand.Rand) {
	predictions := make([]weldmodel.Prediction, len(test.Y))
	model.Predict(test.X, weldmodel.DefaultLevel, predictions)
	scale := model.Evaluation.HeldOut.RMSE
	for i, p := range predictions {
		for k := range limitsPerRow {
			centre, half := p.Width+1.5*scale*random.NormFloat64(), 3*scale*random.Float64()
			limits := bounds.Limits{Lower: new(centre - half), Upper: new(centre + half)}
			if k%3 == 0 {
				limits = bounds.Limits{Lower: &centre}
			}
			chance := model.Chance([]weldmodel.Forecast{p.Forecast()}, []bounds.Limits{limits})
			bin := &r[min(int(10*chance), 9)]
			bin.count++
			bin.stated += chance
			if limits.Hold(test.Y[i]) {
				bin.met++
			}
		}
	}
}

// print ends with the calibration error: the gap between stated and met, averaged over all limits.
func (r *reliability) print(w io.Writer, name string) {
	var gaps, count float64
	fmt.Fprintf(w, "| %s |", name)
	for _, bin := range r {
		fmt.Fprintf(w, " %.2f / %.2f |", bin.stated/bin.count, bin.met/bin.count)
		gaps += math.Abs(bin.stated - bin.met)
		count += bin.count
	}
	fmt.Fprintf(w, " %.3f |\n", gaps/count)
}

// probability prints stated against met chances, on the published folds.
func (c command) probability(ctx context.Context, w io.Writer) error {
	var all reliability
	for number, set := range references {
		if c.skips(set.name) {
			continue
		}
		data, folds, err := set.load(ctx, c.weldFolder())
		if err != nil {
			return err
		}
		var own reliability
		for fold := range publishedFolds {
			test := part(data, func(row int) bool { return int(folds[row]) == fold })
			tried, err := c.try(ctx, part(data, func(row int) bool { return int(folds[row]) != fold }), test)
			if err != nil {
				return err
			}
			own.add(tried.model, test, c.random(number*publishedFolds+fold))
			all.add(tried.model, test, c.random(number*publishedFolds+fold))
		}
		own.print(w, set.name)
	}
	all.print(w, "all")
	return nil
}
