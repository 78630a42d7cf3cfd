package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// processRows is the size from which training is to take half the time of the Gaussian processes.
const processRows = 500

// training is a table's default model of so many outcomes.
type training struct {
	table, registry string // paths
	cpu             time.Duration
}

// train runs the command line once for each table and count of outcomes.
func (l *lab) train(t *realTable, outcomes int) (training, error) {
	name := fmt.Sprint(t.name, "-", outcomes)
	if done, ok := l.trainings[name]; ok {
		return done, nil
	}
	done := training{table: l.path(name + ".csv"), registry: l.path(name)}
	if err := os.WriteFile(done.table, t.csv(outcomes), 0o644); err != nil {
		return done, err
	}
	args := []string{
		"train", "weld-width", done.table, "--registry", done.registry,
		"--group", "group", "--target", t.outcomes[0].Name,
		"--include", joined(len(t.inputs), func(j int) string { return t.inputs[j].Name }),
	}
	for _, outcome := range t.outcomes[1:outcomes] {
		args = append(args, "--outcomes", outcome.Name)
	}
	spent, err := l.thinwall(args...)
	done.cpu = spent.cpu
	l.trainings[name] = done
	return done, err
}

// compareTraining runs each side once: the peers take minutes.
func compareTraining(l *lab) error {
	l.report.table("Training the default model with its evaluation, CPU time",
		"Case", "Table", "Thinwall", "Six CatBoost fits", "Six Gaussian processes", "Thinwall, three outcomes")
	for _, s := range l.sources() {
		if !l.wants(s.name) {
			continue
		}
		t, err := l.readTable(s)
		if err == nil && t != nil {
			err = l.raceRegressors(t)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

func (l *lab) raceRegressors(t *realTable) error {
	one, err := l.train(t, 1)
	if err != nil {
		return err
	}
	three, err := l.train(t, mostOutcomes)
	if err != nil {
		return err
	}
	catboost, err := l.regressor("catboost", one.table)
	if err != nil {
		return err
	}
	processes, err := l.regressor("gaussian_process", one.table)
	if err != nil {
		return err
	}
	ours := times{one.cpu}
	l.report.row(t.name, t.title(mostOutcomes), ours.String(),
		catboost.beside(ours), processes.beside(ours), times{three.cpu}.beside(ours))
	l.report.atMost("Training over six CatBoost fits: "+t.name, ratio(ours, catboost), 3)
	if t.rows() >= processRows {
		l.report.atMost("Training over six Gaussian processes: "+t.name, ratio(ours, processes), 0.5)
	}
	l.report.atMost("Training three outcomes over one: "+t.name, ratio(times{three.cpu}, ours), 2)
	return nil
}

// regressor gives the CPU time of a task of peers/regressors.py, without Python's start and imports.
func (l *lab) regressor(args ...string) (times, error) {
	python, err := l.python()
	if err != nil {
		return nil, err
	}
	printed, err := output(l.command(python, append([]string{filepath.Join(peersDir, "regressors.py")}, args...)...))
	if err != nil {
		return nil, err
	}
	var spent time.Duration
	_, err = fmt.Sscan(string(printed), &spent)
	return times{spent}, err
}
