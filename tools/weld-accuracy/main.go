// Command weld-accuracy measures weld models: the default method against six
// peers, the paper's comparison, training time, and what slips,
// repeats, drift and new varieties do to a model.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

type command struct {
	Parts  []string
	Data   string
	Seed   uint64
	Seeds  int
	Rows   []int
	Method string
	Tables int
	Only   []string
	Export string
	Folder string
}

func main() {
	var c command
	pflag.StringVar(&c.Data, "data", "../shared/data", "Folder of the reference data.")
	pflag.Uint64Var(&c.Seed, "seed", 1, "Seed of the default method, and the first of the paper's comparison.")
	pflag.IntVar(&c.Seeds, "seeds", 5, "Seeds for the paper's comparison.")
	pflag.IntSliceVar(&c.Rows, "rows", []int{500, 5000, 20_000, 50_000}, "Sizes of the timed tables.")
	pflag.StringVar(&c.Method, "method", "", "Method to measure instead of the default.")
	pflag.IntVar(&c.Tables, "tables", 200, "Seeded tables with slips. Each other case takes a tenth as many.")
	pflag.StringSliceVar(&c.Only, "only", nil, "Reference sets or new varieties to run; by default all.")
	pflag.StringVar(&c.Export, "export", "", "Folder for the tables of new varieties, as JSON for a peer.")
	pflag.StringVar(&c.Folder, "folder", "", "Folder of other sets than the reference ones, with their peers.tsv.")
	pflag.Parse()
	c.Parts = pflag.Args()
	if err := c.run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func (c command) skips(name string) bool { return len(c.Only) > 0 && !slices.Contains(c.Only, name) }

func (c command) run(ctx context.Context, w io.Writer) error {
	parts := map[string]func(context.Context, io.Writer) error{
		"peers": c.peers, "experiments": c.experiments, "paper": c.paper, "time": c.time,
		"slips": c.slips, "claims": c.claims, "varieties": c.varieties, "probability": c.probability,
	}
	if len(c.Parts) == 0 {
		c.Parts = []string{"peers", "paper", "time"}
	}
	for _, name := range c.Parts {
		if parts[name] == nil {
			return fmt.Errorf("the parts are %s, not %q", strings.Join(slices.Sorted(maps.Keys(parts)), ", "), name)
		}
		if err := parts[name](ctx, w); err != nil {
			return err
		}
	}
	return nil
}
