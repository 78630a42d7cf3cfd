package reply

import (
	"net/http"
	"slices"

	"thinwall/internal/numeric/bounds"
	"thinwall/internal/platform/fault"
	"thinwall/internal/weld"
)

// Weld sends the contract's WeldAnswer: that of a call's only weld, which must not have been refused.
func Weld(out http.ResponseWriter, answers *weld.Answers) error {
	w := newWriter(out, http.StatusOK, jsonType)
	w.open('{')
	w.about(answers).answer(0)
	encode(w.field("model"), answers.Version.Ref())
	w.end('}')
	return w.finish()
}

// Welds sends the contract's WeldResults. notes are warnings about the request as a whole.
func Welds(out http.ResponseWriter, answers *weld.Answers, notes []fault.Warning) error {
	w := newWriter(out, http.StatusOK, jsonType)
	w.open('{')
	encode(w.field("model"), answers.Version.Ref())
	w.field("warnings").warnings(slices.Concat(answers.Warnings, notes))
	w.field("results").open('[')
	each := w.about(answers)
	for i := 0; i < answers.Len() && w.spill(); i++ {
		w.open('{')
		each.answer(i)
		w.end('}')
	}
	w.end(']')
	w.end('}')
	return w.finish()
}

// answerWriter writes one call's answers. What they have in common is encoded once.
type answerWriter struct {
	*writer
	answers *weld.Answers
	current weld.Answer

	units          [][]byte // by outcome, the target first
	names          [][]byte // by the model's Outcomes
	level          []byte
	sharedWarnings []byte
}

func (w *writer) about(answers *weld.Answers) *answerWriter {
	model := answers.Version.Weld
	a := &answerWriter{writer: w, answers: answers}
	a.units = append(a.units, w.aside(func() { w.field("unit").string(model.Target.Unit) }))
	for _, outcome := range model.Outcomes {
		a.units = append(a.units, w.aside(func() { w.field("unit").string(outcome.Target.Unit) }))
		a.names = append(a.names, w.aside(func() { w.string(outcome.Target.Name) }))
	}
	a.level = w.aside(func() { w.field("level").number(answers.Options.Level) })
	a.sharedWarnings = w.aside(func() { w.eachWarning(answers.Warnings) })
	return a
}

// answer writes the members that WeldAnswer and WeldResult share.
func (w *answerWriter) answer(i int) {
	answer := &w.current
	w.answers.Load(answer, i)
	if answer.Label.ID != "" {
		w.field("weld_id").string(answer.Label.ID)
	}
	if answer.Refusal != nil {
		encode(w.field("error"), answer.Refusal)
		return
	}
	w.field("width")
	w.estimate(&answer.Estimate, 0)
	if answer.Probability != nil {
		w.field("probability").number(*answer.Probability)
	}
	if answer.PartRevision > 0 {
		w.field("part_revision").number(float64(answer.PartRevision))
		w.limits(answer.Limits)
	}
	if len(answer.Outcomes) > 0 {
		w.field("outcomes").open('{')
		for k, name := range w.names {
			w.encoded(name)
			w.colon().open('{')
			w.field("value")
			w.estimate(&answer.Outcomes[k], k+1)
			if answer.PartRevision > 0 {
				w.limits(answer.Outcomes[k].Limits)
			}
			w.end('}')
		}
		w.end('}')
	}
	w.field("warnings").open('[')
	w.encoded(w.sharedWarnings)
	w.eachWarning(answer.Warnings)
	w.end(']')
}

// estimate writes an outcome's value, and the members that follow it for the target and the others alike.
func (w *answerWriter) estimate(e *weld.Estimate, outcome int) {
	w.number(e.Width)
	w.encoded(w.units[outcome])
	w.field("interval").open('{')
	w.field("lower").number(e.Interval.Lower)
	w.field("upper").number(e.Interval.Upper)
	w.encoded(w.level)
	w.end('}')
	if e.Verdict != "" {
		w.field("verdict").string(string(e.Verdict))
	}
	if e.Correction != nil {
		encode(w.field("correction"), e.Correction)
	}
}

func (w *writer) limits(limits bounds.Limits) {
	if limits.IsZero() {
		return
	}
	w.field("limits").open('{')
	if limits.Lower != nil {
		w.field("lower").number(*limits.Lower)
	}
	if limits.Upper != nil {
		w.field("upper").number(*limits.Upper)
	}
	w.end('}')
}

func (w *writer) warnings(warnings []fault.Warning) {
	w.open('[')
	w.eachWarning(warnings)
	w.end(']')
}

func (w *writer) eachWarning(warnings []fault.Warning) {
	for _, warning := range warnings {
		encode(w, warning)
	}
}
