package record

import (
	"slices"
	"sort"
	"time"

	"thinwall/internal/store"
)

// Ledgers apply a batch of predictions or measurements to books. Each book's attempts are worked out once and then
// kept up to date, since a batch may hold thousands of rows for one id. New rows reach the books at Close.
type Ledgers struct {
	books  store.Books
	living Living
	open   map[string]*ledger
}

// Open begins a batch. Nothing else may change the books until Close.
func Open(books store.Books, living Living) *Ledgers {
	return &Ledgers{books: books, living: living, open: map[string]*ledger{}}
}

// Close appends the new rows to their books.
func (ls *Ledgers) Close() {
	for _, l := range ls.open {
		book := l.book
		for _, p := range l.newPredictions {
			book.Predictions = append(book.Predictions, *p)
		}
		for _, m := range l.measurements[len(book.Measurements):] {
			book.Measurements = append(book.Measurements, *m)
		}
	}
}

// ledger is one open book.
type ledger struct {
	book           *store.Book
	living         Living
	attempts       []*Attempt           // in the order of Attempts
	measurements   []*store.Measurement // the book's, and then the new ones
	newPredictions []*store.Prediction
	candidateLists []candidateList // found since the last prediction
}

func (ls *Ledgers) of(weldID string) *ledger {
	if l := ls.open[weldID]; l != nil {
		return l
	}
	book := ls.books[weldID]
	l := &ledger{book: book, living: ls.living, attempts: Attempts(book)}
	for i := range book.Measurements {
		l.measurements = append(l.measurements, &book.Measurements[i])
	}
	ls.open[weldID] = l
	return l
}

// madeBy gives the attempts up to a time, of some that are in the order of time.
func madeBy(attempts []*Attempt, t time.Time) []*Attempt {
	return attempts[:sort.Search(len(attempts), func(i int) bool { return attempts[i].Newest().Time.After(t) })]
}

func (l *ledger) madeAt(t time.Time) []*Attempt {
	earlier := madeBy(l.attempts, t.Add(-time.Nanosecond))
	return madeBy(l.attempts, t)[len(earlier):]
}

// begin adds a model's next attempt, which has no call yet.
func (l *ledger) begin(model string, t time.Time) *Attempt {
	highest := 0
	for _, a := range l.attempts {
		if a.Model == model {
			highest = max(highest, a.Number)
		}
	}
	attempt := &Attempt{Attempt: store.Attempt{Model: model, Number: highest + 1}}
	l.attempts = slices.Insert(l.attempts, len(madeBy(l.attempts, t)), attempt)
	return attempt
}
