package weld

import (
	"maps"
	"math"
	"slices"
	"time"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/weld/quality"
)

const (
	// searchedWelds is how many of the newest welds a retraining searches for a shift.
	searchedWelds = 2000
	// certainShift is in standard errors. A correction made by chance soon passes, but moved rows stay moved.
	certainShift = 4.5
	// A process that scatters this much more than was stated, once its shift is allowed for, has changed its shape.
	reshapedScatter = 1.5
	// Welds can stand alone if they are this many, and span this share of each input's trained range.
	leastAlone, leastSpan = 30, 0.5
)

// change is when the present process began, and which new welds are worth learning.
type change struct {
	from  time.Time // zero if it has never shifted
	isNew bool      // the version that is retrained knows an older process
	kept  []measuredWeld
}

// findChange takes fresh welds, oldest first. given is the user's time of the change, and known the version's own.
func findChange(base *weldmodel.Model, fresh []measuredWeld, given, known time.Time) change {
	found := change{from: known}
	fresh = slices.DeleteFunc(slices.Clone(fresh), func(w measuredWeld) bool {
		return w.Time.Before(known) && judges(base, w) != nil
	})
	first := 0
	apart := map[string]int{} // stations that have shifted away from the line, and since which weld
	for k := range base.Results() {
		residuals, places := residualsOf(base, k, fresh)
		shifts := quality.FindShifts(residuals, searchedWelds)
		if shifts.Line != nil && math.Abs(shifts.Line.Offset) > certainShift*shifts.Line.Error {
			first = max(first, places[shifts.Line.Settled])
			found.from = fresh[first].Time
			found.isNew = true
			continue
		}
		for station, shift := range shifts.Stations {
			apart[station] = places[shift.First]
		}
	}
	if !given.IsZero() {
		first = 0
		found.from = given
		found.isNew = !given.Equal(known)
	}
	for i, weld := range fresh {
		since, isApart := apart[weld.Station]
		older := i < first || weld.Time.Before(found.from)
		// Older welds are still needed where the version has no rows of its own, as for a new alloy.
		if (!older || judges(base, weld) == nil) && (!isApart || i < since) {
			found.kept = append(found.kept, weld)
		}
	}
	return found
}

// judges returns a weld's row if it lies within a model's trained ranges, and otherwise nil.
func judges(model *weldmodel.Model, weld measuredWeld) []float64 {
	row := model.Row(weld.Inputs)
	if row == nil {
		return nil
	}
	if warnings, err := model.CheckRow(row, false); err != nil || fault.Warns(warnings, codes.OutOfRange) {
		return nil
	}
	return row
}

// residualsOf gives the residuals of an outcome for the welds that a model judges, and their places among the welds.
func residualsOf(
	model *weldmodel.Model, outcome int, welds []measuredWeld,
) (residuals []quality.Residual, places []int) {
	var judged []int
	var rows []float64
	for i, weld := range welds {
		if row := judges(model, weld); row != nil && !math.IsNaN(weld.values[outcome]) {
			judged = append(judged, i)
			rows = append(rows, row...)
		}
	}
	predicted := make([]weldmodel.Prediction, len(judged))
	model.Results()[outcome].Predict(rows, weldmodel.DefaultLevel, predicted)
	for n, i := range judged {
		residuals = quality.AppendResidual(residuals, predicted[n], welds[i].values[outcome], welds[i].Station)
		if len(residuals) > len(places) {
			places = append(places, i)
		}
	}
	return residuals, places
}

// followChange moves the rows from before a time by what the welds since then show, and returns the mean move of each
// outcome. If the process has also changed its shape, and those welds can stand alone, it removes the older rows.
func (r *learnedRows) followChange(from time.Time) map[string]float64 {
	var older []int
	var since []measuredWeld
	for row := range r.Y {
		if weld, recorded := r.welds[row]; recorded && !weld.Time.Before(from) {
			since = append(since, weld)
		} else if r.Times[row] < from.UnixMicro() {
			older = append(older, row)
		}
	}
	moves := map[string]float64{}
	for k, outcome := range r.base.Results() {
		residuals, places := residualsOf(r.base, k, since)
		if len(residuals) == 0 || len(older) == 0 {
			continue
		}
		var inputs [][]float64
		for _, i := range places {
			inputs = append(inputs, r.standardised(r.matcher.Row(since[i].Inputs)))
		}
		move := quality.FitMove(inputs, residuals)
		if move.Scatter > reshapedScatter && r.standAlone(since) {
			for _, row := range older {
				r.removed[row] = true
			}
		}
		moves[outcome.Target.Name] = r.move(k, older, move)
	}
	return moves
}

// move shifts rows of an outcome, less what they lay off the version's predictions already. It returns the mean.
func (r *learnedRows) move(outcome int, rows []int, move quality.Move) float64 {
	column := *r.values(outcome)
	predictor := r.base.Results()[outcome]
	var residuals []float64
	predicted := make([]float64, 1)
	for _, row := range rows {
		if inputs := r.base.Row(r.matcher.Named(r.inputs(row))); inputs != nil && !math.IsNaN(column[row]) {
			predictor.Widths(inputs, predicted)
			residuals = append(residuals, column[row]-predicted[0])
		}
	}
	already := quality.Median(residuals)
	var sum float64
	for _, row := range rows {
		by := move.At(r.standardised(r.inputs(row))) - already
		column[row] += by
		sum += by
	}
	return sum / float64(len(rows))
}

// standardised gives a row's numbers in the version's standard deviations. Levels and gaps count as the mean.
func (r *learnedRows) standardised(row []float64) []float64 {
	scores := make([]float64, len(row))
	for j, in := range r.base.Inputs {
		if !in.IsText() && in.SD > 0 && !math.IsNaN(row[j]) {
			scores[j] = (row[j] - in.Mean) / in.SD
		}
	}
	return scores
}

func (r *learnedRows) standAlone(welds []measuredWeld) bool {
	if len(welds) < max(leastAlone, 3*len(r.Inputs)) {
		return false
	}
	for _, j := range r.base.Varying() {
		seen := map[float64]bool{}
		for _, weld := range welds {
			if value := r.matcher.Row(weld.Inputs)[j]; !math.IsNaN(value) {
				seen[value] = true
			}
		}
		values := slices.Sorted(maps.Keys(seen))
		in := r.base.Inputs[j]
		switch {
		case len(values) == 0, len(values) < len(in.Levels):
			return false
		case values[len(values)-1]-values[0] < leastSpan*(in.Max-in.Min):
			return false
		}
	}
	return true
}
