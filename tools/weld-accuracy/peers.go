package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"gonum.org/v1/gonum/stat"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
)

// outcome pools a set's published folds.
type outcome struct {
	measured, predicted []float64
	// uncompressed is what the models predict without their compact ELMs.
	uncompressed     []float64
	covered, flagged int
	slips            int
	halfWidths       float64
}

// peers trains on four published folds, as a user would, and tests on the fifth.
func (c command) peers(ctx context.Context, w io.Writer) (err error) {
	folder := c.weldFolder()
	sets := slices.Clone(references)
	if c.Folder != "" {
		folder = c.Folder
		if sets, err = scoredSets(ctx, folder); err != nil {
			return err
		}
	}
	sets = slices.DeleteFunc(sets, func(set reference) bool { return c.skips(set.name) })
	if len(sets) == 0 {
		return fmt.Errorf("%s has none of the sets to run", folder)
	}
	fmt.Fprintln(w, "| Set | Rows | RMSE | Best peer | Ratio | Over the uncompressed | 95 % coverage "+
		"| Mean half-width | Folds flagged | Slips |\n|---|---|---|---|---|---|---|---|---|---|")
	var ratios, losses []float64
	var rows, covered int
	for _, set := range sets {
		o, err := c.crossValidate(ctx, folder, set)
		if err != nil {
			return fmt.Errorf("%s: %w", set.name, err)
		}
		n := len(o.measured)
		rmse := weldmodel.Measure(o.measured, o.predicted).RMSE
		ratio := rmse / set.peerRMSE
		loss := rmse / weldmodel.Measure(o.measured, o.uncompressed).RMSE
		fmt.Fprintf(w, "| %s | %d | %.4g | %g (%s) | %.3f | %.4f | %.1f %% | %.3g | %d | %d |\n",
			set.name, n, rmse, set.peerRMSE, set.peer, ratio, loss, 100*float64(o.covered)/float64(n),
			o.halfWidths/float64(n), o.flagged, o.slips)
		ratios = append(ratios, ratio)
		losses = append(losses, loss)
		rows += n
		covered += o.covered
	}
	fmt.Fprintf(w, "\nRatios: geometric mean %.3f, worst %.3f. ", stat.GeometricMean(ratios, nil), slices.Max(ratios))
	fmt.Fprintf(w, "Over the uncompressed: %.4f, worst %.4f. ", stat.GeometricMean(losses, nil), slices.Max(losses))
	fmt.Fprintf(w, "Pooled coverage: %.1f %% of %d rows.\n\n", 100*float64(covered)/float64(rows), rows)
	return nil
}

func (c command) crossValidate(ctx context.Context, folder string, set reference) (outcome, error) {
	var o outcome
	data, folds, err := set.load(ctx, folder)
	if err != nil {
		return o, err
	}
	for fold := range publishedFolds {
		model, err := weldmodel.Train(ctx, part(data, func(i int) bool { return int(folds[i]) != fold }),
			weldmodel.Options{Method: c.Method, Seed: c.Seed})
		if err != nil {
			return o, err
		}
		if model.Evaluation.Status != codes.OK {
			o.flagged++
		}
		o.slips += model.Evaluation.SlipCount
		test := part(data, func(i int) bool { return int(folds[i]) == fold })
		o.add(model, test)
		if model.Ensemble != nil {
			model.Ensemble.Compact = nil
		}
		widths := make([]float64, len(test.Y))
		model.Widths(test.X, widths)
		o.uncompressed = append(o.uncompressed, widths...)
	}
	return o, nil
}

func (o *outcome) add(model *weldmodel.Model, test *weldmodel.Dataset) {
	answers := make([]weldmodel.Prediction, len(test.Y))
	model.Predict(test.X, weldmodel.DefaultLevel, answers)
	for i, answer := range answers {
		o.measured = append(o.measured, test.Y[i])
		o.predicted = append(o.predicted, answer.Width)
		o.halfWidths += (answer.Interval.Upper - answer.Interval.Lower) / 2
		if answer.Interval.Lower <= test.Y[i] && test.Y[i] <= answer.Interval.Upper {
			o.covered++
		}
	}
}
