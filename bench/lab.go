package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
)

const (
	buildDir = "build/bench"
	peersDir = "bench/peers"

	defaultModel   = "weld-width"
	publishedModel = "published"
)

// lab holds what the cases share. Whatever is slow to make is made when a case first needs it.
type lab struct {
	settings
	ctx     context.Context
	dir     string // scratch
	suite   string
	report  report
	servers []*server
	// trainings go by the name of the table's file.
	trainings map[string]training

	program, python, registry func() (string, error)
}

func openLab(ctx context.Context, s settings) (*lab, error) {
	if _, err := cpuTime(os.Getpid()); err != nil {
		return nil, err
	}
	if _, err := os.Stat(peersDir); err != nil {
		return nil, errors.New("run it from the project's root: go run ./bench")
	}
	if err := os.MkdirAll(buildDir, 0o755); err != nil {
		return nil, err
	}
	// Not the system's temporary folder, which may be in memory: records are timed with their fsync.
	dir, err := os.MkdirTemp(buildDir, "run-")
	l := &lab{settings: s, ctx: ctx, dir: dir, trainings: map[string]training{}}
	l.program = sync.OnceValues(l.build)
	l.python = sync.OnceValues(l.installPeers)
	l.registry = sync.OnceValues(l.trainModels)
	return l, err
}

func (l *lab) close() { _ = os.RemoveAll(l.dir) }

func (l *lab) wants(name string) bool { return l.cases.MatchString(l.suite + "/" + name) }

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

// fresh names a path that nothing has used.
func (l *lab) fresh() string {
	entries, _ := os.ReadDir(l.dir)
	return l.path(strconv.Itoa(len(entries)))
}

func (l *lab) build() (string, error) {
	if l.binary != "" {
		return l.binary, nil
	}
	program := filepath.Join(buildDir, "thinwall")
	build := l.command("go", "build", "-o", program, "./cmd/server")
	build.Env = append(build.Env, "CGO_ENABLED=0")
	_, err := output(build)
	return program, err
}

// installPeers returns the Python interpreter of the peers' environment.
func (l *lab) installPeers() (string, error) {
	prefix, err := filepath.Abs(filepath.Join(buildDir, "peers"))
	if err != nil {
		return "", err
	}
	python := filepath.Join(prefix, "bin", "python")
	if _, err := os.Stat(python); err != nil {
		log.Print("Installing the peers from conda-forge into ", prefix)
		list := filepath.Join(peersDir, "packages.txt")
		create := l.command("micromamba",
			"create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", "-f", list)
		if _, err := output(create); err != nil {
			return "", fmt.Errorf("the peers need micromamba; "+
				"-run 'latency/|start/|call/|scale/|job/' does without them: %w", err)
		}
	}
	versions, err := output(l.command(python, filepath.Join(peersDir, "versions.py")))
	fmt.Printf("\nPeers: %s", versions)
	return python, err
}

// trainModels returns a registry with two models of one synthetic table: the default one, and the published
// 12-100-1 network. Neither is marked as synthetic, so that answers are as long as those of a plant's model.
func (l *lab) trainModels() (string, error) {
	registry := l.path("registry")
	table := l.path("training.csv")
	if err := os.WriteFile(table, l.trainingTable(500).csv(), 0o644); err != nil {
		return "", err
	}
	for model, method := range map[string]string{defaultModel: "auto", publishedModel: "psogsa"} {
		_, err := l.thinwall("train", "weld-width", table, "--registry", registry, "--model", model, "--method", method)
		if err != nil {
			return "", err
		}
	}
	return registry, nil
}

// thinwall runs one command of the program.
func (l *lab) thinwall(args ...string) (cost, error) {
	program, err := l.program()
	if err != nil {
		return cost{}, err
	}
	command := l.command(program, args...)
	c, err := measure(os.Getpid(), func() error {
		_, err := output(command)
		return err
	})
	if err == nil {
		c.cpu = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	return c, err
}

// command keeps numerical libraries to one thread, whose idle fellows would spin and inflate a peer's CPU time.
func (l *lab) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(l.ctx, program, args...)
	command.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "PYTHONDONTWRITEBYTECODE=1")
	return command
}

func output(command *exec.Cmd) ([]byte, error) {
	var errorText bytes.Buffer
	command.Stderr = &errorText
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", command, err, tail(errorText.Bytes()))
	}
	return text, nil
}

func tail(text []byte) []byte { return text[max(0, len(text)-1000):] }
