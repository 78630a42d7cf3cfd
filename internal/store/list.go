package store

import (
	"context"
	"database/sql"
	"time"
)

// Query asks for a page of predictions, newest first.
type Query struct {
	Filter
	Measured, Excluded *bool // nil for both
	LatestOnly         bool
	OldestFirst        bool
	Limit              int
	After              *Position // of the last one on the page before
	PlacesOnly         bool      // of each row, only the weld's id and the Position are read
}

// List returns one page. Its cost does not depend on how deep the page lies.
func (s *Store) List(ctx context.Context, query Query) (page []*Prediction, err error) {
	stretch := span{Filter: query.Filter, after: query.After, oldestFirst: query.OldestFirst, limit: query.Limit}
	columns := predictionColumns
	if query.PlacesOnly {
		columns = placeColumns
	}
	err = s.read(ctx, func(t *txn) error {
		page, err = t.querySpan(columns, stretch, query.states()...)
		return err
	})
	return page, err
}

func (q Query) states() (states []int) {
	for state := range stateCount {
		allows := func(wanted *bool, part int) bool { return wanted == nil || *wanted == (state&part != 0) }
		latestEnough := !q.LatestOnly || state&stateLatest != 0
		if latestEnough && allows(q.Measured, stateMeasured) && allows(q.Excluded, stateExcluded) {
			states = append(states, state)
		}
	}
	return states
}

// Position is where a stored measurement stands among the Unmatched.
func (m *Measurement) Position() Position { return Position{m.ReceivedAt.UnixMicro(), m.id} }

// Unmatched returns a page of the measurements that wait for a prediction, in the order of their arrival.
// They come after a position, and were received before a time unless that is zero.
func (s *Store) Unmatched(ctx context.Context, after Position, before time.Time, limit int) ([]Measurement, error) {
	_, last := span{Filter: Filter{To: before}}.times()
	var page []Measurement
	err := s.read(ctx, func(t *txn) error {
		return t.query(`SELECT id, `+measurementColumns+` FROM measurements
			WHERE attempt = 0 AND received_at BETWEEN ? AND ? AND (received_at, id) > (?, ?)
			ORDER BY received_at, id LIMIT ?`,
			[]any{after.Micros, last, after.Micros, after.ID, limit},
			func(rows *sql.Rows) error {
				m, err := scanMeasurement(rows)
				page = append(page, m)
				return err
			})
	})
	return page, err
}
