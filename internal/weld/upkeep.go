package weld

import (
	"context"
	"slices"
	"time"

	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
	"thinwall/internal/weld/record"
)

// Exclude takes a weld's attempts out of learning and statistics for a reason, or without one puts them back.
// They stay on record either way.
func (s *Service) Exclude(
	ctx context.Context, id string, choice store.Choice, reason string, sender Sender,
) (*record.History, error) {
	exclusion := store.Exclusion{Excluded: reason != "", Reason: reason, Time: store.Now(), Sender: sender.Name}
	err := s.store.Edit(ctx, store.Edit{
		WeldIDs: []string{id},
		Apply: func(books store.Books, _ *store.Receipt) (*store.Receipt, *fault.Error) {
			return nil, record.Exclude(books[id], choice, exclusion, s.registry.Living)
		},
	})
	if err != nil {
		return nil, err
	}
	return s.Weld(ctx, id, choice.Model)
}

// DeleteBefore removes the records of welds made before a time, and idempotency keys as old.
// It takes turns with other writes, and removes each weld's share whole.
func (s *Service) DeleteBefore(ctx context.Context, before time.Time) (deleted record.Deleted, err error) {
	err = s.store.Deleting(ctx, func() error {
		err := s.eachBefore(ctx, before, func(ids []string) error { return s.deleteFrom(ctx, ids, before, &deleted) })
		if err != nil {
			return err
		}
		return s.store.DeleteReceipts(ctx, before)
	})
	return deleted, err
}

// CountBefore tells what DeleteBefore would remove.
func (s *Service) CountBefore(ctx context.Context, before time.Time) (doomed record.Deleted, err error) {
	counted := map[string]bool{}
	err = s.eachBefore(ctx, before, func(ids []string) error {
		books, err := s.store.Books(ctx, slices.DeleteFunc(ids, func(id string) bool { return counted[id] }))
		for id, book := range books {
			doomed.Add(record.DeleteBefore(book, before))
			counted[id] = true
		}
		return err
	})
	return doomed, err
}

// clockSkew is how far a caller's present may lie ahead of the server's.
const clockSkew = time.Minute

// eachBefore visits, a page at a time, the ids of the welds that have records from before a time.
func (s *Service) eachBefore(ctx context.Context, before time.Time, visit func(ids []string) error) error {
	if time.Until(before) > clockSkew {
		return fault.OfField(codes.InvalidParameter, "before", "means "+before.Format(time.RFC3339)+
			", which is in the future and would delete every record; give a past time, first with dry_run=true")
	}
	query := store.Query{Filter: store.Filter{To: before}, OldestFirst: true, PlacesOnly: true}
	for page, err := range s.pages(ctx, query) {
		if err == nil {
			err = visit(weldIDsOf(page))
		}
		if err != nil {
			return err
		}
	}
	for page, err := range s.unmatchedPages(ctx, time.Time{}, before) {
		var ids []string
		for _, m := range page {
			ids = append(ids, m.WeldID)
		}
		if err == nil {
			err = visit(ids)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) deleteFrom(ctx context.Context, ids []string, before time.Time, total *record.Deleted) error {
	var deleted record.Deleted
	apply := func(books store.Books, _ *store.Receipt) (*store.Receipt, *fault.Error) {
		deleted = record.Deleted{}
		for _, id := range ids {
			deleted.Add(record.DeleteBefore(books[id], before))
		}
		return nil, nil
	}
	if err := s.store.Edit(ctx, store.Edit{WeldIDs: ids, Apply: apply}); err != nil {
		return err
	}
	total.Add(deleted)
	return nil
}
