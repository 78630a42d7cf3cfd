package main

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const startTimeout = time.Minute

// server is a child process that answers on loopback. Its output goes to a file, as a service's would.
type server struct {
	address string
	command *exec.Cmd
	// started is the time from its launch to its first answer.
	started cost
}

// launch runs a program, with ADDRESS in its arguments replaced by a free one, until it has answered first.
func (l *lab) launch(first call, program string, args ...string) (*server, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &server{address: free.Addr().String(), command: l.command(program, args...)}
	_ = free.Close()
	for i, arg := range s.command.Args {
		s.command.Args[i] = strings.ReplaceAll(arg, "ADDRESS", s.address)
	}
	log, err := os.CreateTemp(l.dir, "log-")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s.command.Stdout, s.command.Stderr = log, log
	launched := time.Now()
	if err := s.command.Start(); err != nil {
		return nil, err
	}
	l.servers = append(l.servers, s)
	for !s.listening() && l.ctx.Err() == nil && time.Since(launched) < startTimeout {
		time.Sleep(time.Millisecond)
	}
	if _, err := s.send(first); err != nil {
		text, _ := os.ReadFile(log.Name())
		return nil, fmt.Errorf("%s: %w\n%s", s.command, err, tail(text))
	}
	s.started.wall = time.Since(launched)
	s.started.cpu, err = cpuTime(s.pid())
	return s, err
}

func (s *server) listening() bool {
	connection, err := net.Dial("tcp", s.address)
	return err == nil && connection.Close() == nil
}

func (s *server) pid() int { return s.command.Process.Pid }

func (l *lab) stopServers() {
	for _, s := range l.servers {
		_ = s.command.Process.Kill()
		_ = s.command.Wait()
	}
	l.servers = nil
}

// serve starts Thinwall with its default settings.
func (l *lab) serve(dataDir string, args ...string) (*server, error) {
	return l.serveUntil(l.oneWeld(), dataDir, args...)
}

// serveUntil is serve for a model that takes other inputs than the synthetic table's, as first does.
func (l *lab) serveUntil(first call, dataDir string, args ...string) (*server, error) {
	program, err := l.program()
	if err != nil {
		return nil, err
	}
	return l.launch(first, program, append([]string{"--listen", "ADDRESS", "--data-dir", dataDir}, args...)...)
}

// serveModels starts Thinwall on an empty database, with the lab's weld models and the demo's impact model.
func (l *lab) serveModels() (*server, error) {
	registry, err := l.registry()
	if err != nil {
		return nil, err
	}
	return l.serve(l.fresh(), "--registry", registry, "--demo")
}

func (l *lab) serveTrained(model training, requests workload) (contestant, error) {
	s, err := l.serveUntil(requests.calls[0], l.fresh(), "--registry", model.registry)
	return contestant{s, requests}, err
}

// serveFastAPI starts a peer, which trains CatBoost on the table of Thinwall's model.
func (l *lab) serveFastAPI(app string, model training, requests workload) (contestant, error) {
	python, err := l.python()
	if err != nil {
		return contestant{}, err
	}
	s, err := l.launch(requests.calls[0], python, filepath.Join(peersDir, "serve.py"), app, "ADDRESS", model.table)
	return contestant{s, requests}, err
}

// megabytes reads one of the kernel's figures: VmRSS is resident memory, and VmHWM its peak.
func (s *server) megabytes(figure string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.pid()))
	_, line, _ := strings.Cut(string(status), figure+":")
	var kibibytes float64
	_, unreadable := fmt.Sscan(line, &kibibytes)
	return kibibytes * 1024 / 1e6, cmp.Or(err, unreadable)
}
