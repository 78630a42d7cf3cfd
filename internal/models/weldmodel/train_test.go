package weldmodel

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"thinwall/internal/numeric/number"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	_ "thinwall/internal/testkit/seeded"
)

func stored(t *testing.T, m *Model) string {
	t.Helper()
	text, err := json.Marshal(m)
	require.NoError(t, err)
	return string(text)
}

func TestEveryMethodRepeatsItselfAndSurvivesStorage(t *testing.T) {
	data := invent(24, 3, 1, bead)
	fresh := invent(70, 3, 2, bead)
	for _, method := range methods {
		t.Run(method, func(t *testing.T) {
			options := quick
			options.Method = method
			options.Workers = 1
			m := train(t, data, options)
			options.Workers = 8
			assert.Equal(t, stored(t, m), stored(t, train(t, data, options)), "the number of workers")
			if method != MethodAuto {
				options.Seed = 42
				assert.NotEqual(t, m.Network.Input, train(t, data, options).Network.Input)
			}

			var loaded Model
			require.NoError(t, json.Unmarshal([]byte(stored(t, m)), &loaded))
			require.NoError(t, loaded.Prepare())
			answers := predict(m, fresh.X, DefaultLevel)
			assert.Equal(t, answers, predict(&loaded, fresh.X, DefaultLevel))

			widths := make([]float64, len(answers))
			m.Widths(fresh.X, widths)
			for i, answer := range answers {
				assert.Equal(t, answer, predict(m, fresh.row(i), DefaultLevel)[0], "alone or in a batch")
				assert.Equal(t, answer.Width, widths[i])
			}
			assert.Equal(t, method != MethodELM, len(m.Evaluation.Curve) > 0)
		})
	}
}

func TestColumnOrderChangesNothing(t *testing.T) {
	data := invent(50, 3, 1, bead)
	reversed := &Dataset{Inputs: slices.Clone(data.Inputs), Target: data.Target, X: slices.Clone(data.X), Y: data.Y}
	slices.Reverse(reversed.Inputs)
	for i := range data.Y {
		slices.Reverse(reversed.row(i))
	}
	a, b := train(t, data, quick), train(t, reversed, quick)
	assert.Equal(t, predict(a, data.X, 0.9), predict(b, reversed.X, 0.9))
	assert.Equal(t, a.Evaluation, b.Evaluation)
}

func TestHeldOutTargetsNeverReachTheirFit(t *testing.T) {
	for name, c := range map[string]struct {
		rows, teamSize int
		options        Options
	}{
		"a published method": {20, 1, quick},
		"the default":        {20, 1, Options{}},
		"a shared search":    {210, 2, Options{}},
	} {
		t.Run(name, func(t *testing.T) {
			data := invent(c.rows, 2, 1, bead)
			holdOut := func(fold int) (heldOut, *trainer) {
				tr := newTrainer(t.Context(), data, c.options, nil)
				fit, config := tr.options.recipe()
				team := tr.teams()[0]
				require.Len(t, team, c.teamSize)
				folds := make([]heldOut, tr.split.folds)
				require.NoError(t, tr.holdOutTeam(t.Context(), team, folds, fit, config))
				return folds[fold], tr
			}
			for fold := range c.teamSize {
				before, tr := holdOut(fold)
				for _, i := range before.points {
					data.Y[tr.split.points[i].Row] += 5
				}
				after, _ := holdOut(fold)
				assert.NotEqual(t, before.damage, after.damage)
				before.damage = nil
				after.damage = nil
				assert.Equal(t, before, after)
			}
		})
	}
}

func TestEqualInputsAndGroupsShareAFold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(5, 80).Draw(t, "rows")
		data := &Dataset{Inputs: []Variable{{Name: "x"}}, Y: make([]float64, rows)}
		data.Groups = rapid.SliceOfN(rapid.IntRange(-3, 60), rows, rows).Draw(t, "groups")
		for _, x := range rapid.SliceOfN(rapid.IntRange(0, 60), rows, rows).Draw(t, "x") {
			data.X = append(data.X, float64(x))
		}
		s := newSplit(t.Context(), data, newEncoder(describe(data.Inputs, data.X), nil), 1)
		fold := slices.Repeat([]int{-1}, rows)
		for i, point := range s.points {
			for _, row := range s.rows[i] {
				fold[row] = s.fold[point.Group]
			}
		}
		require.NotContains(t, fold, -1)
		for a := range rows {
			for b := range a {
				if data.X[a] == data.X[b] || !s.ungrouped && data.Groups[a] == data.Groups[b] {
					require.Equal(t, fold[a], fold[b])
				}
			}
		}
	})
}

func TestFortyRowsAndAHundredNodesAreNoWorseThanALine(t *testing.T) {
	for _, method := range []string{MethodAuto, MethodELM, MethodPSOGSA} {
		options := Options{Method: method, Hidden: 100, Population: 6, Iterations: 5}
		const seeds = 8
		var overLine float64
		for seed := range uint64(seeds) {
			e := train(t, invent(40, 4, seed, plane), options).Evaluation
			overLine += e.HeldOut.RMSE / e.Baselines.Line.RMSE / seeds
			assert.Less(t, e.HeldOut.RMSE, 0.15, method)
		}
		assert.LessOrEqual(t, overLine, 1.05, method)
	}
}

func TestEvaluationNamesWhatMatters(t *testing.T) {
	m := train(t, invent(100, 3, 1, plane), quick)
	e := m.Evaluation
	assert.Equal(t, codes.OK, e.Status)
	assert.Empty(t, m.LevelWarnings(DefaultLevel))
	assert.Len(t, e.Points, 100)
	ranked := []string{e.Importance[0].Input, e.Importance[1].Input, e.Importance[2].Input}
	assert.Equal(t, []string{"x1", "x0", "x2"}, ranked)
	assert.InDelta(t, 0.8, e.Importance[0].Share, 0.07)
	assert.InDelta(t, m.Target.SD, e.Baselines.Mean.RMSE, 0.2)
}

func TestWeakModelsSaySo(t *testing.T) {
	unrelated := func(_ []float64, random *rand.Rand) float64 { return 10 + random.NormFloat64() }
	noise := train(t, invent(150, 3, 1, unrelated), quick)
	assert.Equal(t, codes.NoBetterThanMean, noise.Evaluation.Status)
	assert.Contains(t, noise.Evaluation.Summary, "no better than the mean")
	assert.EqualValues(t, []string{"no_better_than_mean"}, warningCodes(noise, DefaultLevel))

	few := train(t, invent(8, 2, 1, plane), quick)
	assert.Equal(t, codes.TooFewRows, few.Evaluation.Status)
	assert.Contains(t, warningCodes(few, DefaultLevel), "level_not_supported")
	assert.Greater(t, halfWidth(predict(few, few.Example(), DefaultLevel)[0]), 2*few.Target.SD)

	tied := invent(60, 2, 1, plane)
	tied.Groups = make([]int, 60)
	assert.Equal(t, []string{"groups_ignored"}, warningCodes(train(t, tied, quick), DefaultLevel))
}

func TestASlipInTheTableIsNamedAndHarmsLittle(t *testing.T) {
	data := invent(45, 2, 1, plane)
	data.Y[7] = 3456
	m := train(t, data, Options{})
	assert.Equal(t, codes.OK, m.Evaluation.Status)
	assert.Contains(t, m.Evaluation.Summary, "measured as 3456 mm")
	answer := predict(m, []float64{5, 5}, DefaultLevel)[0]
	assert.InDelta(t, 35, answer.Width, 0.2)
	assert.Less(t, halfWidth(answer), 0.6)
}

func TestTextInputs(t *testing.T) {
	data := invent(90, 2, 1, func(x []float64, random *rand.Rand) float64 {
		x[1] = float64(random.IntN(3))
		return x[0] + []float64{10, 30, 20}[int(x[1])] + 0.1*random.NormFloat64()
	})
	data.Inputs[1].Levels = []string{"a", "b", "c"}
	m := train(t, data, quick)
	assert.InDelta(t, 35, predict(m, []float64{5, 1}, DefaultLevel)[0].Width, 0.2)
	for _, level := range []float64{-1, 0.5, 3} {
		_, err := m.CheckRow([]float64{5, level}, true)
		assert.ErrorContains(t, err, "a, b, c")
	}
}

func TestAwkwardTablesGiveFiniteAnswers(t *testing.T) {
	for name, f := range map[string]formula{
		"two settings": func(x []float64, r *rand.Rand) float64 {
			x[0] = math.Floor(x[0] / 5)
			x[1] = 1
			return x[0] + r.Float64()
		},
		"exact line":  func(x []float64, _ *rand.Rand) float64 { return x[0] - 5 },
		"mostly zero": func(x []float64, _ *rand.Rand) float64 { return max(x[0]-8, 0) },
		"huge": func(x []float64, _ *rand.Rand) float64 {
			x[0] *= 1e98
			return x[0]
		},
		"tiny": func(x []float64, _ *rand.Rand) float64 {
			x[0] *= 1e-90
			return x[0]
		},
		"many decades": func(x []float64, _ *rand.Rand) float64 {
			x[1] = math.Exp(5 * x[0])
			return x[1]
		},
		"copied column": func(x []float64, _ *rand.Rand) float64 {
			x[1] = x[0]
			return 1e9 + x[0]
		},
	} {
		for _, options := range []Options{quick, {}} {
			m := train(t, invent(6, 2, 3, f), options)
			stored(t, m)
			for _, p := range predict(m, []float64{0, 0, 1e308, -1e308, -1e308, 1e308}, 0.999999) {
				assert.True(t, number.Finite(p.Interval.Upper-p.Interval.Lower), name)
				assert.True(t, p.Interval.Lower <= p.Width && p.Width <= p.Interval.Upper, name)
				assert.True(t, m.Target.Min < 0 || p.Interval.Lower >= 0, name)
			}
		}
	}
}

func TestCheckRefusals(t *testing.T) {
	good := invent(30, 2, 1, plane)
	for code, c := range map[string]struct {
		data    *Dataset
		options Options
	}{
		"invalid_option":   {good, Options{Method: "svm", Hidden: -1}},
		"search_too_large": {invent(30, 12, 1, plane), Options{Method: MethodPSO, Hidden: 2000, Population: 500}},
		"too_many_inputs":  {invent(6, MaxFeatures+1, 1, plane), Options{}},
		"too_few_rows":     {invent(MinRows-1, 2, 1, plane), Options{}},
		"no_inputs":        {&Dataset{Y: good.Y}, Options{}},
		"constant_target":  {invent(30, 2, 1, func([]float64, *rand.Rand) float64 { return 7 }), Options{}},
		"constant_inputs": {invent(30, 2, 1, func(x []float64, r *rand.Rand) float64 {
			clear(x)
			return r.Float64()
		}), Options{}},
		"value_too_large": {invent(30, 2, 1, func(x []float64, _ *rand.Rand) float64 {
			return 1e300 * x[0]
		}), Options{}},
	} {
		_, err := Train(t.Context(), c.data, c.options)
		require.NotNil(t, fault.As(err), code)
		assert.Equal(t, code, string(fault.As(err).Code))
	}
}

func TestProgressRisesAndCancellingStops(t *testing.T) {
	var fractions []float64
	options := quick
	options.Progress = func(fraction float64, _ string) { fractions = append(fractions, fraction) }
	train(t, invent(50, 2, 1, plane), options)
	assert.True(t, slices.IsSorted(fractions))
	assert.Equal(t, 1.0, fractions[len(fractions)-1])

	for _, method := range []string{MethodAuto, MethodPSOGSA} {
		ctx, cancel := context.WithCancel(t.Context())
		options := Options{Method: method, Progress: func(float64, string) { cancel() }}
		_, err := Train(ctx, invent(200, 2, 1, plane), options)
		assert.ErrorIs(t, err, context.Canceled)
	}
}

func TestPrepareRefusesDamage(t *testing.T) {
	shared := map[string]func(*Model){
		"no network": func(m *Model) { m.Network, m.Ensemble = nil, nil },
		"lost input": func(m *Model) { m.Inputs = m.Inputs[1:] },
		"no inputs":  func(m *Model) { m.Inputs = nil },
		"range":      func(m *Model) { m.Inputs[0].Min = 99 },
		"scores":     func(m *Model) { m.Calibration.Scores = nil },
		"anchors":    func(m *Model) { m.Region.Anchors = m.Region.Anchors[1:] },
		"whitener":   func(m *Model) { m.Region.Whitener = nil },
		"output": func(m *Model) {
			if m.Network != nil {
				m.Network.Output = m.Network.Output[1:]
			} else {
				m.Ensemble.Members[0].Radial = nil
			}
		},
		"independent": func(m *Model) { m.Calibration.Independent = 0 },
	}
	for _, options := range []Options{quick, {}} {
		text := stored(t, train(t, invent(6, 2, 1, plane), options))
		for name, damage := range shared {
			var m Model
			require.NoError(t, json.Unmarshal([]byte(text), &m))
			damage(&m)
			assert.Error(t, m.Prepare(), name)
		}
	}
}

func TestRepeatsOfAFewSettingsGiveNoNarrowInterval(t *testing.T) {
	data := &Dataset{Inputs: []Variable{{Name: "current"}, {Name: "speed"}}, Target: Variable{Name: "width"}}
	for i := range 32 {
		current := 200 + 100*float64(i%2)
		speed := 5 + 10*float64(i/2%2)
		data.X = append(data.X, current, speed)
		data.Y = append(data.Y, 9+0.03*current-0.2*speed+0.001*float64(i%5))
	}
	var between [1]Prediction
	model := train(t, data, Options{Method: MethodELM, Hidden: 10})
	model.Predict([]float64{250, 10}, DefaultLevel, between[:])
	assert.Greater(t, between[0].Interval.Upper-between[0].Width, model.Target.SD)
}
