package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/testkit/synthetic"
)

// newcomer is a table whose last rows are the few welds of a new variety, which is the last input.
type newcomer struct {
	Training *weldmodel.Dataset `json:"training"`
	Test     *weldmodel.Dataset `json:"test"`
	welds    int
}

type varietyCase struct {
	name string
	draw func(random *rand.Rand) newcomer
}

var (
	material  = weldmodel.Variable{Name: "material", Levels: []string{"a", "b", "c"}}
	thickness = weldmodel.Variable{Name: "thickness", Unit: "mm", Condition: true, Values: []float64{2, 3, 4}}
)

// varieties compares a new variety's error with that of a model of its few welds alone.
func (c command) varieties(ctx context.Context, w io.Writer) error {
	steel, _, err := reference{name: "laser-316l"}.load(ctx, c.weldFolder())
	if err != nil {
		return err
	}
	titanium, _, err := reference{name: "laser-ti64"}.load(ctx, c.weldFolder())
	if err != nil {
		return err
	}
	fmt.Fprintln(w, "| New variety | Mean RMSE | Alone | Ratio | 95 % coverage | Slips |\n|---|---|---|---|---|---|")
	for _, v := range []varietyCase{
		{"material", family(material, 5, 1)},
		{"thickness", family(thickness, 5, 1)},
		{"material-in-a-corner", family(material, 6, 0.3)},
		{"thickness-in-a-corner", family(thickness, 6, 0.3)},
		{"laser-316l", measuredPair(titanium, steel)},
		{"laser-ti64", measuredPair(steel, titanium)},
	} {
		if c.skips(v.name) {
			continue
		}
		if err := c.compareAlone(ctx, w, v); err != nil {
			return fmt.Errorf("%s: %w", v.name, err)
		}
	}
	fmt.Fprintln(w)
	return nil
}

func (c command) compareAlone(ctx context.Context, w io.Writer, v varietyCase) error {
	var pooled, alone, coverage float64
	var slips int
	var drawn []newcomer
	tables := max(c.Tables/10, 1)
	for table := range tables {
		n := v.draw(c.random(table))
		together, err := c.try(ctx, n.Training, n.Test)
		if err != nil {
			return err
		}
		own := part(n.Training, func(row int) bool { return row >= len(n.Training.Y)-n.welds })
		apart, err := c.try(ctx, own, n.Test)
		if err != nil {
			return err
		}
		pooled += together.rmse / float64(tables)
		alone += apart.rmse / float64(tables)
		coverage += together.coverage / float64(tables)
		slips += together.model.Evaluation.SlipCount
		drawn = append(drawn, n)
	}
	fmt.Fprintf(w, "| %s | %.3g | %.3g | %.2f | %.1f %% | %d |\n",
		v.name, pooled, alone, pooled/alone, 100*coverage, slips)
	if c.Export == "" {
		return nil
	}
	text, err := json.Marshal(drawn)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.Export, v.name+".json"), text, 0o600)
}

// family has two varieties of 50 welds, and a third with a few in the lowest share of the ranges.
// Their scales and exponents differ by 10 to 30 %.
func family(kind weldmodel.Variable, welds int, share float64) func(*rand.Rand) newcomer {
	return func(random *rand.Rand) newcomer {
		n := newcomer{Training: synthetic.Log(kind), Test: synthetic.Log(kind), welds: welds}
		common := synthetic.NewProcess(random)
		difference := 0.1 + 0.2*random.Float64()
		for k, level := range random.Perm(3) {
			value := float64(level)
			if !kind.IsText() {
				value = kind.Values[level]
			}
			p := common.Relative(random, difference)
			add := func(log *weldmodel.Dataset, rows int, share float64) {
				for range rows {
					p.Weld(log, random, append(synthetic.Setting(random, share), value), 0)
				}
			}
			if k < 2 {
				add(n.Training, 50, 1)
				continue
			}
			add(n.Training, welds, share)
			add(n.Test, freshRows, 1)
		}
		return n
	}
}

// measuredPair joins all of one set to five welds of another, on the power and speed that both start with.
func measuredPair(known, fresh *weldmodel.Dataset) func(*rand.Rand) newcomer {
	const welds = 5
	kind := weldmodel.Variable{Name: "material", Levels: []string{"known", "new"}}
	inputs := append(slices.Clone(known.Inputs[:2]), kind)
	add := func(to, from *weldmodel.Dataset, row int, level float64) {
		x := from.X[row*len(from.Inputs):]
		to.X = append(to.X, x[0], x[1], level)
		to.Y = append(to.Y, from.Y[row])
	}
	return func(random *rand.Rand) newcomer {
		n := newcomer{welds: welds}
		n.Training = &weldmodel.Dataset{Inputs: inputs, Target: known.Target}
		n.Test = &weldmodel.Dataset{Inputs: inputs, Target: known.Target}
		for row := range known.Y {
			add(n.Training, known, row, 0)
		}
		for k, row := range random.Perm(len(fresh.Y)) {
			if k < welds {
				add(n.Training, fresh, row, 1)
			} else {
				add(n.Test, fresh, row, 1)
			}
		}
		return n
	}
}
