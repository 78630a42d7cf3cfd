package record

import (
	"cmp"
	"maps"
	"slices"

	"thinwall/internal/numeric/bounds"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
)

// MaxRows bounds the predictions, and the measurements, under one weld id. Each change to a weld reads them all.
const MaxRows = 5000

// CheckRoom refuses a weld that would have so many predictions, or measurements.
func CheckRoom(weldID string, rows int) *fault.Error {
	if rows <= MaxRows {
		return nil
	}
	return fault.New(fault.Conflict, codes.WeldIDOverused,
		"The weld %.255q would pass the limit of %d records. Give each weld an id of its own, or delete old records.",
		weldID, MaxRows)
}

// Predict adds the rows of one prediction, the target's first, unless the book has it already. They join the attempt
// that nothing in them contradicts, or else begin a new one. Their attempt's number and their standing are set here.
func (ls *Ledgers) Predict(rows []store.Prediction) {
	target := &rows[0]
	l := ls.of(target.WeldID)
	open := l.openTo(target)
	if slices.ContainsFunc(open, func(a *Attempt) bool { return a.has(rows) }) {
		return
	}

	var attempt *Attempt
	context := target.Context
	timeGiven := target.TimeGiven
	if len(open) == 0 {
		attempt = l.begin(target.Model, target.Time)
	} else {
		attempt = open[len(open)-1]
		attempt.supersede(target.Version)
		context = completed(attempt.Newest().Context, context)
		timeGiven = attempt.Newest().TimeGiven
	}
	var call Call
	for _, row := range rows {
		row.Attempt = attempt.Attempt
		row.Context = context
		row.TimeGiven = timeGiven
		row.Standing = store.Standing{Latest: true}
		call = append(call, &row)
	}
	attempt.Calls = append(attempt.Calls, call)
	l.newPredictions = append(l.newPredictions, call...)
	l.candidateLists = nil
	l.pairEarlierMeasurements(attempt)
	attempt.settle()
}

// openTo lists the attempts that a prediction may join. A time tells an attempt apart even from one that had none.
func (l *ledger) openTo(p *store.Prediction) []*Attempt {
	attempts := l.attempts
	if p.TimeGiven {
		attempts = where(l.madeAt(p.Time), func(a *Attempt) bool { return a.Newest().TimeGiven })
	}
	return where(
		attempts,
		func(a *Attempt) bool { return a.Model == p.Model && !a.contradicts(p) && a.lives(l.living) },
	)
}

// has tells whether the rows add nothing to the attempt. A refusal adds nothing to the same version's answer.
func (a *Attempt) has(rows []store.Prediction) bool {
	target := &rows[0]
	return slices.ContainsFunc(a.Calls, func(c Call) bool {
		known := c.Target()
		switch {
		case known.Version != target.Version:
			return false
		case target.Answer == nil && known.Answer != nil:
			return true
		}
		return slices.Equal(known.Inputs, target.Inputs) && covers(known.Context, target.Context) &&
			slices.EqualFunc(c, rows, sameQuestion)
	})
}

// sameQuestion leaves the numbers aside, which a correction may have moved since, and a part's limits.
func sameQuestion(a *store.Prediction, b store.Prediction) bool {
	if a.Answer == nil || b.Answer == nil {
		return a.Answer == b.Answer
	}
	return a.Interval.Level == b.Interval.Level && ownLimits(a).Equal(ownLimits(&b))
}

func ownLimits(p *store.Prediction) bounds.Limits {
	if p.PartRevision > 0 {
		return p.OwnLimits
	}
	return p.Limits
}

// covers tells whether a known context holds all that is given but the time.
func covers(known, given store.Context) bool {
	whole := completed(known, given)
	return whole.Part == known.Part && whole.Station == known.Station && maps.Equal(whole.Tags, known.Tags)
}

// completed adds what is given to what is known. The time stays.
func completed(known, given store.Context) store.Context {
	known.Part = cmp.Or(known.Part, given.Part)
	known.Station = cmp.Or(known.Station, given.Station)
	if len(given.Tags) > 0 {
		tags := make(map[string]string, len(known.Tags)+len(given.Tags))
		maps.Copy(tags, known.Tags)
		maps.Copy(tags, given.Tags)
		known.Tags = tags
	}
	return known
}

// supersede leaves other versions' predictions as they are, so that a trial changes nothing for the live version.
func (a *Attempt) supersede(version int) {
	for _, call := range a.Calls {
		for _, p := range call {
			p.Latest = p.Latest && p.Version != version
		}
	}
}

// pairEarlierMeasurements gives an attempt the measurements that would have been its own, had they come after it.
func (l *ledger) pairEarlierMeasurements(attempt *Attempt) {
	if len(l.measurements) == 0 {
		return
	}
	had := len(attempt.Measurements)
	for _, m := range l.measurements {
		if m.Number == 0 && attempt.takes(m) {
			attempt.pair(m)
		}
	}
	for _, other := range l.attempts {
		switch {
		case other == attempt || len(other.Measurements) == 0 || !other.lives(l.living):
		case other.Model == attempt.Model:
			attempt.takeByTime(other)
		case sameWeld(attempt, other):
			l.measurements = append(l.measurements, attempt.share(other)...)
		}
	}
	if len(attempt.Measurements) > had { // they must stand in the order of their arrival
		attempt.Measurements = where(l.measurements, attempt.owns)
	}
}

func (a *Attempt) owns(m *store.Measurement) bool { return m.Attempt == a.Attempt }

// takes tells whether a measurement may be of this attempt.
func (a *Attempt) takes(m *store.Measurement) bool {
	return a.fits(m.For) && (m.ByName || a.rowFor(m) != nil)
}

func (a *Attempt) pair(m *store.Measurement) {
	a.label(m)
	a.Measurements = append(a.Measurements, m)
}

// label names a measurement as this attempt's.
func (a *Attempt) label(m *store.Measurement) {
	if row := a.rowFor(m); row != nil {
		m.Result = row.Result
	}
	m.Attempt = a.Attempt
}

// takeByTime takes from another attempt of its model what the times show to be its own.
func (a *Attempt) takeByTime(other *Attempt) {
	if !a.Newest().TimeGiven || !other.Newest().TimeGiven {
		return
	}
	both := []*Attempt{other, a}
	if a.Newest().Time.Before(other.Newest().Time) {
		slices.Reverse(both)
	}
	had := len(a.Measurements)
	for _, m := range other.Measurements {
		if !m.MeasuredAt.IsZero() && lastBefore(both, m) == a && a.takes(m) {
			a.pair(m)
		}
	}
	if len(a.Measurements) > had {
		other.Measurements = where(other.Measurements, other.owns)
		other.settle()
	}
}

// share copies the measurements of the same weld in another model, where they were sent for no model in particular.
func (a *Attempt) share(other *Attempt) (copies []*store.Measurement) {
	for _, m := range other.Measurements {
		own := m.Copy()
		if m.For.Model != "" || a.rowFor(m) == nil || slices.ContainsFunc(a.Measurements, repeats(m)) {
			continue
		}
		a.pair(&own)
		copies = append(copies, &own)
	}
	return copies
}
