// Command weld-accuracy measures weld models: the default method against four
// peers on six reference sets, the paper's comparison, and training time.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/spf13/pflag"
)

type command struct {
	Parts []string
	Data  string
	Seed  uint64
	Seeds int
	Rows  []int
}

func main() {
	var c command
	pflag.StringVar(&c.Data, "data", "../shared/data", "Folder of the reference data.")
	pflag.Uint64Var(&c.Seed, "seed", 1, "Seed of the default method, and the first of the paper's comparison.")
	pflag.IntVar(&c.Seeds, "seeds", 5, "Seeds for the paper's comparison.")
	pflag.IntSliceVar(&c.Rows, "rows", []int{500, 5000, 20_000, 50_000}, "Sizes of the timed tables.")
	pflag.Parse()
	c.Parts = pflag.Args()
	if err := c.run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func (c command) run(ctx context.Context, w io.Writer) error {
	parts := map[string]func(context.Context, io.Writer) error{"peers": c.peers, "paper": c.paper, "time": c.time}
	if len(c.Parts) == 0 {
		c.Parts = []string{"peers", "paper", "time"}
	}
	for _, name := range c.Parts {
		if parts[name] == nil {
			return fmt.Errorf("the parts are peers, paper and time, not %q", name)
		}
		if err := parts[name](ctx, w); err != nil {
			return err
		}
	}
	return nil
}
