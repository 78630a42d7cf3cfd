package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/table"
	"thinwall/internal/weld/intake"
)

const publishedFolds = 5

// reference is a data set, with the best RMSE that one of the six peers of peers/score.py reached on its folds.
type reference struct {
	name     string
	welding  bool
	peer     string
	peerRMSE float64
}

var references = []reference{
	{"electron-beam", true, "gaussian_process", 0.0689},
	{"laser-316l", true, "gaussian_process", 19.36},
	{"laser-ti64", true, "gaussian_process", 11.87},
	{"steel-copper", true, "catboost", 315.4},
	{"yacht", false, "boosting", 0.925},
	{"energy", false, "catboost", 0.328},
}

// weldFolder holds the files of the references.
func (c command) weldFolder() string { return filepath.Join(c.Data, "weld") }

func readTable(ctx context.Context, path string) (*table.Table, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return table.Read(ctx, file, table.Options{})
}

// scoredSets lists the sets of a folder that peers/score.py has scored.
func scoredSets(ctx context.Context, folder string) ([]reference, error) {
	scores, err := readTable(ctx, filepath.Join(folder, "peers.tsv"))
	if err != nil {
		return nil, err
	}
	var sets []reference
	for row := range scores.Len() {
		sets = append(sets, reference{name: scores.Columns[0].Text(row)})
	}
	for _, peer := range scores.Columns[1:] {
		errors, err := scores.Numbers(peer)
		if err != nil {
			return nil, err
		}
		for row, rmse := range errors {
			if set := &sets[row]; set.peer == "" || rmse < set.peerRMSE {
				set.peer = peer.Name
				set.peerRMSE = rmse
			}
		}
	}
	return sets, nil
}

// load reads a set as an upload would be read, with the inputs that the peers had. It gives each row's fold too.
func (r reference) load(ctx context.Context, folder string) (*weldmodel.Dataset, []float64, error) {
	t, err := readTable(ctx, filepath.Join(folder, r.name+".csv"))
	if err != nil {
		return nil, nil, err
	}
	options := intake.Options{Group: "group", Ignore: []string{"fold"}, Target: t.Columns[len(t.Columns)-1].Name}
	for _, column := range t.Columns {
		if !slices.Contains([]string{"fold", options.Group, options.Target}, column.Name) {
			options.Include = append(options.Include, column.Name)
		}
	}
	data, _, err := intake.Training(ctx, t, options)
	if err != nil {
		return nil, nil, err
	}
	folds, err := t.Numbers(t.Find("fold"))
	if err == nil && len(folds) != len(data.Y) {
		err = fmt.Errorf("%s has rows without a target", r.name)
	}
	return data, folds, err
}

// part copies the rows that keep accepts.
func part(data *weldmodel.Dataset, keep func(row int) bool) *weldmodel.Dataset {
	var rows []int
	for i := range data.Y {
		if keep(i) {
			rows = append(rows, i)
		}
	}
	return data.Select(rows)
}
