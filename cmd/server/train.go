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
	"thinwall/internal/impact"
	"thinwall/internal/impact/scan"
	"thinwall/internal/models"
	"thinwall/internal/registry"
	"thinwall/internal/table"
	"thinwall/internal/weld"
	"thinwall/internal/weld/intake"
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
	registry.Recipe
	Table table.Options
}

func (f *trainFlags) define(flags *pflag.FlagSet, kind registry.Kind) {
	folderFlags(flags, &f.Folders)
	alsoFromEnvironment(flags)
	flags.StringVar(&f.Model, "model", string(kind), "The model's `name`.")
	flags.StringVar(&f.Search.Method, "method", "",
		"auto (the default); for welds also elm, pso, gsa or psogsa; for impacts also paper or bp.")
	flags.IntVar(&f.Search.Hidden, "hidden", 0, "Hidden nodes.")
	flags.IntVar(&f.Search.Population, "population", 0, "Particles in the swarm, for a method that has one.")
	flags.IntVar(&f.Search.Iterations, "iterations", 0, "Steps of the swarm, for a method that has one.")
	flags.Uint64Var(&f.Search.Seed, "seed", models.DefaultSeed, "One seed gives one result on any number of cores.")
	flags.Var(oneOf((*string)(&f.Promote), "never", "always"), "promote",
		"Whether the version goes live. A name's first version does.")
	flags.StringVar((*string)(&f.Provenance), "provenance", "",
		"measured, simulated or synthetic (default: measured for welds, simulated for impacts).")
	flags.StringVar(&f.Source, "source", "", "Where the data came from (default: the file's name).")
	tableFlags(flags, &f.Table)
}

func tableFlags(flags *pflag.FlagSet, options *table.Options) {
	flags.StringVar(&options.Sheet, "sheet", "", "A workbook's sheet, by name or position.")
	flags.StringVar(&options.Decimal, "decimal", "",
		"A table's decimal mark, point or comma, where its cells leave that open.")
	flags.StringVar(&options.Encoding, "encoding", "", "A table's code page, such as windows-1251.")
	flags.StringVar(&options.HiddenRows, "hidden-rows", "", "What to do with a sheet's hidden rows: skip or read.")
}

// open completes the recipe for a file, and opens the registry.
func (f *trainFlags) open(file string) (*registry.Registry, error) {
	if _, err := os.Stat(file); err != nil {
		return nil, err
	}
	f.Source = cmp.Or(f.Source, filepath.Base(file))
	return registry.Open(f.RegistryDir())
}

func newTrainWeld() *cobra.Command {
	var f trainFlags
	var columns intake.Options
	command := newCommand("weld-width FILE", "Train a weld model from a CSV, TSV or XLSX table.",
		func(ctx context.Context, args []string) error { return f.trainWeld(ctx, args[0], columns) })
	flags := command.Flags()
	f.define(flags, registry.WeldWidth)
	columnFlags(flags, &columns)
	return command
}

func columnFlags(flags *pflag.FlagSet, columns *intake.Options) {
	flags.StringVar(&columns.Target, "target", "",
		"The `column` to predict (default: the one named as a width, or else the last).")
	listFlag(flags, &columns.Outcomes, "outcomes", "The `columns`, between commas, to predict beside the target.")
	listFlag(flags, &columns.Conditions, "conditions", "The `columns` that are inputs which advice may not change.")
	listFlag(flags, &columns.Settings, "settings", "The `columns` that are inputs which advice may change.")
	flags.StringVar(&columns.Group, "group", "", "Rows with equal values in this `column` are held out together.")
	listFlag(flags, &columns.Ignore, "ignore", "The `columns` to leave out.")
	listFlag(flags, &columns.Include, "include",
		"The `columns` that are inputs although they look like counters, ids or results.")
	listFlag(flags, &columns.Text, "text", "The `columns` whose numbers are names of levels, as alloy 6061 is.")
}

func (f *trainFlags) trainWeld(ctx context.Context, file string, columns intake.Options) error {
	versions, err := f.open(file)
	if err != nil {
		return err
	}
	training := weld.Training{Recipe: f.Recipe, Table: f.Table, Columns: columns}
	return f.train(ctx, versions, weld.NewService(versions, nil).Trainer(training), file)
}

func newTrainImpact() *cobra.Command {
	var f trainFlags
	var scans scan.Options
	var simulation impact.Simulation
	command := newCommand("impact FILE",
		"Train an impact model from a campaign, a ZIP of scans, a table of coefficients or a setup file.",
		func(ctx context.Context, args []string) error { return f.trainImpact(ctx, args[0], scans, simulation) })
	flags := command.Flags()
	f.define(flags, registry.Impact)
	flags.StringVar(&scans.Units, "units", "", "The scans' unit of length: mm (the default), cm, m, um or in.")
	pitchFlags(flags, &scans)
	flags.StringVar((*string)(&scans.Surface), "surface", "",
		"The side that the scans' points lie on: front (the default), back or mid.")
	flags.StringVar((*string)(&simulation.Design), "design", "",
		"For a setup file: space-filling (the default) or grid.")
	flags.IntVar(&simulation.Cases, "cases", 0, "For a setup file: the campaign's size (default: 729).")
	return command
}

func (f *trainFlags) trainImpact(
	ctx context.Context, data string, scans scan.Options, simulation impact.Simulation,
) error {
	versions, err := f.open(data)
	if err != nil {
		return err
	}
	trainer := impact.NewService(versions).Trainer(impact.Training{Recipe: f.Recipe, Table: f.Table, Scan: scans})
	if err := trainer.CheckOptions(); err != nil {
		return err
	}
	if impact.IsSetupFile(data) {
		simulation.Seed = f.Search.Seed
		plan, err := simulation.Plan(data, true)
		if err != nil {
			return err
		}
		// Named after the plan, so that the same command resumes it.
		name := fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, plan)))
		data = filepath.Join(cmp.Or(f.DataDir, "data"), "campaigns", name)
		fmt.Println("The campaign is kept in", data)
		if _, err := runCampaign(ctx, data, plan, 0); err != nil {
			return err
		}
	}
	return f.train(ctx, versions, trainer, data)
}

func (f *trainFlags) train(ctx context.Context, into *registry.Registry, trainer registry.Trainer, data string) error {
	const steps = 1000
	bar := newBar(steps)
	shown := ""
	candidate, err := trainer.Train(ctx, data, func(fraction float64, stage string) {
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
	number, err := into.Publish(ctx, f.Model, candidate.Content, candidate.Rows)
	if err != nil {
		return err
	}
	result, err := into.Conclude(ctx, f.Recipe, number)
	if err != nil {
		return err
	}
	printPublished(result)
	return nil
}
