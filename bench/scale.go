package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

const (
	// mostGrowth is what ten times the input may cost: ten times as much, and a margin for caches and noise.
	mostGrowth = 13
	// After so much CPU time, a step is repeated no more.
	stepBudget     = 400 * time.Millisecond
	scaleRoundTime = 20 * time.Millisecond
)

// series is a row of steps on one server, which is new for each size.
type series struct {
	unit  string
	sizes []int // each ten times the last
	steps func(size int) []step
}

// step is one kind of work, given to the server, to the command line or to both.
type step struct {
	name, title string
	input       input
	send        action
	// command may name FILE, which holds the input, DATA, the server's folder, and NEW, an unused path.
	command string
	needed  bool // by later steps, so it runs whenever one of them does
	upTo    int  // the largest size, if the series goes further
}

// input is a body or a file, which is only made if its step is run.
type input func() ([]byte, error)

func given(text string) input { return func() ([]byte, error) { return []byte(text), nil } }

func made(file func() []byte) input { return func() ([]byte, error) { return file(), nil } }

// action sends a step's input, and returns the server's CPU time.
type action func(s *server, body []byte) (time.Duration, error)

// growth is a line of the report: one step through one interface, at each size.
type growth struct {
	step
	through string
	cpu     times
	peak    string
}

func (g *growth) factor(size int) float64 { return float64(g.cpu[size]) / float64(g.cpu[size-1]) }

// lastFactor is the one that is judged: growth shows most there, and the server's background work least.
func (g *growth) lastFactor() float64 { return g.factor(len(g.cpu) - 1) }

func timeGrowth(l *lab) error {
	l.report.table("Growth with the input", "Case", "Work", "Through", "Size", "CPU", "At 10 times the size",
		"At 100 times", "Server's peak so far")
	var worst *growth
	for _, series := range slices.Concat(l.recordSeries(), l.planningSeries(), l.scanSeries()) {
		lines, err := l.timeSeries(series)
		if err != nil {
			return err
		}
		for _, line := range lines {
			cells := [3]string{duration(line.cpu[0])}
			for i := 1; i < len(line.cpu); i++ {
				cells[i] = fmt.Sprintf("%s (%.1f×)", duration(line.cpu[i]), line.factor(i))
			}
			if worst == nil || line.lastFactor() > worst.lastFactor() {
				worst = line
			}
			size := fmt.Sprint(series.sizes[0], " ", series.unit)
			l.report.row(line.name, line.title, line.through, size, cells[0], cells[1], cells[2], line.peak)
		}
	}
	if worst != nil {
		l.report.atMost(
			"Growth of CPU over the last tenfold step, at worst (`"+worst.name+"`)",
			worst.lastFactor(),
			mostGrowth,
		)
	}
	return nil
}

func (l *lab) timeSeries(series series) (lines []*growth, err error) {
	for _, size := range series.sizes {
		measured, err := l.timeSteps(l.chosen(series.steps(size), size))
		if err != nil {
			return nil, fmt.Errorf("%d %s: %w", size, series.unit, err)
		}
		for _, m := range measured {
			i := slices.IndexFunc(lines, func(g *growth) bool { return g.name == m.name && g.through == m.through })
			if i < 0 {
				lines = append(lines, m)
				continue
			}
			lines[i].cpu = append(lines[i].cpu, m.cpu...)
			lines[i].peak = m.peak
		}
	}
	return lines, nil
}

// reports is false for a step without a name, which only prepares for others.
func (l *lab) reports(st step) bool { return st.name != "" && l.wants(st.name) }

// chosen keeps the steps that were asked for, and those before them that they need.
func (l *lab) chosen(steps []step, size int) (kept []step) {
	for _, st := range slices.Backward(steps) {
		fits := st.upTo == 0 || size <= st.upTo
		if fits && l.reports(st) || st.needed && len(kept) > 0 {
			kept = append(kept, st)
		}
	}
	slices.Reverse(kept)
	return kept
}

func (l *lab) timeSteps(steps []step) (lines []*growth, err error) {
	if len(steps) == 0 {
		return nil, nil
	}
	defer l.stopServers()
	s, folder, err := l.serveOwnModels()
	if err != nil {
		return nil, err
	}
	for _, st := range steps {
		measured, err := l.timeStep(st, s, folder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", st.name, err)
		}
		if l.reports(st) {
			lines = append(lines, measured...)
		}
	}
	return lines, nil
}

// serveOwnModels starts Thinwall on a copy of the lab's registry, to which its jobs may add.
func (l *lab) serveOwnModels() (s *server, folder string, err error) {
	registry, err := l.registry()
	if err != nil {
		return nil, "", err
	}
	folder = l.fresh()
	if err := os.CopyFS(filepath.Join(folder, "registry"), os.DirFS(registry)); err != nil {
		return nil, "", err
	}
	// A second version gives the live one something to be compared with.
	model := filepath.Join(folder, "registry", defaultModel)
	if err := os.CopyFS(filepath.Join(model, "2"), os.DirFS(filepath.Join(model, "1"))); err != nil {
		return nil, "", err
	}
	s, err = l.serve(folder, "--demo")
	return s, folder, err
}

func (l *lab) timeStep(st step, s *server, folder string) (lines []*growth, err error) {
	var body []byte
	if st.input != nil {
		if body, err = st.input(); err != nil {
			return nil, err
		}
	}
	if st.send != nil {
		cpu, err := st.send(s, body)
		if err != nil {
			return nil, err
		}
		peak, err := s.megabytes("VmHWM")
		if err != nil {
			return nil, err
		}
		lines = append(lines, &growth{st, "HTTP", times{cpu}, digits(peak) + " MB"})
	}
	if st.command == "" {
		return lines, nil
	}
	file := l.path("input")
	if err := os.WriteFile(file, body, 0o644); err != nil {
		return nil, err
	}
	cpu, err := l.leastCPU(func() (cost, error) {
		paths := strings.NewReplacer("FILE", file, "DATA", folder, "NEW", l.fresh())
		return l.thinwall(strings.Fields(paths.Replace(st.command))...)
	})
	return append(lines, &growth{st, "command", times{cpu}, ""}), err
}

// leastCPU takes the round that the server's own search for alarms disturbed least. Long work gets fewer rounds.
func (l *lab) leastCPU(round func() (cost, error)) (time.Duration, error) {
	var cpu times
	for spent := time.Duration(0); len(cpu) < l.rounds && spent < stepBudget; {
		each, err := round()
		if err != nil {
			return 0, err
		}
		cpu = append(cpu, each.cpu)
		spent += each.cpu
	}
	return slices.Min(cpu), nil
}

// requestsOf gives a request line, such as "PUT /parts/a", its body. Each request has its own number for idMark.
func requestsOf(line string, body []byte) func(int) []byte {
	method, path, _ := strings.Cut(line, " ")
	_, afterMethod, _ := bytes.Cut(call{path: path, body: body}.wire(), []byte(" "))
	return numbered(slices.Concat([]byte(method+" "), afterMethod))
}

// each times one of many like requests.
func (l *lab) each(line string) action {
	return func(s *server, body []byte) (time.Duration, error) {
		requests := requestsOf(line, body)
		return l.leastCPU(func() (cost, error) { return s.load(1, scaleRoundTime, requests) })
	}
}

// all times so many requests together. It is for work that leaves the server changed.
func all(count int, line string) action {
	return func(s *server, body []byte) (total time.Duration, err error) {
		requests := requestsOf(line, body)
		for i := 0; i < count && err == nil; i++ {
			var one cost
			one, err = s.load(1, 0, requests)
			total += one.cpu
		}
		return total, err
	}
}

func once(line string) action { return all(1, line) }

func asJob(path string) action {
	return func(s *server, body []byte) (time.Duration, error) {
		return s.timeJob(call{path: path, body: body}.wire())
	}
}

// timeJob gives a job's CPU time, from its upload to its end.
func (s *server) timeJob(request []byte) (time.Duration, error) {
	c, err := s.connect()
	if err != nil {
		return 0, err
	}
	defer c.Close()
	total, err := measure(s.pid(), func() error {
		var reply bytes.Buffer
		var started job
		if err := cmp.Or(c.exchange(request, &reply), json.UnmarshalRead(&reply, &started)); err != nil {
			return err
		}
		_, err := s.runUntil(call{path: "/jobs/" + started.ID}, job.ended)
		return err
	})
	return total.cpu, err
}
