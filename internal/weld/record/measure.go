package record

import (
	"fmt"
	"slices"
	"time"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
)

// retryTime is how long after a measurement the same value, with no time of its own, is taken for a retry
// and not for a newer attempt's first measurement.
const retryTime = 12 * time.Hour

// Effect is what a measurement did to its weld's record. A later one outweighs an earlier.
type Effect int

// The effects.
const (
	Unchanged Effect = iota
	Outdated         // it changed nothing, since a later measurement or attempt has replaced it
	Stored
	Corrected
)

// Check says why a measurement cannot be added, or returns nil. Its Result is weldmodel.Width unless it is ByName.
func (ls *Ledgers) Check(m *store.Measurement) *fault.Detail {
	attempts := choose(ls.of(m.WeldID).candidates(m), m)
	if problem := checkOneWeld(attempts); problem != nil {
		return problem
	}
	var misfit *fault.Detail
	for _, a := range attempts {
		if misfit = checkFit(m, a.rowFor(m)); misfit == nil {
			return nil
		}
	}
	return misfit
}

// checkOneWeld refuses attempts of several models, unless they are all the same weld.
func checkOneWeld(attempts []*Attempt) *fault.Detail {
	if !slices.ContainsFunc(attempts, func(a *Attempt) bool { return a != attempts[0] && !sameWeld(a, attempts[0]) }) {
		return nil
	}
	var names []string
	for _, a := range attempts {
		names = append(names, a.Model)
	}
	slices.Sort(names)
	return &fault.Detail{
		Code: codes.AmbiguousWeld, Field: "model", Value: attempts[0].Newest().WeldID,
		Message: fmt.Sprintf("is needed, since the models %s each have another weld with this id; add ?model=NAME",
			fault.List(names)),
	}
}

// Measure adds a measurement that Check has passed. matched tells whether there is a prediction of its outcome.
func (ls *Ledgers) Measure(m store.Measurement) (effect Effect, matched bool) {
	l := ls.of(m.WeldID)
	open := l.candidates(&m)
	if len(open) == 0 {
		return l.addUnmatched(m), false
	}
	for _, ofModel := range open {
		attempt := lastBefore(ofModel, &m)
		matched = matched || attempt.rowFor(&m) != nil
		effect = max(effect, l.add(m, attempt, ofModel))
	}
	return effect, matched
}

// add puts a measurement on one of a model's attempts, unless it has been sent before.
func (l *ledger) add(m store.Measurement, a *Attempt, ofModel []*Attempt) Effect {
	a.label(&m)
	standing := current(a.Measurements, &m)
	isRepeated := repeats(&m)
	if slices.ContainsFunc(a.Measurements, isRepeated) {
		return effectOfRepeat(standing, &m)
	}
	isRetry := func(earlier *store.Measurement) bool {
		return isRepeated(earlier) &&
			(standing != nil || !m.MeasuredAt.IsZero() || m.ReceivedAt.Sub(earlier.ReceivedAt) < retryTime)
	}
	for _, other := range ofModel {
		if slices.ContainsFunc(other.Measurements, isRetry) {
			return Outdated
		}
	}
	a.Measurements = append(a.Measurements, &m)
	l.measurements = append(l.measurements, &m)
	a.settle()
	return effectOfNew(standing, &m)
}

func (l *ledger) addUnmatched(m store.Measurement) Effect {
	m.Model = m.For.Model
	waiting := where(
		l.measurements,
		func(other *store.Measurement) bool { return other.Number == 0 && other.For == m.For },
	)
	standing := current(waiting, &m)
	if slices.ContainsFunc(waiting, repeats(&m)) {
		return effectOfRepeat(standing, &m)
	}
	l.measurements = append(l.measurements, &m)
	markSuperseded(append(waiting, &m))
	return effectOfNew(standing, &m)
}

// effectOfNew takes the measurement that stood before m was added, or nil.
func effectOfNew(standing, m *store.Measurement) Effect {
	switch {
	case standing == nil:
		return Stored
	case m.Superseded, SameValue(standing, m):
		return effectOfRepeat(standing, m)
	}
	return Corrected
}

func effectOfRepeat(standing, m *store.Measurement) Effect {
	if standing != nil && SameValue(standing, m) {
		return Unchanged
	}
	return Outdated
}

// current finds the measurement that stands for the outcome of another.
func current(measurements []*store.Measurement, like *store.Measurement) *store.Measurement {
	for _, m := range measurements {
		if !m.Superseded && sameOutcome(m, like) {
			return m
		}
	}
	return nil
}

// repeats makes a test for the earlier measurements that m says nothing new about.
func repeats(m *store.Measurement) func(earlier *store.Measurement) bool {
	return func(earlier *store.Measurement) bool {
		return SameValue(m, earlier) && sameOutcome(m, earlier) &&
			(m.MeasuredAt.IsZero() || m.MeasuredAt.Equal(earlier.MeasuredAt))
	}
}

// SameValue tells whether two measurements read alike.
func SameValue(a, b *store.Measurement) bool {
	return a.Value == b.Value && slices.Equal(a.Readings, b.Readings) && !weldmodel.UnitsClash(a.Unit, b.Unit)
}

// subject is all of a measurement that decides which attempts it may be of.
type subject struct {
	choice       store.Choice
	result, unit string
	byName       bool
}

// candidateList has a list of attempts for each model.
type candidateList struct {
	subject
	byModel [][]*Attempt
}

func (l *ledger) candidates(m *store.Measurement) [][]*Attempt {
	asked := subject{m.For, m.Result, m.Unit, m.ByName}
	for _, known := range l.candidateLists {
		if known.subject == asked {
			return known.byModel
		}
	}
	found := byModel(l.fitting(m))
	l.candidateLists = append(l.candidateLists, candidateList{asked, found})
	return found
}

// fitting lists the attempts that a measurement may be of, keeping the most fitting where some fit better.
func (l *ledger) fitting(m *store.Measurement) []*Attempt {
	attempts := where(l.attempts, func(a *Attempt) bool { return a.takes(m) })
	attempts = preferring(attempts, func(a *Attempt) bool { return a.lives(l.living) })
	models := preferring(attempts, func(a *Attempt) bool { return a.rowFor(m) != nil })
	models = preferring(models, func(a *Attempt) bool {
		row := a.rowFor(m)
		return row != nil && row.Result == m.Result
	})
	models = preferring(models, func(a *Attempt) bool {
		row := a.rowFor(m)
		return row != nil && !weldmodel.UnitsClash(row.Unit, m.Unit)
	})
	return where(attempts, func(a *Attempt) bool {
		return slices.ContainsFunc(models, func(fitting *Attempt) bool { return fitting.Model == a.Model })
	})
}

// byModel keeps the order of the attempts, and takes the models in that of their first ones.
func byModel(attempts []*Attempt) (lists [][]*Attempt) {
	for _, a := range attempts {
		if i := slices.IndexFunc(lists, func(list []*Attempt) bool { return list[0].Model == a.Model }); i >= 0 {
			lists[i] = append(lists[i], a)
		} else {
			lists = append(lists, []*Attempt{a})
		}
	}
	return lists
}

// choose picks one attempt of each model.
func choose(byModel [][]*Attempt, m *store.Measurement) (chosen []*Attempt) {
	for _, attempts := range byModel {
		chosen = append(chosen, lastBefore(attempts, m))
	}
	return chosen
}

// lastBefore picks, from attempts in the order of time, the last that was made before a measurement.
// An attempt without a time of its own may have been made long before it arrived.
func lastBefore(attempts []*Attempt, m *store.Measurement) *Attempt {
	before := attempts
	if !m.MeasuredAt.IsZero() {
		before = madeBy(attempts, m.MeasuredAt)
	}
	if len(before) == 0 {
		before = where(attempts, func(a *Attempt) bool { return !a.Newest().TimeGiven })
	}
	if len(before) == 0 {
		return attempts[0]
	}
	return before[len(before)-1]
}

// rowFor finds the newest prediction of what a measurement measures, or nil.
// A width is the target, whatever that is, only if it was sent for this model.
func (a *Attempt) rowFor(m *store.Measurement) *store.Prediction {
	for _, call := range slices.Backward(a.Calls) {
		target := call.Target()
		if !m.ByName && m.For.Model != "" {
			return target
		}
		if i := slices.IndexFunc(call, func(p *store.Prediction) bool { return p.Result == m.Result }); i >= 0 {
			return call[i]
		}
		if !m.ByName && weldmodel.SameResult(target.Result, m.Result) {
			return target
		}
	}
	return nil
}
