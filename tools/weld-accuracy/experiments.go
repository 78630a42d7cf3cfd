package main

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/testkit/synthetic"
)

// experiments writes seeded synthetic experiments as sets, for peers/score.py and then for the part peers.
func (c command) experiments(context.Context, io.Writer) error {
	if c.Folder == "" {
		return errors.New("experiments needs --folder")
	}
	if err := os.MkdirAll(c.Folder, 0o755); err != nil {
		return err
	}
	for number := range c.Tables {
		family := synthetic.Families[number%len(synthetic.Families)]
		random := c.random(number)
		path := filepath.Join(c.Folder, fmt.Sprintf("synthetic-%s-%03d.csv", family.Name, number))
		if err := writeSet(path, family.Experiment(random), random); err != nil {
			return err
		}
	}
	return nil
}

// writeSet deals the groups into folds at random.
func writeSet(path string, data *weldmodel.Dataset, random *rand.Rand) error {
	order := random.Perm(slices.Max(data.Groups) + 1)
	header := []string{"fold", "group"}
	for _, input := range data.Inputs {
		header = append(header, input.Name)
	}
	records := [][]string{append(header, data.Target.Name)}
	for i, group := range data.Groups {
		record := []string{fmt.Sprint(order[group] % publishedFolds), fmt.Sprint(group)}
		for _, v := range data.X[i*len(data.Inputs):][:len(data.Inputs)] {
			record = append(record, fmt.Sprint(v))
		}
		records = append(records, append(record, fmt.Sprintf("%.4f", data.Y[i])))
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(file).WriteAll(records), file.Close())
}
