package weld

import (
	"cmp"
	"iter"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/numeric/bounds"
	"thinwall/internal/platform/fault"
	"thinwall/internal/registry"
	"thinwall/internal/store"
	"thinwall/internal/weld/part"
	"thinwall/internal/weld/quality"
)

// Answers are one version's answers to a call. They keep little for each weld, since a call may
// hold a million: warnings, refusals and corrections are worked out when they are asked for.
//
// An outcome's index is 0 for the target, and counts on through the model's Outcomes.
type Answers struct {
	Version *registry.Version
	Options Options
	// Warnings go on every answer.
	Warnings []fault.Warning
	Tally    Tally

	welds      Welds
	shifts     []quality.Shifts // by outcome, or nil
	blind      bool             // to any shift
	parts      storedParts
	rules      map[string]*part.Rules // of the stored parts that the welds name
	identified bool                   // some weld has an id
	clashing   map[int]bool           // by weld
	explained  int                    // the welds before this one have their refusals in full

	// These go by the rows of the welds' Inputs, and predictions by outcome before that.
	predictions []weldmodel.Prediction
	standings   []weldmodel.Standing
}

// Tally counts welds by how they fared.
type Tally struct {
	Answered int
	Warned   int // answered, with warnings of their own
	Refused  int
}

// Answer is the result for one weld: a Refusal, or the rest.
type Answer struct {
	Label   *Label // never nil
	Refusal *fault.Error

	// Estimate is the target's, but its Verdict and Probability cover the limits of all outcomes.
	Estimate
	Outcomes []Estimate // by the model's Outcomes
	// PartRevision is that of the stored part which the weld is judged by, or 0.
	PartRevision int
	// Warnings are this weld's own.
	Warnings []fault.Warning
}

// Estimate is the answer for one outcome.
type Estimate struct {
	store.Answer
	Limits bounds.Limits
}

func newAnswers(version *registry.Version, shifts []quality.Shifts, welds Welds, options Options) *Answers {
	model := version.Weld
	rows := len(welds.Inputs()) / len(model.Inputs)
	return &Answers{
		Version:     version,
		Options:     options,
		Warnings:    version.Warnings(options.Level),
		welds:       welds,
		shifts:      shifts,
		predictions: make([]weldmodel.Prediction, rows*(1+len(model.Outcomes))),
		standings:   make([]weldmodel.Standing, rows),
	}
}

// Len is the number of welds.
func (a *Answers) Len() int { return a.welds.Len() }

var noLabel = new(Label)

// At returns the i-th answer.
func (a *Answers) At(i int) Answer { return a.answerTo(i, a.welds.At(i)) }

// Load is At into an answer whose memory it uses again.
func (a *Answers) Load(answer *Answer, i int) { a.fill(answer, i, a.welds.At(i)) }

func (a *Answers) answerTo(i int, weld Weld) (answer Answer) {
	a.fill(&answer, i, weld)
	return answer
}

func (a *Answers) fill(answer *Answer, i int, weld Weld) {
	label := cmp.Or(weld.Label, noLabel)
	*answer = Answer{Label: label, Outcomes: answer.Outcomes[:0]}
	answer.Warnings, answer.Refusal = a.check(i, weld)
	if answer.Refusal != nil {
		return
	}
	station := cmp.Or(label.Station, a.Options.Station)
	rules := a.rules[a.partOf(label)]
	if rules != nil {
		answer.PartRevision = rules.Revision
	}
	answer.Limits = a.limits(label, 0, rules)
	a.estimate(&answer.Estimate, 0, weld.Row, station)
	for k := range a.Version.Weld.Outcomes {
		answer.Outcomes = append(answer.Outcomes, Estimate{Limits: a.limits(label, k+1, rules)})
		a.estimate(&answer.Outcomes[k], k+1, weld.Row, station)
		answer.Verdict = bounds.Both(answer.Verdict, answer.Outcomes[k].Verdict)
	}
	if a.blind || a.parts == nil && a.partOf(label) != "" {
		answer.Verdict = doubted(answer.Verdict)
	} else if answer.Verdict != "" {
		answer.Probability = a.probability(answer, weld.Row, station)
	}
}

// estimate completes one that has its limits.
func (a *Answers) estimate(e *Estimate, outcome, row int, station string) {
	e.Answer = corrected(a.own(outcome)[row], a.Shift(outcome, station))
	e.Verdict = bounds.Judge(e.Interval, e.Limits)
	if a.blind {
		e.Verdict = doubted(e.Verdict)
	}
}

// Shift returns what an outcome's answers are corrected for on a station, or nil.
func (a *Answers) Shift(outcome int, station string) *quality.Shift {
	if a.shifts == nil {
		return nil
	}
	return a.shifts[outcome].At(station)
}

// Column gives an outcome's answers by the rows of the welds' Inputs. It is for welds without labels, none refused.
func (a *Answers) Column(outcome int) []weldmodel.Prediction {
	column := a.own(outcome)
	shift := a.Shift(outcome, a.Options.Station)
	if shift == nil {
		return column
	}
	column = slices.Clone(column)
	for row, own := range column {
		answer := corrected(own, shift)
		column[row] = weldmodel.Prediction{Width: answer.Width, Interval: answer.Interval}
	}
	return column
}

// Warned yields the welds that have warnings of their own, by their index.
func (a *Answers) Warned() iter.Seq2[int, []fault.Warning] {
	return func(yield func(int, []fault.Warning) bool) {
		for i, left := 0, a.Tally.Warned; left > 0; i++ {
			warnings, _ := a.check(i, a.welds.At(i))
			if len(warnings) == 0 {
				continue
			}
			if !yield(i, warnings) {
				return
			}
			left--
		}
	}
}

// AllWarnings joins the call's warnings and an answer's own.
func (a *Answers) AllWarnings(answer *Answer) []fault.Warning {
	return append(slices.Clip(a.Warnings), answer.Warnings...)
}

// own gives the version's own predictions of an outcome.
func (a *Answers) own(outcome int) []weldmodel.Prediction {
	rows := len(a.standings)
	return a.predictions[outcome*rows : (outcome+1)*rows]
}

func (a *Answers) row(row int) []float64 { return a.rows(row, row+1) }

func (a *Answers) rows(from, to int) []float64 {
	width := len(a.Version.Weld.Inputs)
	return a.welds.Inputs()[from*width : to*width]
}

func (a *Answers) clashes(i int) bool { return a.clashing != nil && a.clashing[i] }

func (a *Answers) check(i int, weld Weld) ([]fault.Warning, *fault.Error) {
	switch {
	case weld.Flaw != nil:
		return nil, fault.OfFields(weld.Flaw.Problems)
	case a.clashes(i):
		return nil, errClash
	}
	warnings, refusal := a.checkRow(weld.Row, i < a.explained)
	if refusal != nil {
		return nil, refusal
	}
	ofPart, refusal := a.checkPart(cmp.Or(weld.Label, noLabel), weld.Row)
	if refusal != nil {
		return nil, refusal
	}
	return append(warnings, ofPart...), nil
}

// checkRow puts a row's standing into words. A refusal that is not explained names only one input.
func (a *Answers) checkRow(row int, explained bool) ([]fault.Warning, *fault.Error) {
	model := a.Version.Weld
	switch standing := a.standings[row]; {
	case standing == weldmodel.Usual:
		return nil, nil
	case standing == weldmodel.Far:
		return []fault.Warning{weldmodel.UnusualCombination}, nil
	case standing == weldmodel.Refused && !explained:
		return nil, model.Refusal(a.row(row), model.RefusedInput(a.row(row), a.Options.Extrapolate))
	}
	warnings, err := model.CheckRow(a.row(row), a.Options.Extrapolate)
	return warnings, fault.As(err)
}
