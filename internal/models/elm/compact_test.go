package elm

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"

	"thinwall/internal/numeric/kernel"
)

func compressed(t *testing.T, data Data) *Ensemble {
	t.Helper()
	config := Config{Hidden: len(data.Points)}
	p, _, err := FitEnsemble(t.Context(), data, config)
	require.NoError(t, err)
	e := p.(*Ensemble)
	require.NoError(t, e.Compress(t.Context(), config))
	require.NotNil(t, e.Compact)
	return e
}

func answersOf(p Predictor, x matrix) (means, spreads []float64) {
	means = make([]float64, x.Rows)
	spreads = make([]float64, x.Rows)
	p.Predict(new(Arena), x, means, spreads)
	return means, spreads
}

func uncompressed(e *Ensemble) *Ensemble {
	whole := *e
	whole.Compact = nil
	return &whole
}

// requireMatch compares an ensemble with and without its Compact, on held-out points.
func requireMatch(t *testing.T, e *Ensemble, inputs int, measured formula) {
	t.Helper()
	held, x := sample(4000, inputs, 99, measured)
	means, spreads := answersOf(e, x)
	wholeMeans, wholeSpreads := answersOf(uncompressed(e), x)
	var logRatio float64
	var targets []float64
	for i, point := range held.Points {
		targets = append(targets, point.Y[0])
		logRatio += math.Log(spreads[i]/wholeSpreads[i]) / float64(x.Rows)
	}
	require.NotEqual(t, wholeMeans, means)
	require.Less(t, floats.Distance(means, targets, 2), 1.01*floats.Distance(wholeMeans, targets, 2))
	require.InDelta(t, 0, logRatio, 0.1, "the spreads are about as wide")
}

func TestACompactLosesUnderOnePerCent(t *testing.T) {
	for name, c := range map[string]struct {
		points int
		noise  float64
	}{"a blend": {40, 0.1}, "one member": {300, 0.1}, "little noise": {300, 0.02}} {
		t.Run(name, func(t *testing.T) {
			data, _ := sample(c.points, 3, 1, noisy(wave, c.noise))
			e := compressed(t, data)
			assert.Less(t, len(e.Compact.Answer), 150)
			requireMatch(t, e, 3, noisy(wave, c.noise))
		})
	}
}

func TestAWholeBankAnswersAsItsMemberDoes(t *testing.T) {
	ripple := noisy(func(x []float64, _ *rand.Rand) float64 { return math.Sin(15*x[0]) * math.Cos(11*x[1]) }, 0.05)
	data, _ := sample(200, 2, 1, ripple)
	e := compressed(t, data)
	c, err := e.newCompressor(t.Context(), Config{})
	require.NoError(t, err)
	c.whole = []int{0}
	e.Compact, err = c.try(restOffer)
	require.NoError(t, err)
	require.NotNil(t, e.Compact)
	assert.Len(t, e.Compact.Centres[0], len(e.Centres))
	matched, err := c.matchSpreads(e.Compact)
	require.NoError(t, err)
	require.True(t, matched)
	requireMatch(t, e, 2, ripple)
}

func TestRowsBeyondTheRangesGetTheWholeEnsemble(t *testing.T) {
	data, _ := sample(40, 3, 1, noisy(wave, 0.1))
	e := compressed(t, data)
	x := kernel.View(3, 3, []float64{1.3, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, -0.2, 0.5})
	means, spreads := answersOf(e, x)
	wholeMeans, wholeSpreads := answersOf(uncompressed(e), x)
	for i, beyond := range []bool{true, false, true} {
		assert.Equal(t, beyond, means[i] == wholeMeans[i] && spreads[i] == wholeSpreads[i], "row %d", i)
	}
}

func TestADamagedCompactIsRefused(t *testing.T) {
	data, _ := sample(20, 3, 1, noisy(wave, 0.1))
	text, err := json.Marshal(compressed(t, data))
	require.NoError(t, err)
	for name, damage := range map[string]func(*Compact){
		"no banks":     func(c *Compact) { c.Centres = nil },
		"part of row":  func(c *Compact) { c.Centres[0] = c.Centres[0][1:] },
		"lost node":    func(c *Compact) { c.Centres[0] = c.Centres[0][3:] },
		"no weights":   func(c *Compact) { c.Answer, c.LogSpread = nil, nil },
		"lost weight":  func(c *Compact) { c.LogSpread = c.LogSpread[1:] },
		"no narrowing": func(c *Compact) { c.Narrowing = nil },
		"huge spread":  func(c *Compact) { c.MostLogSpread = 1000 },
		"empty guide":  func(c *Compact) { c.Guide = &PosteriorVariance{} },
	} {
		var e Ensemble
		require.NoError(t, json.Unmarshal(text, &e))
		require.NoError(t, e.Prepare(3))
		damage(e.Compact)
		assert.Error(t, e.Prepare(3), name)
	}
}

func TestForwardSelectionFindsTheColumnsThatExplain(t *testing.T) {
	const columns = 12
	_, design := sample(200, columns+1, 1, wave)
	for i := range design.Rows {
		row := design.Row(i)
		row[columns] = 3*row[9] - 2*row[4]
	}
	gram := newMatrix(columns+1, columns+1)
	kernel.AddGram(gram, design)
	chosen := chooseColumns(t.Context(), gram, 1, 1, columns, 1e-3)
	require.Equal(t, []int{0, 4, 9}, chosen)
	weights, err := solveColumns(gram, chosen)
	require.NoError(t, err)
	assert.InDeltaSlice(t, []float64{0, -2, 3}, weights, 1e-6)
	assert.Len(t, chooseColumns(t.Context(), gram, 1, 5, columns, 1e-3), 5)
	assert.Len(t, chooseColumns(t.Context(), gram, 1, 1, 2, 1e-3), 2)
}
