package main

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sys/cpu"

	"thinwall/internal/models/elm"
	"thinwall/internal/models/mlp"
	"thinwall/internal/numeric/kernel"
	"thinwall/internal/optim"
)

// problem is what both sides train on. NumPy gets it as JSON.
type problem struct {
	Task       string    `json:"task"`
	X          []float64 `json:"x"`
	Y          []float64 `json:"y"`
	Sizes      []int     `json:"sizes"` // of the layers, from inputs to outputs
	Steps      int       `json:"steps"`
	Population int       `json:"population"`
	Ridge      float64   `json:"ridge"`
	Precision  string    `json:"precision"`
}

// wavy draws inputs from [−1, 1], and makes each target a smooth function of them, with noise.
func (p problem) wavy(rows int, seed uint64) problem {
	random := rand.New(rand.NewPCG(seed, 2))
	inputs := p.Sizes[0]
	outputs := p.Sizes[len(p.Sizes)-1]
	for i := range rows {
		for range inputs {
			p.X = append(p.X, 2*random.Float64()-1)
		}
		x := p.X[i*inputs:]
		for k := range outputs {
			p.Y = append(p.Y, math.Sin(2*x[k]+x[k+1])+x[k+2]*x[k+3]+0.1*random.NormFloat64())
		}
	}
	return p
}

func (p problem) inputs() kernel.Matrix[float64] {
	return kernel.View(len(p.X)/p.Sizes[0], p.Sizes[0], p.X)
}

// search runs the ELM's PSO-GSA search, and gives the RMSE that it reached.
func (l *lab) search(p problem, workers int) (float64, error) {
	swarm := optim.Swarm{
		Method: optim.PSOGSA, Population: p.Population, Iterations: p.Steps, Seed: l.seed, Workers: workers,
	}
	result, err := swarm.Minimize(l.ctx, elm.NewSearch(p.inputs(), p.Y, p.Sizes[1], p.Ridge, workers))
	return result.Value, err
}

// descend takes Levenberg-Marquardt steps, and gives the RMSE that they reached.
func (l *lab) descend(p problem, workers int) (float64, error) {
	last := len(p.Sizes) - 1
	data := mlp.Data{X: p.inputs(), Y: kernel.View(p.inputs().Rows, p.Sizes[last], p.Y)}
	_, report, err := mlp.Train(l.ctx, data, mlp.Data{}, mlp.Options{
		Hidden: p.Sizes[1:last], Epochs: p.Steps, Seed: l.seed, Workers: workers,
	})
	if err != nil {
		return 0, err
	}
	if report.BestEpoch != p.Steps {
		return 0, fmt.Errorf("the descent stopped after %d of %d steps", report.BestEpoch, p.Steps)
	}
	return math.Sqrt(report.TrainCurve[p.Steps]), nil
}

func compareNumPy(l *lab) error {
	search := problem{Task: "search", Sizes: []int{12, 100, 1}, Steps: 100, Population: 30, Ridge: 0.01}
	search = search.wavy(450, l.seed)
	descent := problem{Task: "descent", Sizes: []int{20, 26, 24, 5}, Steps: 3}
	descent = descent.wavy(2702, l.seed)
	l.report.table("The published methods beside NumPy, CPU time on one core",
		"Case", "Work", "Thinwall", "NumPy, float64", "NumPy, float32", "RMSE reached, in that order")
	if l.wants("search") {
		t, err := l.race(search,
			"PSO-GSA search of an ELM: 450 × 12, 100 nodes, 30 particles, 100 iterations (Thinwall in float32)",
			l.search)
		if err != nil {
			return err
		}
		l.report.atLeast("ELM search: times faster than NumPy in float64", ratio(t[1], t[0]), 2)
		l.report.atLeast("ELM search: times faster than NumPy in float32", ratio(t[2], t[0]), 2)
	}
	if l.wants("descent") {
		t, err := l.race(descent,
			"Three Levenberg-Marquardt steps: 20-26-24-5, 2,702 rows (Thinwall in float64)", l.descend)
		if err != nil {
			return err
		}
		l.report.atLeast("Levenberg-Marquardt step: times faster than NumPy in its faster precision",
			min(ratio(t[1], t[0]), ratio(t[2], t[0])), 1)
	}
	if !l.wants("cores") || runtime.GOMAXPROCS(0) < 2 {
		return nil
	}
	return l.timeTwoCores(search)
}

func (l *lab) timeTwoCores(search problem) error {
	on := func(workers int) trial {
		return func() (time.Duration, error) {
			started := time.Now()
			_, err := l.search(search, workers)
			return time.Since(started), err
		}
	}
	t, err := interleave(10*l.rounds+1, on(1), on(2)) // wall time on every core is the noisiest figure
	if err != nil {
		return err
	}
	l.report.table("The ELM search, wall time", "Case", "One core", "Two cores")
	l.report.row("cores", t[0].String(), t[1].String())
	l.report.atLeast("ELM search: times faster on two cores than on one", ratio(t[0], t[1]), 1.8)
	return nil
}

// race times ours, and NumPy in double and in single precision.
func (l *lab) race(p problem, title string, ours func(problem, int) (float64, error)) ([]times, error) {
	var reached [3]float64
	trials := []trial{func() (time.Duration, error) {
		spent, err := measure(os.Getpid(), func() (err error) {
			reached[0], err = ours(p, 1)
			return err
		})
		return spent.cpu, err
	}}
	for i, precision := range []string{"float64", "float32"} {
		p := p
		p.Precision = precision
		core, err := l.fastestCore(p)
		if err != nil {
			return nil, err
		}
		trials = append(trials, func() (spent time.Duration, err error) {
			spent, reached[i+1], err = l.numpy(p, core)
			return spent, err
		})
	}
	t, err := interleave(l.rounds, trials...)
	if err != nil {
		return nil, err
	}
	// Their random numbers differ, but work of the same kind ends near the same error.
	if !(max(reached[0], reached[1], reached[2]) < 1.5*min(reached[0], reached[1], reached[2])) {
		return nil, fmt.Errorf("%s: the RMSEs %.3g are too far apart to come from the same work", p.Task, reached)
	}
	l.report.row(p.Task, title, t[0].String(), t[1].beside(t[0]), t[2].beside(t[0]),
		fmt.Sprintf("%.3f, %.3f, %.3f", reached[0], reached[1], reached[2]))
	return t, nil
}

// fastestCore tries OpenBLAS's kernels on a short run, since it takes a slow one for a CPU that it does not know.
func (l *lab) fastestCore(p problem) (fastest string, err error) {
	cores := []string{""} // its own choice
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		cores = append(cores, "Haswell", "Zen")
	}
	if cpu.X86.HasAVX512 {
		cores = append(cores, "SkylakeX")
	}
	p.Steps = max(p.Steps/5, 1)
	least := time.Duration(math.MaxInt64)
	for _, core := range cores {
		spent, _, err := l.numpy(p, core)
		if err != nil {
			return "", err
		}
		if spent < least {
			least = spent
			fastest = core
		}
	}
	return fastest, nil
}

// numpy gives the CPU time of the work alone, without Python's start and imports.
func (l *lab) numpy(p problem, core string) (spent time.Duration, rmse float64, err error) {
	python, err := l.python()
	if err != nil {
		return 0, 0, err
	}
	input, err := json.Marshal(p)
	if err != nil {
		return 0, 0, err
	}
	command := l.command(python, filepath.Join(peersDir, "published.py"))
	command.Stdin = bytes.NewReader(input)
	if core != "" {
		command.Env = append(command.Env, "OPENBLAS_CORETYPE="+core)
	}
	printed, err := output(command)
	if err == nil {
		_, err = fmt.Sscan(string(printed), &spent, &rmse)
	}
	return spent, rmse, err
}
