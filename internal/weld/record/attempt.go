// Package record holds the rules of a weld's record: which attempt a prediction or a measurement belongs to, and
// what counts when several compete. They work on a store.Book in memory, and sending anything again changes nothing.
package record

import (
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/store"
)

// Living tells whether a version belongs to the model that has its name now, and not to one that was deleted.
type Living func(model string, version int) bool

// Attempt gathers the rows of one attempt. It points into its book, and so lasts until a row is added or removed.
type Attempt struct {
	store.Attempt
	Calls        []Call
	Measurements []*store.Measurement
	Exclusions   []*store.Exclusion
}

// Call is the rows that one prediction left: the target's, and then the other outcomes'.
type Call []*store.Prediction

// Target is the call's first row.
func (c Call) Target() *store.Prediction { return c[0] }

// Attempts lists a book's attempts by their time, and equal ones by their arrival.
func Attempts(book *store.Book) []*Attempt {
	var attempts []*Attempt
	byName := map[store.Attempt]*Attempt{}
	for i := range book.Predictions {
		p := &book.Predictions[i]
		a := byName[p.Attempt]
		if a == nil {
			a = &Attempt{Attempt: p.Attempt}
			byName[p.Attempt] = a
			attempts = append(attempts, a)
		}
		if p.Outcome == "" {
			a.Calls = append(a.Calls, nil)
		}
		last := &a.Calls[len(a.Calls)-1]
		*last = append(*last, p)
	}
	for i := range book.Measurements {
		if a := byName[book.Measurements[i].Attempt]; a != nil {
			a.Measurements = append(a.Measurements, &book.Measurements[i])
		}
	}
	for i := range book.Exclusions {
		if a := byName[book.Exclusions[i].Attempt]; a != nil {
			a.Exclusions = append(a.Exclusions, &book.Exclusions[i])
		}
	}
	slices.SortStableFunc(attempts, func(a, b *Attempt) int { return a.Newest().Time.Compare(b.Newest().Time) })
	return attempts
}

// Newest is the target's row of the last call. It has all that is known of the attempt's context.
func (a *Attempt) Newest() *store.Prediction { return a.Calls[len(a.Calls)-1].Target() }

// Excluded tells whether the attempt is left out of learning and statistics.
func (a *Attempt) Excluded() bool {
	return len(a.Exclusions) > 0 && a.Exclusions[len(a.Exclusions)-1].Excluded
}

func (a *Attempt) lives(living Living) bool { return living(a.Model, a.Newest().Version) }

// fits tells whether a choice leaves the attempt open.
func (a *Attempt) fits(choice store.Choice) bool {
	return !differ(choice.Model, a.Model) && !differ(choice.Number, a.Number) &&
		!differ(choice.Station, a.Newest().Station)
}

// differ is false where either value is unknown.
func differ[T comparable](a, b T) bool {
	var unknown T
	return a != unknown && b != unknown && a != b
}

// contradicts tells whether a prediction cannot be of this attempt, going by all but its id and its model.
func (a *Attempt) contradicts(p *store.Prediction) bool {
	known := a.Newest()
	if differ(known.Part, p.Part) || differ(known.Station, p.Station) {
		return true
	}
	if known.TimeGiven && p.TimeGiven && !known.Time.Equal(p.Time) {
		return true
	}
	return !slices.ContainsFunc(a.Calls, func(c Call) bool {
		_, agree := compareInputs(c.Target().Inputs, p.Inputs)
		return agree
	})
}

// sameWeld tells whether two models were asked about one and the same weld, as when one is on trial beside the other.
func sameWeld(a, b *Attempt) bool {
	shared, _ := compareInputs(a.Newest().Inputs, b.Newest().Inputs)
	return shared > 0 && !a.contradicts(b.Newest())
}

// compareInputs counts the inputs that two predictions both have, and tells whether those have the same values.
func compareInputs(a, b weldmodel.Values) (shared int, agree bool) {
	for _, value := range a {
		i := slices.IndexFunc(b, func(other weldmodel.Value) bool { return other.Name == value.Name })
		if i < 0 {
			continue
		}
		if b[i] != value {
			return shared, false
		}
		shared++
	}
	return shared, true
}

// where keeps the items that pass a test.
func where[T any](items []T, keep func(T) bool) (kept []T) {
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// preferring is where, unless that would keep none.
func preferring(attempts []*Attempt, prefer func(*Attempt) bool) []*Attempt {
	if preferred := where(attempts, prefer); len(preferred) > 0 {
		return preferred
	}
	return attempts
}

// settle works out which measurements stand, and what each prediction is paired with.
func (a *Attempt) settle() {
	markSuperseded(a.Measurements)
	for _, call := range a.Calls {
		for _, p := range call {
			p.Standing = a.standing(p)
		}
	}
}

func (a *Attempt) standing(p *store.Prediction) store.Standing {
	standing := store.Standing{Latest: p.Latest, Excluded: a.Excluded()}
	if m := a.Current(p); m != nil && !weldmodel.UnitsClash(m.Unit, p.Unit) {
		standing.IsMeasured = true
		standing.Measured = m.Value
		standing.MeasuredAt = m.MeasuredAt
		standing.ReceivedAt = m.ReceivedAt
	}
	return standing
}

// Current returns the measurement that stands for a prediction's outcome, or nil.
func (a *Attempt) Current(p *store.Prediction) *store.Measurement {
	for _, m := range a.Measurements {
		if m.Superseded {
			continue
		}
		asTarget := p.Outcome == "" && !m.ByName && weldmodel.SameResult(p.Result, m.Result)
		if asTarget || p.Result == m.Result {
			return m
		}
	}
	return nil
}

// markSuperseded lets each measurement replace the earlier arrivals of its outcome, unless one of them was made later.
func markSuperseded(measurements []*store.Measurement) {
	var madeLast []*store.Measurement // so far, under each name
	for _, m := range measurements {
		m.Superseded = !m.MeasuredAt.IsZero() && slices.ContainsFunc(madeLast, func(earlier *store.Measurement) bool {
			return earlier.MeasuredAt.After(m.MeasuredAt) && sameOutcome(m, earlier)
		})
		if i := slices.IndexFunc(madeLast, namedAs(m)); i < 0 {
			madeLast = append(madeLast, m)
		} else if m.MeasuredAt.After(madeLast[i].MeasuredAt) {
			madeLast[i] = m
		}
	}
	var replacing []*store.Measurement // a later arrival under each name
	for _, m := range slices.Backward(measurements) {
		if m.Superseded {
			continue
		}
		m.Superseded = slices.ContainsFunc(
			replacing,
			func(later *store.Measurement) bool { return sameOutcome(m, later) },
		)
		if !slices.ContainsFunc(replacing, namedAs(m)) {
			replacing = append(replacing, m)
		}
	}
}

// namedAs makes a test for the measurements that sameOutcome cannot tell from m.
func namedAs(m *store.Measurement) func(*store.Measurement) bool {
	return func(other *store.Measurement) bool { return other.Result == m.Result && other.ByName == m.ByName }
}

func sameOutcome(a, b *store.Measurement) bool {
	return a.Result == b.Result || !a.ByName && !b.ByName && weldmodel.SameResult(a.Result, b.Result)
}
