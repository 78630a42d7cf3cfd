package weldmodel

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"thinwall/internal/models/elm"
	"thinwall/internal/numeric/parallel"
)

// maxFitsAtOnce bounds a job's memory on a machine with many cores.
const maxFitsAtOnce = 4

// trainer holds what the fits of one job share.
type trainer struct {
	data      *Dataset
	options   Options
	encoder   encoder
	split     *split
	varieties []elm.Variety
	// judgeGaps is set when too few rows have every required input to judge the model by them alone.
	judgeGaps bool

	mutex sync.Mutex
	done  []float64 // by fit
}

// Train fits a model of each outcome to all the rows that have it. It repeats the fit without each fold,
// after a search that did not see that fold, and takes its errors and intervals from the rows left out.
func Train(ctx context.Context, data *Dataset, options Options) (*Model, error) {
	if err := Check(data, options); err != nil {
		return nil, err
	}
	target, err := trainOne(ctx, data, options.forOutcome(0, len(data.Outcomes)+1), nil)
	if err != nil {
		return nil, err
	}
	m := target.model
	if err := m.trainOutcomes(ctx, data, options, target); err != nil {
		return nil, err
	}
	if err := m.Prepare(); err != nil {
		return nil, fmt.Errorf("training gave an unusable model: %w", err)
	}
	if options.Progress != nil {
		options.Progress(1, "done")
	}
	return m, nil
}

// trained is one outcome's model, and what it found in the table's rows.
type trained struct {
	model *Model
	// errors holds each row's held-out error over its spread, or NaN.
	errors []float64
	slips  []Slip
}

// trainOne fits the table's target. A further outcome takes its inputs and guards from its parent.
func trainOne(ctx context.Context, table *Dataset, options Options, parent *Model) (trained, error) {
	rows := table.measured()
	t := newTrainer(ctx, table.only(rows), options, parent)
	slips, err := t.findSlips(ctx)
	if err != nil {
		return trained{}, err
	}
	if len(slips) > 0 {
		for k, slip := range slips {
			slips[k].Index = rows[slip.Index]
			rows[slip.Index] = -1
		}
		rows = slices.DeleteFunc(rows, func(row int) bool { return row < 0 })
		t = newTrainer(ctx, table.Select(rows), options, parent)
	}
	fits, err := t.fitAll(ctx)
	if err != nil {
		return trained{}, err
	}
	m := t.assemble(fits.whole, parent)
	p := t.pool(fits.folds)
	m.evaluate(t, fits, p, rows)
	errs := slices.Repeat([]float64{math.NaN()}, len(table.Y))
	for k, i := range p.rows {
		errs[rows[i]] = math.Copysign(p.scores[k], p.measured[k]-p.widths[k])
	}
	m.reportSlips(table, slips)
	return trained{m, errs, slips}, nil
}

func newTrainer(ctx context.Context, data *Dataset, options Options, parent *Model) *trainer {
	var inputs []Input
	if parent == nil {
		inputs = describe(data.Inputs, data.X)
	} else {
		inputs = parent.Inputs
	}
	t := &trainer{data: data, options: options.withDefaults(), encoder: newEncoder(inputs, findGaps(data, inputs))}
	t.split = newSplit(ctx, data, t.encoder, options.Seed)
	t.varieties = t.encoder.networkVarieties(t.split.batches)
	t.judgeGaps = t.fewJudged()
	return t
}

// assemble makes a model of the fit to all rows, as yet without its evaluation.
func (t *trainer) assemble(whole *answerer, parent *Model) *Model {
	m := &Model{
		Inputs:  t.encoder.described,
		Target:  t.data.describeTarget(),
		Options: t.options,
		Gaps:    whole.encoder.gaps,
	}
	m.Options.Workers = 0
	m.Options.Progress = nil
	switch network := whole.network.(type) {
	case *elm.Ensemble:
		m.Ensemble = network
	case *elm.Network:
		m.Network = network
	}
	region, central := newRegion(t.data, t.encoder, t.split.points)
	m.Target.Example = t.data.Y[central]
	if parent != nil {
		m.Region = parent.Region
		m.Varieties = parent.Varieties
		return m
	}
	m.Region = region
	m.Varieties = t.narrowVarieties()
	for j, v := range t.encoder.complete(t.data.row(central)) {
		m.Inputs[j].Example = v
	}
	return m
}

// fits are the results of one outcome's job.
type fits struct {
	whole   *answerer // fitted to all rows
	curve   []float64
	folds   []heldOut
	forward *Forward
}

// fitAll runs the fit to all rows, those of each team of folds, and the one that looks forward in time.
func (t *trainer) fitAll(ctx context.Context) (fits, error) {
	f := fits{folds: make([]heldOut, t.split.folds)}
	type task func(elm.Fit, elm.Config) error
	tasks := []task{func(fit elm.Fit, config elm.Config) (err error) {
		f.whole, f.curve, err = t.fitWhole(ctx, fit, config)
		return err
	}}
	for _, team := range t.teams() {
		tasks = append(tasks, func(fit elm.Fit, config elm.Config) error {
			return t.holdOutTeam(ctx, team, f.folds, fit, config)
		})
	}
	if cut := cutInTime(t.data.Times); cut != 0 {
		tasks = append(tasks, func(fit elm.Fit, config elm.Config) (err error) {
			f.forward, err = t.predictForward(ctx, cut, fit, config)
			return err
		})
	}
	t.done = make([]float64, len(tasks))
	cores := parallel.Workers(t.options.Workers)
	err := parallel.For(ctx, min(cores, maxFitsAtOnce), len(tasks), func(_, k int) error {
		fit, config := t.options.recipe()
		config.Swarm.Workers = cores
		config.Progress = func(fraction float64) { t.report(k, 0.95*fraction) }
		if err := tasks[k](fit, config); err != nil {
			return err
		}
		t.report(k, 0.99)
		return nil
	})
	return f, err
}

// fitWhole gives the network that is served, which alone is worth compressing.
func (t *trainer) fitWhole(ctx context.Context, fit elm.Fit, config elm.Config) (*answerer, []float64, error) {
	whole, curve, err := t.fitBlurred(ctx, t.split.points, fit, config)
	if err != nil {
		return nil, nil, err
	}
	if ensemble, ok := whole.network.(*elm.Ensemble); ok {
		err = ensemble.Compress(ctx, config)
	}
	return whole, curve, err
}

// fit trains a network on the points, and gives its search's curve too.
func (t *trainer) fit(
	ctx context.Context, points []elm.Point, fit elm.Fit, config elm.Config,
) (*answerer, []float64, error) {
	network, curve, err := fit(ctx, t.sample(points), config)
	if err != nil {
		return nil, nil, err
	}
	least := math.Inf(1)
	for _, point := range points {
		least = min(least, slices.Min(point.Y))
	}
	a := &answerer{network: network, encoder: t.encoder, floor: floorFor(least)}
	a.measureBlur(t.data, points)
	return a, curve, nil
}

// fitBlurred is fit with less weight on the points that lack an input.
func (t *trainer) fitBlurred(
	ctx context.Context, points []elm.Point, fit elm.Fit, config elm.Config,
) (*answerer, []float64, error) {
	points, err := t.blurred(ctx, points)
	if err != nil {
		return nil, nil, err
	}
	return t.fit(ctx, points, fit, config)
}

func (t *trainer) sample(points []elm.Point) elm.Data {
	read := func(row int, dst []float64) { t.encoder.encode(dst, t.data.row(row)) }
	return elm.Data{Inputs: t.encoder.features, Points: points, Varieties: t.varieties, Read: read}
}

func (t *trainer) report(task int, fraction float64) {
	if t.options.Progress == nil {
		return
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.done[task] = max(t.done[task], fraction)
	var sum float64
	for _, done := range t.done {
		sum += done
	}
	stage := "cross-validating"
	if t.done[0] < 0.99 {
		stage = "fitting"
	}
	t.options.Progress(sum/float64(len(t.done)), stage)
}
