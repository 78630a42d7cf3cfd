package weld

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/binary"
	"iter"
	"slices"
	"time"

	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
	"thinwall/internal/weld/record"
)

const (
	defaultPage = 100
	// walkPage is how many records are read at a time by work that goes through all.
	walkPage = 1000
)

// Weld returns all that is known of one weld, in one model or in all.
func (s *Service) Weld(ctx context.Context, id, model string) (*record.History, error) {
	books, err := s.store.Books(ctx, []string{id})
	if err != nil {
		return nil, err
	}
	if history := record.Describe(books[id], model); history != nil {
		return history, nil
	}
	return nil, record.NotFound(id)
}

// Page is part of a listing.
type Page struct {
	Records []*store.Prediction
	Next    string // the cursor of the next page; empty on the last
}

// Records returns the page that follows a cursor, or the first one. A Limit of 0 means 100.
func (s *Service) Records(ctx context.Context, query store.Query, cursor string) (page Page, err error) {
	if query.After, err = parseCursor(cursor); err != nil {
		return page, err
	}
	if err := checkPeriod(query.Filter); err != nil {
		return page, err
	}
	limit := cmp.Or(query.Limit, defaultPage)
	query.Limit = limit + 1
	if page.Records, err = s.store.List(ctx, query); len(page.Records) > limit {
		page.Records = page.Records[:limit]
		page.Next = cursorAt(page.Records[limit-1].Position())
	}
	return page, err
}

func checkPeriod(filter store.Filter) error {
	if !filter.To.IsZero() && filter.To.Before(filter.From) {
		return fault.New(fault.Invalid, codes.InvalidTimeRange, "The time range ends at %s, before it starts at %s.",
			filter.To.Format(time.RFC3339), filter.From.Format(time.RFC3339))
	}
	return nil
}

func cursorAt(p store.Position) string {
	raw := binary.BigEndian.AppendUint64(nil, uint64(p.Micros))
	raw = binary.BigEndian.AppendUint64(raw, uint64(p.ID))
	return base64.RawURLEncoding.EncodeToString(raw)
}

func parseCursor(cursor string) (*store.Position, error) {
	if cursor == "" {
		return nil, nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || len(raw) != 16 {
		return nil, fault.New(fault.Invalid, codes.InvalidCursor,
			"The cursor is not one that a listing gave. Pass next_cursor on unchanged.")
	}
	return &store.Position{
		Micros: int64(binary.BigEndian.Uint64(raw)),
		ID:     int64(binary.BigEndian.Uint64(raw[8:])),
	}, nil
}

// pages yields all that a query lists. It holds no connection between pages, and ends after an error.
func (s *Service) pages(ctx context.Context, query store.Query) iter.Seq2[[]*store.Prediction, error] {
	return func(yield func([]*store.Prediction, error) bool) {
		query.Limit = walkPage
		for {
			page, err := s.store.List(ctx, query)
			if !yield(page, err) || len(page) < walkPage {
				return
			}
			query.After = new(page[len(page)-1].Position())
		}
	}
}

// unmatchedPages is pages for the measurements that wait for a prediction, by the time of their arrival.
func (s *Service) unmatchedPages(ctx context.Context, from, to time.Time) iter.Seq2[[]store.Measurement, error] {
	return func(yield func([]store.Measurement, error) bool) {
		after := store.Position{Micros: max(from.UnixMicro(), 0)}
		for {
			page, err := s.store.Unmatched(ctx, after, to, walkPage)
			if !yield(page, err) || len(page) < walkPage {
				return
			}
			after = page[len(page)-1].Position()
		}
	}
}

// weldIDsOf gives each id once.
func weldIDsOf(page []*store.Prediction) []string {
	ids := make([]string, len(page))
	for i, p := range page {
		ids[i] = p.WeldID
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
