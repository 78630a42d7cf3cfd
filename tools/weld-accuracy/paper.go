package main

import (
	"context"
	"fmt"
	"io"

	"gonum.org/v1/gonum/stat"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/testkit/synthetic"
)

// paper compares the published methods by each model's own evaluation. One seed gives all of them the same folds.
func (c command) paper(ctx context.Context, w io.Writer) error {
	fmt.Fprintf(w, "Held-out RMSE, mean ± SD over %d seeds, and (the mean of the worst relative error):\n\n", c.Seeds)
	fmt.Fprintln(w, "| Set | ELM | PSO-ELM | PSO-GSA-ELM |\n|---|---|---|---|")
	for _, set := range references {
		if !set.welding {
			continue
		}
		data, _, err := set.load(ctx, c.weldFolder())
		if err == nil {
			err = c.compareMethods(ctx, w, set.name, data)
		}
		if err != nil {
			return err
		}
	}
	defer fmt.Fprintln(w)
	return c.compareMethods(ctx, w, "synthetic, 500 × 12", synthetic.Table(500, 1))
}

func (c command) compareMethods(ctx context.Context, w io.Writer, name string, data *weldmodel.Dataset) error {
	fmt.Fprintf(w, "| %s |", name)
	for _, method := range []string{weldmodel.MethodELM, weldmodel.MethodPSO, weldmodel.MethodPSOGSA} {
		var errors, worst []float64
		for seed := range uint64(max(c.Seeds, 2)) {
			model, err := weldmodel.Train(ctx, data, weldmodel.Options{Method: method, Seed: c.Seed + seed})
			if err != nil {
				return err
			}
			errors = append(errors, model.Evaluation.HeldOut.RMSE)
			worst = append(worst, model.Evaluation.HeldOut.WorstRelativePercent)
		}
		mean, sd := stat.MeanStdDev(errors, nil)
		fmt.Fprintf(w, " %.4g ± %.2g (%.1f %%) |", mean, sd, stat.Mean(worst, nil))
	}
	fmt.Fprintln(w)
	return nil
}
