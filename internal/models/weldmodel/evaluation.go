package weldmodel

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
)

const (
	maxShownPoints = 1000
	// leastUnits is the fewest settings or groups whose held-out errors mean much.
	leastUnits = 8
)

// Evaluation reports on rows that neither the fit nor its search saw.
type Evaluation struct {
	Status  codes.Code `json:"status"`
	Summary string     `json:"summary"`
	Rows    int        `json:"rows"`
	// Settings counts distinct inputs, and Groups the sets of rows that were held out together.
	Settings    int       `json:"settings"`
	Groups      int       `json:"groups"`
	Folds       int       `json:"folds"`
	HeldOutRows int       `json:"held_out_rows"`
	HeldOut     Metrics   `json:"held_out"`
	Baselines   Baselines `json:"baselines"`
	// Points are the held-out rows, or an even sample of 1,000.
	Points []HeldOutPoint `json:"points"`
	// Curve is the search's best fitness at the start and after each step; CurveMeasure names the fitness.
	Curve        []float64    `json:"curve"`
	CurveMeasure string       `json:"curve_measure,omitempty"`
	Importance   []Importance `json:"importance"` // largest first
	// Forward is nil unless the rows have times, and enough of them.
	Forward *Forward `json:"forward,omitempty"`
	// Slips lists the first of the SlipCount rows that were left out.
	Slips     []Slip `json:"slips,omitempty"`
	SlipCount int    `json:"slip_count,omitzero"`
	// Notes say what training left out. The summary repeats them.
	Notes []fault.Warning `json:"notes,omitempty"`
}

func (e *Evaluation) note(code codes.Code, message string) {
	e.Notes = append(e.Notes, fault.Warning{Code: code, Message: message})
	e.Summary += " " + message
}

// Baselines are simpler models' errors on the same folds.
type Baselines struct {
	Mean Metrics `json:"mean"`
	Line Metrics `json:"line"`
	ELM  Metrics `json:"elm"` // 100 random sigmoid nodes
}

// HeldOutPoint is a row as predicted by a fit that never saw it.
type HeldOutPoint struct {
	Index     int     `json:"index"` // among the training rows, from 0
	Measured  float64 `json:"measured"`
	Predicted float64 `json:"predicted"`
}

// Importance is how much the held-out error grows when an input is shuffled.
type Importance struct {
	Input string `json:"input"`
	// Share is its part of the growth in squared error over all inputs.
	Share        float64 `json:"share"`
	RMSEIncrease float64 `json:"rmse_increase"`
}

// evaluate fills in the evaluation, the calibration and the warnings.
// tableRows has the place of each of the trainer's rows in the whole table.
func (m *Model) evaluate(t *trainer, f fits, p pooled, tableRows []int) {
	m.Calibration = t.calibrate(p, f.forward, m.Target.SD)
	e := &m.Evaluation
	*e = Evaluation{
		Status: codes.OK, Rows: len(t.data.Y), Settings: len(t.split.points), Groups: len(t.split.fold),
		Folds: len(f.folds), HeldOutRows: len(p.rows), HeldOut: Measure(p.measured, p.widths),
		Baselines: Baselines{
			Mean: Measure(p.measured, p.mean),
			Line: Measure(p.measured, p.line),
			ELM:  Measure(p.measured, p.plain),
		},
		Points: p.shown(tableRows), Curve: append([]float64{}, f.curve...), Forward: f.forward,
	}
	switch {
	case m.Options.Method == MethodAuto:
		e.CurveMeasure = "negative log evidence"
	case len(f.curve) > 0:
		e.CurveMeasure = "training RMSE"
	}
	e.Importance = rankInputs(t, f.folds, e.HeldOut.RMSE)
	m.Warnings = m.findings(p, t.split.ungrouped)
	if len(m.Warnings) > 0 && m.Warnings[0].Code != codes.GroupsIgnored {
		e.Status = m.Warnings[0].Code
	}
	e.Summary = m.summary(p)
}

func (p pooled) shown(tableRows []int) []HeldOutPoint {
	points := make([]HeldOutPoint, min(len(p.rows), maxShownPoints))
	for k := range points {
		i := k * len(p.rows) / len(points)
		points[k] = HeldOutPoint{Index: tableRows[p.rows[i]], Measured: p.measured[i], Predicted: p.widths[i]}
	}
	slices.SortFunc(points, func(a, b HeldOutPoint) int { return a.Index - b.Index })
	return points
}

func rankInputs(t *trainer, folds []heldOut, rmse float64) []Importance {
	ranking := make([]Importance, len(t.data.Inputs))
	for j, in := range t.data.Inputs {
		var damage float64
		for _, h := range folds {
			damage += h.damage[j]
		}
		damage = max(damage, 0)
		increase := max(math.Sqrt(rmse*rmse+damage)-rmse, 0)
		ranking[j] = Importance{Input: in.Name, Share: damage, RMSEIncrease: increase}
	}
	slices.SortFunc(ranking, func(a, b Importance) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Input, b.Input))
	})
	var total float64
	for _, entry := range ranking {
		total += entry.Share
	}
	for j := 0; total > 0 && j < len(ranking); j++ {
		ranking[j].Share /= total
	}
	return ranking
}

// findings lists what is wrong with the model, the gravest first.
func (m *Model) findings(p pooled, ungrouped bool) []fault.Warning {
	e := &m.Evaluation
	warnings := []fault.Warning{}
	if e.Rows < rowsFor(DefaultLevel) || e.Groups < leastUnits {
		warnings = append(warnings, fault.Warning{Code: codes.TooFewRows, Message: fmt.Sprintf(
			"The model has too few rows to be judged: %d, in %d distinct settings or groups. "+
				"It takes at least %d, in %d.",
			e.Rows, e.Groups, rowsFor(DefaultLevel), leastUnits)})
	}
	if !p.beatsMean() {
		warnings = append(warnings, fault.Warning{Code: codes.NoBetterThanMean, Message: fmt.Sprintf(
			"On settings that it has not seen, the model is no better than the mean of %s, beyond chance. "+
				"Do not rely on it to choose settings.", m.Target.Name)})
	}
	if ungrouped {
		warnings = append(warnings, fault.Warning{Code: codes.GroupsIgnored,
			Message: "The groups or the weld ids tie all rows together, so they could not be held out whole. " +
				"Errors on a new group may be larger."})
	}
	return warnings
}

// wildScore is where errors stop being noise, and look like slips in the table.
func (p pooled) wildScore() float64 {
	return 10 * slices.Sorted(slices.Values(p.scores))[len(p.scores)*9/10]
}

// beatsMean asks for an R² of 0.05, and a gain on the mean that exceeds its
// standard error over units. Wild rows are left out: one would swamp both.
func (p pooled) beatsMean() bool {
	gains := make([]float64, slices.Max(p.units)+1)
	held := make([]bool, len(gains))
	var measured, widths []float64
	wild := p.wildScore()
	for i, y := range p.measured {
		if p.scores[i] <= wild {
			gains[p.units[i]] += (y-p.mean[i])*(y-p.mean[i]) - (y-p.widths[i])*(y-p.widths[i])
			held[p.units[i]] = true
			measured = append(measured, y)
			widths = append(widths, p.widths[i])
		}
	}
	if Measure(measured, widths).R2 < 0.05 {
		return false
	}
	scale := max(slices.Max(gains), -slices.Min(gains), math.SmallestNonzeroFloat64)
	var sample []float64
	for unit, gain := range gains {
		if held[unit] {
			sample = append(sample, gain/scale)
		}
	}
	gain := describe(make([]Variable, 1), sample)[0]
	return gain.Mean > gain.SD/math.Sqrt(float64(len(sample)))
}

func (m *Model) summary(p pooled) string {
	e := &m.Evaluation
	var sentences []string
	for _, warning := range m.LevelWarnings(DefaultLevel) {
		sentences = append(sentences, warning.Message)
	}
	sentences = append(sentences, fmt.Sprintf(
		"On %d held-out rows the RMSE is %s (R² %.3f), "+
			"against %s for the mean, %s for a straight line and %s for a plain ELM.",
		e.HeldOutRows, m.Target.Rounded(e.HeldOut.RMSE), e.HeldOut.R2,
		m.Target.Rounded(e.Baselines.Mean.RMSE), m.Target.Rounded(e.Baselines.Line.RMSE),
		m.Target.Rounded(e.Baselines.ELM.RMSE)))
	if e.Forward != nil {
		sentences = append(sentences, e.Forward.summary(m.Target.Variable))
	}
	if worst := slices.Index(p.scores, slices.Max(p.scores)); p.scores[worst] > p.wildScore() {
		sentences = append(sentences, fmt.Sprintf(
			"Check the table for slips: a row measured as %s was predicted as %s, "+
				"and such rows swell these figures.",
			m.Target.Quantity(p.measured[worst]), m.Target.Rounded(p.widths[worst])))
	}
	if left := e.HeldOut.RelativeLeftOut; left > 0 {
		sentences = append(sentences, fmt.Sprintf("Relative errors leave out the rows measured as zero: %d.", left))
	}
	return strings.Join(sentences, " ")
}
