package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"thinwall/internal/testkit/apptest"
	"thinwall/internal/testkit/synthetic"
)

func TestTheServerAnswersEveryContest(t *testing.T) {
	s := &server{address: strings.TrimPrefix(apptest.Demo(t).URL, "http://")}
	table := newRealTable(source{}, synthetic.Table(500, 1), 1)
	cases := slices.Clone(outcomeCases)
	for _, c := range peerCases {
		cases = append(cases, c.servingCase)
	}
	for _, c := range cases {
		demo := contestant{s, c.requests(table, 1, 1)}
		require.NoError(t, demo.checkAnswer(), c.name)
		demo.welds++
		require.ErrorContains(t, demo.checkAnswer(), "values for", c.name)
	}
	_, err := s.send(call{path: predictPath, body: []byte("{}")})
	require.ErrorContains(t, err, "422", "a refusal must never be timed as an answer")
}

func TestNearbyWeldsKeepTheTablesRangesAndDigits(t *testing.T) {
	table := newRealTable(source{}, synthetic.Table(100, 1), 1)
	drawn := newRealTable(source{}, table.nearby(1000, 1).Dataset, 1)
	for j := range table.inputs {
		require.GreaterOrEqual(t, slices.Min(drawn.column(j)), slices.Min(table.column(j)))
		require.LessOrEqual(t, slices.Max(drawn.column(j)), slices.Max(table.column(j)))
		require.Equal(t, decimalsOf(table.column(j)), decimalsOf(drawn.column(j)))
	}
	require.Contains(t, table.title(mostOutcomes), "2 of 3 outcomes synthetic")
}

func TestARatioPairsTheRounds(t *testing.T) {
	const ms = time.Millisecond
	require.Equal(t, 2.0, ratio(times{2 * ms, 20 * ms, 3 * ms}, times{ms, 10 * ms, 6 * ms}))
}
