package elm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"thinwall/internal/optim"
	_ "thinwall/internal/testkit/seeded"
)

type formula func(x []float64, random *rand.Rand) float64

func noisy(f formula, sd float64) formula {
	return func(x []float64, random *rand.Rand) float64 { return f(x, random) + sd*random.NormFloat64() }
}

func wave(x []float64, _ *rand.Rand) float64 { return math.Sin(4*x[0]) + x[1]*x[2] }

// missOf is a predictor's RMSE against the truth, at fresh points.
func missOf(p Predictor, inputs int, truth formula) float64 {
	fresh, x := sample(500, inputs, 99, truth)
	mean := make([]float64, x.Rows)
	p.Predict(new(Arena), x, mean, nil)
	var squares float64
	for i, point := range fresh.Points {
		squares += (mean[i] - point.Y[0]) * (mean[i] - point.Y[0])
	}
	return math.Sqrt(squares / float64(x.Rows))
}

func TestEnsembleLearnsAwkwardShapes(t *testing.T) {
	step := func(x []float64, _ *rand.Rand) float64 { return 2*math.Floor(2*x[0]) + x[1] }
	steep := func(x []float64, _ *rand.Rand) float64 { return math.Exp(5*x[0] + x[1]) }
	noisySteep := func(x []float64, r *rand.Rand) float64 { return steep(x, r) * (1 + 0.05*r.NormFloat64()) }
	for name, c := range map[string]struct {
		points, inputs, hidden int
		truth, measured        formula
		limit                  float64
	}{
		"few points":        {30, 3, 100, wave, noisy(wave, 0.02), 0.08},
		"irrelevant inputs": {170, 15, 200, wave, noisy(wave, 0.05), 0.04},
		"a step":            {200, 3, 200, step, noisy(step, 0.05), 0.13},
		"steep":             {170, 3, 200, steep, noisySteep, 2},
		"no noise":          {1000, 6, 1000, wave, wave, 0.001},
		"fewer nodes":       {700, 3, 60, wave, noisy(wave, 0.05), 0.015},
	} {
		t.Run(name, func(t *testing.T) {
			data, _ := sample(c.points, c.inputs, 1, c.measured)
			config := Config{Hidden: c.hidden}
			p, curve, err := FitEnsemble(t.Context(), data, config)
			require.NoError(t, err)
			assert.Less(t, missOf(p, c.inputs, c.truth), c.limit)
			assert.Less(t, curve[len(curve)-1], curve[0])
		})
	}
}

func TestUnsearchedPointsPlaceSteps(t *testing.T) {
	const jump = 0.4321
	step := func(x []float64, _ *rand.Rand) float64 { return math.Floor(x[0] + 1 - jump) }
	data, _ := sample(30_000, 1, 1, noisy(step, 0.05))
	tuner := newTuner(t.Context(), data, newLayout(data), Config{})
	tuner.blocks = []*block{tuner.newBlock(tuner.first(100))}
	c := tuner.addSteps(tuner.optimise(candidate{hyper: tuner.prior.centre, banks: 1}, 30))
	require.Len(t, tuner.layout.Steps, 1)
	levels := distinctValues(tuner.layout.read(data, data.head(searchPoints).Points), 0)
	above, _ := slices.BinarySearch(levels, jump)
	tuner.setSteps([]Node{stepBetween(0, levels[above-1], levels[above])})
	coarse := tuner.layout.Steps[0]
	e, err := tuner.recipe(tuner.selectMembers([]candidate{c})).solve(t.Context(), data, Config{Hidden: 20})
	require.NoError(t, err)
	assert.Greater(t, e.Layout.Steps[0].Steepness, 2*coarse.Steepness)
	mean := make([]float64, 2)
	x := newMatrix(2, 1)
	x.Data[0] = jump - 1e-4
	x.Data[1] = jump + 1e-4
	e.Predict(new(Arena), x, mean, nil)
	assert.InDeltaSlice(t, []float64{0, 1}, mean, 0.005)
}

func TestSwarmImprovesOnRandomNodes(t *testing.T) {
	data, _ := sample(300, 3, 1, noisy(wave, 0.02))
	random, _, err := FitNetwork(t.Context(), data, Config{Hidden: 10})
	require.NoError(t, err)
	swarm := optim.Swarm{Method: optim.PSOGSA, Iterations: 30}
	tuned, _, err := FitNetwork(t.Context(), data, Config{Hidden: 10, Swarm: swarm})
	require.NoError(t, err)
	assert.Less(t, missOf(tuned, 3, wave), 0.8*missOf(random, 3, wave))
}

func searchProblem(rows, inputs, hidden int, ridge float64) (optim.Problem, matrix, []float64) {
	data, x := sample(rows, inputs, 1, noisy(wave, 0.1))
	y := make([]float64, rows)
	for i, point := range data.Points {
		y[i] = point.Y[0]
	}
	newScaler(data, -1).read(x, data, data.Points)
	return NewSearch(x, y, hidden, ridge, 1), x, y
}

func TestFitnessMatchesALeastSquaresSolveInDoublePrecision(t *testing.T) {
	const rows, inputs, hidden, ridge = 450, 12, 100, 0.03
	problem, x, y := searchProblem(rows, inputs, hidden, ridge)
	random := rand.New(rand.NewPCG(1, 1))
	particle := make([]float64, len(problem.Lower))
	for i := range particle {
		particle[i] = 2*random.Float64() - 1
	}
	h := mat.NewDense(rows+hidden, hidden+1, nil)
	target := mat.NewVecDense(rows+hidden, append(y, make([]float64, hidden)...))
	for k := range hidden {
		h.Set(rows+k, k, math.Sqrt(ridge))
		for i := range rows {
			sum := particle[k]
			for j, v := range x.Row(i) {
				sum += v * particle[(j+1)*hidden+k]
			}
			h.Set(i, k, 1/(1+math.Exp(-sum)))
			h.Set(i, hidden, 1)
		}
	}
	var weights, residuals mat.VecDense
	require.NoError(t, weights.SolveVec(h, target))
	residuals.MulVec(h, &weights)
	residuals.SubVec(&residuals, target)
	rmse := mat.Norm(residuals.SliceVec(0, rows), 2) / math.Sqrt(rows)
	assert.InEpsilon(t, rmse, problem.Objective(0, particle), 1e-3)
	assert.Zero(t, testing.AllocsPerRun(3, func() { problem.Objective(0, particle) }))
}

func BenchmarkSearch(b *testing.B) {
	problem, _, _ := searchProblem(450, 12, 100, 0.01)
	for b.Loop() {
		_, err := optim.Swarm{Iterations: 20, Workers: 1}.Minimize(b.Context(), problem)
		require.NoError(b, err)
	}
}

func TestSearchSurvivesNearlyEqualRows(t *testing.T) {
	for seed := range uint64(10) {
		data, _ := sample(100, 1, seed, func(x []float64, random *rand.Rand) float64 {
			x[0] = math.Exp(12 * random.NormFloat64())
			return x[0]
		})
		swarm := optim.Swarm{Method: optim.GSA, Population: 2, Iterations: 1}
		_, _, err := FitNetwork(t.Context(), data, Config{Hidden: 100, Swarm: swarm})
		require.NoError(t, err)
	}
}

func TestWarpInverts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := newWarp(rapid.Float64Range(-7, 7).Draw(t, "curve"))
		u := rapid.Float64Range(-2, 3).Draw(t, "u")
		require.InDelta(t, u, w.invert(w.apply(u)), 1e-9)
		require.Less(t, w.apply(u), w.apply(u+0.01))
	})
}

func TestInputWarpsAgreeWithEachWarp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var warps inputWarps
		for _, curve := range rapid.SliceOfN(rapid.Float64Range(-7, 7), 1, 9).Draw(t, "curves") {
			warps.add(newWarp(curve))
		}
		u := newMatrix(3, len(warps.each))
		copy(u.Data, rapid.SliceOfN(rapid.Float64Range(-2, 3), len(u.Data), len(u.Data)).Draw(t, "u"))
		warped := newMatrix(u.Rows, u.Cols)
		warps.apply(warped, u)
		for i, v := range u.Data {
			require.InDelta(t, warps.each[i%u.Cols].apply(v)-0.5, warped.Data[i], 1e-12)
		}
	})
}

func FuzzFloats(f *testing.F) {
	for _, seed := range []string{"", "AAAAAAAA8D8=", "AAAAAAAA+H8=", "AAAA", "!"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var read, again Floats
		if read.UnmarshalText(text) != nil {
			return
		}
		written, err := read.MarshalText()
		require.NoError(t, err, "only finite numbers are read")
		require.NoError(t, again.UnmarshalText(written))
		require.Equal(t, read, again)
	})
}
