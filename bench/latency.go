package main

import (
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	requestsPerSecond = 500
	latencyRoundTime  = 2 * time.Second
	// A slow reply does not hold back the next requests until this many are waiting.
	latencyClients = 64
)

// timeUnderLoad compares the latency of an idle server with that of one at work on a job.
func timeUnderLoad(l *lab) error {
	if !l.wants("p99") {
		return nil
	}
	s, err := l.serveModels()
	if err != nil {
		return err
	}
	states := []struct {
		name string
		job  call
	}{
		{"idle", call{}},
		{"training a weld model", call{path: "/jobs/weld-width?model=busy", body: l.trainingTable(20_000).csv()}},
		{"simulating a campaign", call{path: "/jobs/simulation", body: []byte{}}},
	}
	requests := inTurn(l.newWelds(1000).singly(predictPath)...)
	firsts := make([]times, len(states))
	medians := make([]times, len(states))
	trials := make([]trial, len(states))
	for i, state := range states {
		trials[i] = func() (time.Duration, error) {
			latencies, err := s.paceBeside(state.job, requests)
			if err != nil {
				return 0, fmt.Errorf("%s: %w", state.name, err)
			}
			first, steady := latencies[0], latencies[1:]
			firsts[i] = append(firsts[i], first)
			medians[i] = append(medians[i], median(steady))
			return quantile(steady, 0.99), nil
		}
	}
	tails, err := interleave(l.rounds, trials...)
	if err != nil {
		return err
	}
	l.report.table(fmt.Sprintf("Latency of one weld, at %d requests a second", requestsPerSecond),
		"The server is", "First after a pause", "Median", "p99")
	for i, state := range states {
		l.report.row(state.name, firsts[i].String(), medians[i].String(), tails[i].String())
		if i > 0 {
			l.report.atMost("p99 while "+state.name+", over the idle server's", ratio(tails[i], tails[0]), 2)
		}
	}
	return nil
}

// paceBeside measures while a job runs, if one is given. It fails if the job has ended by then.
func (s *server) paceBeside(start call, requests func(int) []byte) (times, error) {
	if start.path == "" {
		return s.pace(requests)
	}
	running, err := s.runUntil(start, func(j job) bool { return j.State != "queued" })
	if err != nil {
		return nil, err
	}
	time.Sleep(300 * time.Millisecond) // for it to read its data and begin to compute
	latencies, err := s.pace(requests)
	if err != nil {
		return nil, err
	}
	_, err = s.runUntil(call{path: "/jobs/" + running.ID + "/cancel", body: []byte{}}, job.ended)
	time.Sleep(300 * time.Millisecond) // for it to stop
	return latencies, err
}

// pace sends one request and waits for it: a job has every core until then, and Go looks at the network only
// every 10 ms. It sends the others at a fixed rate, whether or not earlier ones have been answered.
func (s *server) pace(requests func(int) []byte) (times, error) {
	latencies := make(times, 1+int(latencyRoundTime.Seconds()*requestsPerSecond))
	free := make(chan *connection, latencyClients)
	for range latencyClients {
		c, err := s.connect()
		if err == nil {
			defer c.Close()
			err = c.exchange(call{path: "/healthz"}.wire(), io.Discard)
		}
		if err != nil {
			return nil, err
		}
		free <- c
	}
	var group errgroup.Group
	send := func(i int) {
		sent := time.Now()
		c := <-free
		group.Go(func() error {
			err := c.exchange(requests(i), io.Discard)
			latencies[i] = time.Since(sent)
			free <- c
			return err
		})
	}
	send(0)
	if err := group.Wait(); err != nil {
		return nil, err
	}
	started := time.Now()
	for i := 1; i < len(latencies); i++ {
		time.Sleep(time.Until(started.Add(time.Duration(i) * time.Second / requestsPerSecond)))
		send(i)
	}
	return latencies, group.Wait()
}
