package record

import (
	"slices"
	"time"

	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
)

// NotFound is the refusal for an id under which nothing fitting is recorded.
func NotFound(weldID string) *fault.Error {
	return fault.New(fault.NotFound, codes.WeldNotFound,
		"No prediction or measurement is recorded for the weld %.255q.", weldID)
}

// Exclude applies an exclusion, or its end, to each of a weld's attempts that a choice leaves open.
func Exclude(book *store.Book, choice store.Choice, exclusion store.Exclusion, living Living) *fault.Error {
	attempts := where(Attempts(book), func(a *Attempt) bool { return a.fits(choice) })
	attempts = preferring(attempts, func(a *Attempt) bool { return a.lives(living) })
	if len(attempts) == 0 {
		return NotFound(book.WeldID)
	}
	newest := choose(byModel(attempts), new(store.Measurement))
	if problem := checkOneWeld(newest); problem != nil {
		return fault.OfField(problem.Code, problem.Field, problem.Message)
	}
	for _, a := range attempts {
		sameReason := len(a.Exclusions) == 0 || a.Exclusions[len(a.Exclusions)-1].Reason == exclusion.Reason
		if a.Excluded() != exclusion.Excluded || exclusion.Excluded && !sameReason {
			exclusion.Attempt = a.Attempt
			book.Exclusions = append(book.Exclusions, exclusion)
			a.Exclusions = append(a.Exclusions, new(exclusion))
			a.settle()
		}
	}
	return nil
}

// Deleted counts the rows that were removed.
type Deleted struct {
	Predictions  int `json:"predictions"`
	Measurements int `json:"measurements"`
}

// Add counts more.
func (d *Deleted) Add(more Deleted) {
	d.Predictions += more.Predictions
	d.Measurements += more.Measurements
}

// DeleteBefore removes the predictions of welds made before a time. The measurements and exclusions of an attempt
// go with its last prediction. Those that wait for one go once all of them were received before that time.
func DeleteBefore(book *store.Book, cutoff time.Time) Deleted {
	before := Deleted{len(book.Predictions), len(book.Measurements)}
	book.Predictions = slices.DeleteFunc(
		book.Predictions,
		func(p store.Prediction) bool { return p.Time.Before(cutoff) },
	)

	kept := map[store.Attempt]bool{}
	for _, p := range book.Predictions {
		kept[p.Attempt] = true
	}
	for _, m := range book.Measurements {
		if m.Number == 0 && !m.ReceivedAt.Before(cutoff) {
			kept[m.Attempt] = true
		}
	}
	book.Measurements = slices.DeleteFunc(book.Measurements, func(m store.Measurement) bool { return !kept[m.Attempt] })
	book.Exclusions = slices.DeleteFunc(book.Exclusions, func(e store.Exclusion) bool { return !kept[e.Attempt] })
	return Deleted{before.Predictions - len(book.Predictions), before.Measurements - len(book.Measurements)}
}
