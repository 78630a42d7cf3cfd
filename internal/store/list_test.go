package store

import (
	"database/sql"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"thinwall/internal/numeric/bounds"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomPrediction is among few welds and few times, so that both collide.
func randomPrediction(random *rand.Rand) Prediction {
	p := prediction(random.IntN(10))
	p.WeldID = serial(random.IntN(30))
	p.Model = pick(random, "seam", "root")
	p.Version = 1 + random.IntN(2)
	p.Outcome = pick(random, "", "", "depth")
	p.Part = pick(random, "", "ring", "dome")
	p.Station = pick(random, "", "R1")
	p.Tags = pick(random, nil, map[string]string{"lot": "7"}, map[string]string{"lot": "8", "shift": "A"})
	p.Inputs[0].Number = random.Float64()
	p.Verdict = pick(random, "", bounds.Inside, bounds.Outside)
	p.Standing = Standing{Latest: random.IntN(4) > 0, Excluded: random.IntN(4) == 0, IsMeasured: random.IntN(2) == 0}
	return p
}

func randomFilter(random *rand.Rand) Filter {
	return Filter{
		Model:   pick(random, "", "seam", "root"),
		Version: random.IntN(3),
		Outcome: pick(random, "", "", "depth"),
		From:    pick(random, time.Time{}, prediction(3).Time),
		To:      pick(random, time.Time{}, prediction(8).Time),
		Part:    pick(random, "", "", "ring"),
		Station: pick(random, "", "", "R1"),
		Tag:     pick(random, "", "", "lot=8"),
		Verdict: pick(random, "", "", bounds.Outside),
	}
}

func allows[T comparable](wanted, value T) bool { return wanted == *new(T) || wanted == value }

// listed is the plainest account of what a query selects.
func listed(all []Prediction, q Query) (ids []int64) {
	ordered := slices.SortedStableFunc(slices.Values(all), func(a, b Prediction) int { return a.Time.Compare(b.Time) })
	for _, p := range ordered {
		named := allows(q.Model, p.Model) && allows(q.Version, p.Version) && q.Outcome == p.Outcome &&
			allows(q.Part, p.Part) && allows(q.Station, p.Station) && allows(q.Verdict, p.Verdict) &&
			allows(q.Tag, "lot="+p.Tags["lot"])
		inTime := !p.Time.Before(q.From) && (q.To.IsZero() || p.Time.Before(q.To))
		inState := (p.Latest || !q.LatestOnly) && (q.Measured == nil || *q.Measured == p.IsMeasured) &&
			(q.Excluded == nil || *q.Excluded == p.Excluded)
		if named && inTime && inState {
			ids = append(ids, p.id)
		}
	}
	if !q.OldestFirst {
		slices.Reverse(ids)
	}
	return ids
}

func rowIDs(rows []*Prediction) (ids []int64) {
	for _, p := range rows {
		ids = append(ids, p.id)
	}
	return ids
}

func allPages(t *testing.T, s *Store, query Query) (ids []int64) {
	for {
		page, err := s.List(t.Context(), query)
		require.NoError(t, err)
		ids = append(ids, rowIDs(page)...)
		if len(page) < query.Limit {
			return ids
		}
		query.After = new(page[len(page)-1].Position())
	}
}

func TestQueriesAgreeWithAPlainList(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		random := rand.New(rand.NewPCG(1, 2))
		var all []Prediction
		for id := range int64(300) {
			p := randomPrediction(random)
			record(t, s, p)
			p.id = id + 1
			all = append(all, p)
		}
		found := 0
		for range 100 {
			either := func() *bool { return pick(random, nil, nil, new(true), new(false)) }
			query := Query{
				Filter:   randomFilter(random),
				Measured: either(),
				Excluded: either(),
				Limit:    1 + random.IntN(12),
			}
			query.LatestOnly = pick(random, true, false)
			query.OldestFirst = pick(random, true, false)
			want := listed(all, query)
			require.Equal(t, want, allPages(t, s, query), "%+v", query)
			query.PlacesOnly = true
			require.Equal(t, want, allPages(t, s, query), "%+v", query)
			found += len(want)

			counted := Query{Filter: query.Filter, LatestOnly: true, Excluded: new(false)}
			recent := listed(all, counted)
			counted.Measured = new(true)
			measured := listed(all, counted)
			window, err := s.Window(t.Context(), query.Filter, query.Limit, 1)
			require.NoError(t, err)
			require.Equal(t, recent[:min(len(recent), query.Limit)], rowIDs(window.Recent))
			require.Equal(t, measured[:min(len(measured), query.Limit)], rowIDs(window.Measured))
			if len(recent) > 0 {
				require.Equal(t, all[recent[0]-1].Inputs, window.Recent[0].Inputs)
			}
		}
		require.Greater(t, found, 300)
	})
}

func TestAFilterThatNoRowCanMatchFindsNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		record(t, s, prediction(0))
		for _, filter := range []Filter{{Model: "a\x00", Version: 1 << 40}, {Part: "\xff"}, {Tag: "a=\x00"}} {
			page, err := s.List(t.Context(), Query{Filter: filter, Limit: 10})
			require.NoError(t, err)
			assert.Empty(t, page)
		}
	})
}

// Speed with a million records rests on each query reading one index in order.
func TestSpansUseTheirOwnIndex(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		record(t, s, predictions(0, 500)...)
		explain := map[Dialect]string{SQLite: "EXPLAIN QUERY PLAN ", Postgres: "EXPLAIN "}[s.dialect]
		for index, filter := range map[string]Filter{
			"predictions_by_time":    {},
			"predictions_by_model":   {Model: "seam"},
			"predictions_by_version": {Model: "seam", Version: 2},
			"predictions_by_part":    {Model: "seam", Version: 2, Part: "ring", Station: "R1"},
			"predictions_by_station": {Model: "seam", Station: "R1"},
			"predictions_by_verdict": {Verdict: Refused},
			"prediction_tags_":       {Model: "seam", Version: 2, Part: "ring", Tag: "lot=7"},
		} {
			clauses, args := span{
				Filter: filter,
				after:  &Position{epoch.UnixMicro(), 5},
				limit:  10,
			}.clauses(
				stateLatest,
			)
			var plan strings.Builder
			require.NoError(t, s.read(t.Context(), func(t *txn) error {
				return t.query(explain+"SELECT * "+clauses, args, func(rows *sql.Rows) error {
					var line string
					targets := []any{&line}
					if s.dialect == SQLite {
						targets = []any{new(int), new(int), new(int), &line}
					}
					err := rows.Scan(targets...)
					plan.WriteString(line + "\n")
					return err
				})
			}))
			assert.Contains(t, plan.String(), index)
			assert.NotRegexp(t, "Sort|TEMP B-TREE", plan.String())
		}
	})
}

func TestDeletingTagsScansNoTable(t *testing.T) {
	t.Parallel()
	s := newLocation(t, SQLite).open(t)
	statement := deleteTags + repeated(typedRow("TEXT", "BIGINT", "BIGINT"), 2) + endOfTags
	var plan string
	require.NoError(t, s.writer.QueryRow("EXPLAIN QUERY PLAN "+statement, "a=1", 1, 1, "a=2", 2, 2).
		Scan(new(int), new(int), new(int), &plan))
	assert.Contains(t, plan, "(tag=? AND tag_time=? AND prediction_id=?)")
}

func TestAVersionWithoutItsModelScansNoTable(t *testing.T) {
	t.Parallel()
	s := newLocation(t, SQLite).open(t)
	record(t, s, predictions(0, 100)...)
	var plan string
	require.NoError(t, s.reader.QueryRow("EXPLAIN QUERY PLAN "+nextModel, "").Scan(new(int), new(int), new(int), &plan))
	assert.Contains(t, plan, "predictions_by_version (model>?)")
	page, err := s.List(t.Context(), Query{Filter: Filter{Version: 1}, Limit: 5})
	require.NoError(t, err)
	assert.Len(t, page, 5)
}
