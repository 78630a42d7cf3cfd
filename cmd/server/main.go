// Command thinwall predicts weld width and identifies impacts: as a server, and from the command line.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/alecthomas/kong"

	"thinwall/internal/app"
)

// version is stamped by `make dist`.
var version = "dev"

type commands struct {
	Serve       serveCommand       `cmd:"" default:"withargs" help:"Run the server. This is the default command."`
	Train       trainCommand       `cmd:"" help:"Train a model into the registry."`
	Simulate    simulateCommand    `cmd:"" help:"Simulate one impact or a campaign, or write an input deck for another solver."`
	Backup      backupCommand      `cmd:"" help:"Copy the database and the registry into a new folder, also while the server runs."`
	Healthcheck healthcheckCommand `cmd:"" help:"Exit with 0 if the server on this machine is alive."`
	Version     kong.VersionFlag   `help:"Print the version."`
}

func main() {
	runtime.MemProfileRate = 0 // nothing reads the samples, whose table would grow to over a megabyte
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills at once
	parser := newParser(ctx, new(commands))
	command, err := parser.Parse(os.Args[1:])
	if err == nil {
		err = command.Run()
	}
	parser.FatalIfErrorf(err)
}

func newParser(ctx context.Context, into *commands) *kong.Kong {
	return kong.Must(into, kong.Name("thinwall"), kong.Description("Predicts weld width, and identifies an impact from its dent."),
		kong.Vars{"version": version}, kong.BindTo(ctx, (*context.Context)(nil)))
}

type serveCommand struct{ app.Config }

func (c *serveCommand) Run(ctx context.Context) error {
	log, flush, err := app.NewLogger(os.Stderr, c.LogLevel)
	if err != nil {
		return err
	}
	defer flush()
	server, err := app.New(ctx, c.Config, version, log)
	if err != nil {
		return err
	}
	return server.Run(ctx)
}
