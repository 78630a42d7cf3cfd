package main

import (
	"fmt"
	"time"
)

const (
	roundTime = 300 * time.Millisecond
	// Enough clients keep a server from going to sleep between requests, which would be timed too.
	clientsOfOne, clientsOfMany = 32, 2
	batchWelds                  = 1000
	// One body sent over and over would be learned by the processor's branch predictor.
	batchBodies = 8
)

// workload is one kind of request.
type workload struct {
	calls           []call
	welds, outcomes int // in each answer
}

// singles are welds that come one by one, with limits on each outcome.
func singles(t *realTable, outcomes int, seed uint64) workload {
	many := t.nearby(batchWelds, seed)
	limits := t.limits(outcomes)
	w := workload{welds: 1, outcomes: outcomes}
	for i := range batchWelds {
		w.calls = append(w.calls, call{path: predictPath, body: many.objectWith(i, limits)})
	}
	return w
}

func batches(t *realTable, outcomes int, seed uint64, path string, body func(welds) []byte) workload {
	w := workload{welds: batchWelds, outcomes: outcomes}
	for i := range uint64(batchBodies) {
		w.calls = append(w.calls, call{path: path, body: body(t.nearby(batchWelds, seed+i))})
	}
	return w
}

func namedBatches(t *realTable, outcomes int, seed uint64) workload {
	return batches(t, outcomes, seed, predictPath, func(w welds) []byte { return w.array("") })
}

func limitedBatches(t *realTable, outcomes int, seed uint64) workload {
	return batches(t, outcomes, seed, predictPath, func(w welds) []byte { return w.arrayWith(t.limits(outcomes)) })
}

func tensorBatches(t *realTable, outcomes int, seed uint64) workload {
	return batches(t, outcomes, seed, inferPath, func(w welds) []byte { return w.tensor() })
}

// contestant is a server with the requests that it gets.
type contestant struct {
	*server
	workload
}

// contest gives each contestant's CPU time for a request.
func contest(rounds int, contestants ...contestant) ([]times, error) {
	var trials []trial
	for _, c := range contestants {
		if err := c.checkAnswer(); err != nil {
			return nil, err
		}
		requests := inTurn(c.calls...)
		clients := clientsOfOne
		if c.welds > 1 {
			clients = clientsOfMany
		}
		if _, err := c.load(clients, roundTime/2, requests); err != nil { // to warm up
			return nil, err
		}
		trials = append(trials, func() (time.Duration, error) {
			each, err := c.load(clients, roundTime, requests)
			return each.cpu, err
		})
	}
	return interleave(rounds, trials...)
}

// checkAnswer makes sure that a contestant gives each outcome of every weld, where Thinwall's contract puts it.
func (c contestant) checkAnswer() error {
	type answer struct {
		Width    *float64            `json:"width"`
		Outcomes map[string]struct{} `json:"outcomes"`
	}
	reply, err := ask[struct {
		answer  `json:",inline"`
		Results []answer `json:"results"`
		Outputs []struct {
			Name string    `json:"name"`
			Data []float64 `json:"data"`
		} `json:"outputs"`
	}](c.server, c.calls[0])
	if err != nil {
		return err
	}
	values := 0
	for _, a := range append(reply.Results, reply.answer) {
		if a.Width != nil {
			values += 1 + len(a.Outcomes)
		}
	}
	for _, output := range reply.Outputs {
		if output.Name == "width" {
			values += len(output.Data)
		}
	}
	if values != c.welds*c.outcomes {
		return fmt.Errorf("%v gave %d values for %d welds of %d outcomes", c.command, values, c.welds, c.outcomes)
	}
	return nil
}
