package weldmodel

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"thinwall/internal/platform/codes"
)

// readLog reads a synthetic table whose last column is the target. What is no number is missing, or a material.
func readLog(t *testing.T, name string, materials ...string) *Dataset {
	t.Helper()
	file, err := os.Open("testdata/" + name)
	require.NoError(t, err)
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	data := &Dataset{Target: Variable{Name: "width"}}
	for i, record := range records {
		var row []float64
		for j, cell := range record {
			header := records[0][j]
			v, err := strconv.ParseFloat(cell, 64)
			switch {
			case header == "weld_id":
			case i == 0 && header != "width":
				data.Inputs = append(data.Inputs, Variable{Name: header})
			case header == "material":
				row = append(row, float64(slices.Index(materials, cell)))
			case err != nil:
				row = append(row, math.NaN())
			default:
				row = append(row, v)
			}
		}
		if i > 0 {
			data.X = append(data.X, row[:len(row)-1]...)
			data.Y = append(data.Y, row[len(row)-1])
			data.RowNumbers = append(data.RowNumbers, i+1)
		}
	}
	data.Inputs[0].Levels = materials
	return data
}

func TestALogWithGaps(t *testing.T) {
	m := train(t, readLog(t, "gaps.csv"), Options{Seed: 1})
	answers := predict(m, []float64{240, 11, 17, 240, 11, math.NaN()}, DefaultLevel)
	assert.InDelta(t, 16, answers[0].Width, 0.1)
	assert.Less(t, halfWidth(answers[0]), 0.35)
	assert.Less(t, m.Evaluation.HeldOut.RMSE, 0.13)
	assert.Greater(t, halfWidth(answers[1]), halfWidth(answers[0]))
	assert.True(t, m.Inputs[2].Optional)
}

func TestALogWithOneTypo(t *testing.T) {
	data := readLog(t, "one-typo.csv")
	typo := slices.Index(data.Y, 81.2)
	for _, options := range []Options{{Seed: 1}, quick} {
		m := train(t, data, options)
		assert.InDelta(t, 6.7, predict(m, []float64{194.6, 10.39}, DefaultLevel)[0].Width, 0.1)
		require.Len(t, m.Evaluation.Slips, 1)
		assert.Equal(t, typo+2, m.Evaluation.Slips[0].Row)
		assert.Contains(t, m.Evaluation.Summary, "row "+strconv.Itoa(typo+2))
		assert.Less(t, m.Target.Max, 20.0)
	}
}

func TestALogWithANewMaterial(t *testing.T) {
	m := reloaded(t, train(t, readLog(t, "new-material.csv", "2195Li", "2219Al", "5A06"), Options{Seed: 1}))
	x := []float64{0, 245, 9, 1, 245, 9, 0, 220, 9}
	answers := make([]Prediction, 3)
	usual := make([]bool, 3)
	m.Assess(x, DefaultLevel, answers, usual)
	assert.InDelta(t, 10.5, answers[0].Width, halfWidth(answers[0]))
	assert.Less(t, halfWidth(answers[1]), halfWidth(answers[0])/1.5)
	assert.Equal(t, []bool{false, true, true}, usual)
	warnings, err := m.CheckRow(x[:3], false)
	require.NoError(t, err)
	require.Len(t, warnings, 1)
	assert.Equal(t, codes.OutOfRange, warnings[0].Code)
	assert.Contains(t, warnings[0].Message, "213.7 to 225.2 in the 6 training rows with material 2195Li")
}

func TestSlipsAreFoundWhateverTheSeed(t *testing.T) {
	for seed := range uint64(12) {
		data := invent(60, 2, seed, func(x []float64, random *rand.Rand) float64 {
			x[0] += 20
			return plane(x, random)
		})
		options := Options{Method: MethodELM, Hidden: 5, Seed: seed}
		assert.Empty(t, train(t, data, options).Evaluation.Slips)

		data.Y[3] *= 10
		data.Y[11] /= 10
		data.row(20)[0] *= 10
		data.row(30)[1] = 4321
		data.Outcomes = []Outcome{{Variable{Name: "depth"}, slices.Clone(data.Y)}}
		m := train(t, data, options)
		var found []string
		for _, slip := range m.Evaluation.Slips {
			found = append(found, slip.Column+" "+strconv.Itoa(slip.Index))
		}
		assert.Equal(t, []string{"width 3", "width 11", "x0 20", "x1 30"}, found, "seed %d", seed)
		assert.Less(t, m.Inputs[0].Max, 30.0)
		assert.Less(t, m.Evaluation.HeldOut.RMSE, 0.15)
		assert.Less(t, m.Outcomes[0].Evaluation.HeldOut.RMSE, 0.15)
	}
}

func TestTrueExtremesAreNoSlips(t *testing.T) {
	for name, f := range map[string]formula{
		"skewed target": func(x []float64, r *rand.Rand) float64 { return math.Exp(0.6*x[0] + 0.03*r.NormFloat64()) },
		"skewed input": func(x []float64, r *rand.Rand) float64 {
			x[1] = math.Exp(r.NormFloat64())
			return x[0] + math.Log(x[1]) + 0.1*r.NormFloat64()
		},
		"jump": func(x []float64, r *rand.Rand) float64 { return plane(x, r) + 30*math.Floor(x[0]/7) },
	} {
		for seed := range uint64(5) {
			m := train(t, invent(80, 2, seed, f), Options{Method: MethodELM, Hidden: 5})
			assert.Empty(t, m.Evaluation.Slips, "%s, seed %d", name, seed)
		}
	}
}

func TestTheLongTailOfAnInputIsKept(t *testing.T) {
	for seed := range uint64(5) {
		data := invent(400, 2, seed, func(x []float64, random *rand.Rand) float64 {
			x[1] = math.Exp(1.2 * random.NormFloat64())
			return x[0] + 0.1*math.Sqrt(x[1]) + 0.3*random.NormFloat64()
		})
		m := train(t, data, Options{Method: MethodELM, Hidden: 5})
		assert.LessOrEqual(t, len(m.Evaluation.Slips), 1, "seed %d", seed)
	}
}

func TestManyWildTargetsHarmLittle(t *testing.T) {
	data := invent(200, 2, 1, bead)
	for row := 0; row < len(data.Y); row += 30 {
		data.Y[row] = 100
	}
	m := train(t, data, Options{})
	assert.Len(t, m.Evaluation.Slips, 7)
	assert.Less(t, m.Evaluation.HeldOut.RMSE, 0.06)
}

func TestASmallBatchFarFromTheRestIsKept(t *testing.T) {
	data := invent(105, 3, 1, func(x []float64, random *rand.Rand) float64 {
		x[0] += 20
		x[2] = 0
		return plane(x, random)
	})
	data.Inputs[2].Levels = []string{"known", "new"}
	for i := range 5 {
		data.row(i)[0] *= 10
		data.row(i)[2] = 1
		data.Y[i] *= 3
	}
	assert.Empty(t, train(t, data, quick).Evaluation.Slips)
}

func TestANoisyMaterialGetsWiderIntervals(t *testing.T) {
	draw := func(rows int, seed uint64, noisyShare float64) *Dataset {
		data := invent(rows, 3, seed, func(x []float64, random *rand.Rand) float64 {
			x[2] = math.Floor(x[2]/10 + noisyShare)
			return plane(x, random) + 0.25*x[2]*random.NormFloat64()
		})
		data.Inputs[2].Levels = []string{"quiet", "noisy"}
		return data
	}
	m := reloaded(t, train(t, draw(300, 1, 0.2), quick))
	assert.InDelta(t, 0.95, coverage(m, draw(1000, 2, 1), DefaultLevel), 0.04)
	assert.InDelta(t, 0.95, coverage(m, draw(1000, 3, 0), DefaultLevel), 0.04)
}

func TestMends(t *testing.T) {
	for typed, meant := range map[float64]float64{81.2: 8.12, 1.82: 8.12, 1.39: 10.39, 8.1: 8.01, -420: -240} {
		near := func(v float64) bool { return math.Abs(v-meant) < 1e-9 }
		assert.True(t, slices.ContainsFunc(mends(typed), near), "%g", typed)
	}
}

// repeats has 14 settings of 15 rows, each setting with an error of 0.5. The log's inputs jitter by that share.
func repeats(jitter float64) *Dataset {
	var row int
	var setting []float64
	var offset float64
	return invent(14*15, 3, 1, func(x []float64, random *rand.Rand) float64 {
		if row%15 == 0 {
			setting = []float64{200 + 8*x[0], 5 + x[1], 24}
			offset = 0.5 * random.NormFloat64()
		}
		row++
		for j := range x {
			x[j] = setting[j] * (1 + jitter*random.NormFloat64())
		}
		return 0.05*setting[0] - 0.4*setting[1] + offset + 0.03*random.NormFloat64()
	})
}

func TestSettingsThatDifferByJitterShareAFold(t *testing.T) {
	for _, jitter := range []float64{0.00001, 0.0005, 0.002} {
		e := train(t, repeats(jitter), quick).Evaluation
		assert.InDelta(t, 12, e.Groups, 2, "%g: near settings may be joined too", jitter)
		assert.Greater(t, e.HeldOut.RMSE, 0.35)
	}
	for _, rows := range []int{30, 300, 2000} {
		for inputs := 1; inputs <= 3; inputs++ {
			data := invent(rows, inputs, 1, func(x []float64, _ *rand.Rand) float64 { return x[0] })
			assert.Equal(
				t,
				rows,
				newTrainer(t.Context(), data, quick, nil).split.nominal,
				"dense, in %d inputs",
				inputs,
			)
		}
	}
}

func TestRowsOfOneWeldShareAFoldEvenIfGroupsTieAll(t *testing.T) {
	data := invent(120, 2, 1, plane)
	for i := range data.Y {
		data.WeldIDs = append(data.WeldIDs, strconv.Itoa(i/6))
	}
	assert.Equal(t, 20, train(t, data, quick).Evaluation.Groups)
	data.Groups = make([]int, len(data.Y))
	m := train(t, data, quick)
	assert.Equal(t, 20, m.Evaluation.Groups)
	assert.Contains(t, warningCodes(m, DefaultLevel), "groups_ignored")
}

func TestIntervalsCoverADriftInTime(t *testing.T) {
	data := invent(120, 2, 1, plane)
	for i := range data.Y {
		data.Times = append(data.Times, int64(1+i/10))
	}
	steady := train(t, data, quick).Evaluation.Forward
	assert.Equal(t, 30, steady.Rows)
	assert.Equal(t, 1.0, steady.Widening)

	for i := range data.Y {
		data.Y[i] += 0.01 * float64(i)
	}
	m := reloaded(t, train(t, data, quick))
	assert.InDelta(t, 0.6, m.Evaluation.Forward.Errors.RMSE, 0.1)
	next := invent(200, 2, 2, func(x []float64, random *rand.Rand) float64 { return plane(x, random) + 1.4 })
	assert.Greater(t, coverage(m, next, DefaultLevel), 0.95)

	data.Times = slices.Repeat([]int64{7}, 120)
	assert.Nil(t, train(t, data, quick).Evaluation.Forward)
}
