package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"thinwall/internal/app"
	"thinwall/internal/registry"
	"thinwall/internal/training"
)

func newTrain() *cobra.Command {
	command := &cobra.Command{
		Use: "train", Short: "Train a model into the registry.",
		RunE: func(*cobra.Command, []string) error {
			return errors.New("say what to train: thinwall train weld-width FILE, or thinwall train impact FILE")
		},
	}
	command.AddCommand(newTrainWeld(), newTrainImpact())
	return command
}

// trainFlags are the query parameters that both kinds of job take.
type trainFlags struct {
	app.Folders
	training.Spec
}

func (f *trainFlags) define(flags *pflag.FlagSet) {
	folderFlags(flags, &f.Folders)
	alsoFromEnvironment(flags)
	flags.StringVar(&f.Model, "model", string(f.Kind), "The model's `name`.")
	flags.StringVar(&f.Search.Method, "method", "", "auto (the default); for welds also elm, pso, gsa or psogsa; for impacts also paper or bp.")
	flags.IntVar(&f.Search.Hidden, "hidden", 0, "Hidden nodes.")
	flags.IntVar(&f.Search.Population, "population", 0, "Particles in the swarm.")
	flags.IntVar(&f.Search.Iterations, "iterations", 0, "Steps of the swarm.")
	flags.Uint64Var(&f.Search.Seed, "seed", training.DefaultSeed, "One seed gives one result on any number of cores.")
	flags.Var(oneOf((*string)(&f.Promote), "never", "always"), "promote", "Whether the version goes live. A name's first version does.")
	flags.StringVar((*string)(&f.Provenance), "provenance", "", "measured, simulated or synthetic (default: measured for welds, simulated for impacts).")
	flags.StringVar(&f.Source, "source", "", "Where the data came from (default: the file's name).")
	flags.StringVar(&f.Table.Sheet, "sheet", "", "A workbook's sheet, by name or position.")
	flags.StringVar(&f.Table.Decimal, "decimal", "", "A table's decimal mark, point or comma, where its cells leave that open.")
	flags.StringVar(&f.Table.Encoding, "encoding", "", "A table's code page, such as windows-1251.")
}

// trainer completes the spec for a file, and checks it.
func (f *trainFlags) trainer(file string) (training.Trainer, error) {
	if _, err := os.Stat(file); err != nil {
		return training.Trainer{}, err
	}
	models, err := registry.Open(f.RegistryDir())
	if err != nil {
		return training.Trainer{}, err
	}
	f.Source = cmp.Or(f.Source, filepath.Base(file))
	trainer := training.Trainer{Registry: models}
	return trainer, trainer.CheckSpec(f.Spec)
}

func newTrainWeld() *cobra.Command {
	f := trainFlags{Spec: training.Spec{Kind: registry.WeldWidth}}
	command := newCommand("weld-width FILE", "Train a weld model from a CSV, TSV or XLSX table.", func(ctx context.Context, args []string) error {
		trainer, err := f.trainer(args[0])
		if err != nil {
			return err
		}
		return train(ctx, trainer, f.Spec, args[0])
	})
	flags := command.Flags()
	f.define(flags)
	flags.StringVar(&f.Columns.Target, "target", "", "The `column` to predict (default: the last).")
	flags.StringVar(&f.Columns.Group, "group", "", "Rows with equal values in this `column` are held out together.")
	listFlag(flags, &f.Columns.Ignore, "ignore", "The `columns`, between commas, that are no inputs.")
	listFlag(flags, &f.Columns.Include, "include", "The `columns` that are inputs although they look like counters or ids.")
	listFlag(flags, &f.Columns.Text, "text", "The `columns` whose numbers are names of levels, as alloy 6061 is.")
	return command
}

func newTrainImpact() *cobra.Command {
	f := trainFlags{Spec: training.Spec{Kind: registry.Impact}}
	var simulation training.Simulation
	command := newCommand("impact FILE", "Train an impact model from a campaign, a ZIP of scans, a table of coefficients or a setup file.",
		func(ctx context.Context, args []string) error { return f.trainImpact(ctx, args[0], simulation) })
	flags := command.Flags()
	f.define(flags)
	flags.StringVar(&f.Scan.Units, "units", "", "The scans' unit of length: mm (the default), cm, m, um or in.")
	flags.StringVar((*string)(&f.Scan.Surface), "surface", "", "The side that the scans' points lie on: front (the default), back or mid.")
	flags.StringVar((*string)(&simulation.Design), "design", "", "For a setup file: space-filling (the default) or grid.")
	flags.IntVar(&simulation.Cases, "cases", 0, "For a setup file: the campaign's size (default: 729).")
	return command
}

func (f *trainFlags) trainImpact(ctx context.Context, data string, simulation training.Simulation) error {
	trainer, err := f.trainer(data)
	if err != nil {
		return err
	}
	if training.IsSetupFile(data) {
		simulation.Seed = f.Search.Seed
		plan, err := simulation.Plan(data, true)
		if err != nil {
			return err
		}
		// Named after the plan, so that the same command resumes it.
		data = filepath.Join(cmp.Or(f.DataDir, "data"), "campaigns", fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, plan))))
		fmt.Println("The campaign is kept in", data)
		if _, err := runCampaign(ctx, data, plan, 0); err != nil {
			return err
		}
	}
	return train(ctx, trainer, f.Spec, data)
}

func train(ctx context.Context, trainer training.Trainer, spec training.Spec, data string) error {
	const steps = 1000
	bar := newBar(steps)
	shown := ""
	candidate, err := trainer.Train(ctx, spec, data, func(fraction float64, stage string) {
		if stage != shown {
			shown = stage
			bar.Describe(stage)
		}
		_ = bar.Set(int(fraction * (steps - 1)))
	})
	if err != nil {
		_ = bar.Clear()
		return err
	}
	_ = bar.Finish()
	number, err := trainer.Publish(ctx, spec, candidate)
	if err != nil {
		return err
	}
	result, err := trainer.Conclude(ctx, spec, number)
	if err == nil {
		fmt.Print(result.Report())
	}
	return err
}
