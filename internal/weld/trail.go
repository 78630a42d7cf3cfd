package weld

import (
	"cmp"
	"context"
	"slices"

	"thinwall/internal/store"
	"thinwall/internal/weld/record"
)

// AuditTrail hands over all that was received about each attempt that a filter selects, the oldest attempt first,
// and then the measurements that wait for a prediction. It holds one page of records at a time.
func (s *Service) AuditTrail(ctx context.Context, filter store.Filter, use func([]record.Event) error) error {
	if err := checkPeriod(filter); err != nil {
		return err
	}
	var books store.Books
	for page, err := range s.pages(ctx, store.Query{Filter: filter, OldestFirst: true, PlacesOnly: true}) {
		if err != nil {
			return err
		}
		if books, err = s.booksOf(ctx, page, books); err != nil {
			return err
		}
		if err := use(eventsOf(page, books)); err != nil {
			return err
		}
	}
	if filter.Part != "" || filter.Tag != "" || filter.Verdict != "" {
		return nil // only a prediction has these
	}
	for page, err := range s.unmatchedPages(ctx, filter.From, filter.To) {
		if err != nil {
			return err
		}
		var events []record.Event
		for i, m := range page {
			otherModel := filter.Model != "" && m.Model != "" && m.Model != filter.Model
			otherStation := filter.Station != "" && m.For.Station != "" && m.For.Station != filter.Station
			if !otherModel && !otherStation {
				events = append(events, record.UnmatchedEvent(&page[i]))
			}
		}
		if err := use(events); err != nil {
			return err
		}
	}
	return nil
}

// booksOf takes what it can from the last page's books: an id that is used again and again spans many pages.
func (s *Service) booksOf(ctx context.Context, page []*store.Prediction, last store.Books) (store.Books, error) {
	ids := weldIDsOf(page)
	books, err := s.store.Books(
		ctx,
		slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return last[id] != nil }),
	)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		books[id] = cmp.Or(books[id], last[id])
	}
	return books, nil
}

// eventsOf takes each attempt where the page has its newest prediction, so that no page repeats another's.
func eventsOf(page []*store.Prediction, books store.Books) (events []record.Event) {
	byNewest := map[store.Position]*record.Attempt{}
	for _, book := range books {
		for _, attempt := range record.Attempts(book) {
			byNewest[attempt.Newest().Position()] = attempt
		}
	}
	for _, p := range page {
		if attempt := byNewest[p.Position()]; attempt != nil {
			events = append(events, attempt.Events()...)
		}
	}
	return events
}
