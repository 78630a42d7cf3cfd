// Command weld-accuracy measures weld models: the default method against four
// peers on six reference sets, the paper's comparison, and training time.
package main

import (
	"context"
	"io"
	"os"
	"os/signal"

	"github.com/alecthomas/kong"
)

type command struct {
	Parts []string `arg:"" optional:"" enum:"peers,paper,time" help:"What to measure: peers, paper, time. Default: all."`
	Data  string   `help:"Folder of the reference data." default:"../shared/data"`
	Seed  uint64   `help:"Seed of the default method, and the first of the paper's comparison." default:"1"`
	Seeds int      `help:"Seeds for the paper's comparison." default:"5"`
	Rows  []int    `help:"Sizes of the timed tables." default:"500,5000,20000,50000"`
}

func main() {
	var c command
	parsed := kong.Parse(&c)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	parsed.FatalIfErrorf(c.run(ctx, os.Stdout))
}

func (c command) run(ctx context.Context, w io.Writer) error {
	parts := map[string]func(context.Context, io.Writer) error{"peers": c.peers, "paper": c.paper, "time": c.time}
	if len(c.Parts) == 0 {
		c.Parts = []string{"peers", "paper", "time"}
	}
	for _, name := range c.Parts {
		if err := parts[name](ctx, w); err != nil {
			return err
		}
	}
	return nil
}
