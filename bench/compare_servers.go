package main

import (
	"fmt"
	"os"
)

// servingCase is a kind of request that is timed on each served table, as suite/name-table.
type servingCase struct {
	name, title string
	requests    func(t *realTable, outcomes int, seed uint64) workload
}

// onTables runs a case on each served table that is wanted.
func (l *lab) onTables(c servingCase, run func(name string, t *realTable) error) error {
	for _, s := range l.sources() {
		name := c.name + "-" + s.name
		if !s.served || !l.wants(name) {
			continue
		}
		t, err := l.readTable(s)
		if err == nil && t != nil {
			err = run(name, t)
		}
		l.stopServers()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// The contestants, in the order of the table's columns.
const (
	thinwall = iota
	unchecked
	validating
)

// peerCase is a request that Thinwall and both peers get byte for byte.
type peerCase struct {
	servingCase
	outcomes int
	// Thinwall is to be lead times faster than the rival.
	rival int
	lead  float64
}

var peerCases = []peerCase{
	{servingCase{"named", "1,000 named welds", namedBatches}, 1, unchecked, 2},
	{servingCase{"tensor", "1,000 welds through `/v2`", tensorBatches}, 1, unchecked, 2},
	{servingCase{"one", "One weld with limits and two outcomes", singles}, 2, validating, 3},
}

var peerNames = []string{unchecked: "FastAPI, no validation", validating: "FastAPI, validating"}

func compareServers(l *lab) error {
	l.report.table("Server CPU time for a request: the default model with intervals, and CatBoost without",
		"Case", "Request", "Table", "Thinwall", peerNames[unchecked], peerNames[validating], "CatBoost's bare call")
	for _, c := range peerCases {
		err := l.onTables(c.servingCase, func(name string, t *realTable) error { return l.racePeers(name, c, t) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) racePeers(name string, c peerCase, t *realTable) error {
	requests := c.requests(t, c.outcomes, l.seed)
	model, err := l.train(t, c.outcomes)
	if err != nil {
		return err
	}
	ours, err := l.serveTrained(model, requests)
	if err != nil {
		return err
	}
	contestants := []contestant{thinwall: ours}
	for _, app := range []string{"unchecked", "validating"} {
		peer, err := l.serveFastAPI(app, model, requests)
		if err != nil {
			return err
		}
		contestants = append(contestants, peer)
	}
	spent, err := contest(l.rounds, contestants...)
	if err != nil {
		return err
	}
	bare := ""
	if c.name == "named" {
		call, err := l.bareCall(model, requests)
		if err != nil {
			return err
		}
		bare = call.beside(times{median(spent[thinwall])})
	}
	l.report.row(name, c.title, t.title(c.outcomes), spent[thinwall].String(),
		spent[unchecked].beside(spent[thinwall]), spent[validating].beside(spent[thinwall]), bare)
	figure := fmt.Sprintf("%s, times faster than %s: %s", c.title, peerNames[c.rival], t.name)
	l.report.atLeast(figure, ratio(spent[c.rival], spent[thinwall]), c.lead)
	return nil
}

func (l *lab) bareCall(model training, named workload) (times, error) {
	file := l.path("welds.json")
	if err := os.WriteFile(file, named.calls[0].body, 0o644); err != nil {
		return nil, err
	}
	return l.regressor("call", model.table, file)
}

var outcomeCases = []servingCase{
	{"one", "One weld with limits", singles},
	{"named", "1,000 named welds", namedBatches},
	{"limits", "1,000 named welds with limits", limitedBatches},
}

func compareOutcomes(l *lab) error {
	l.report.table("Server CPU time for a request, by the default model's outcomes",
		"Case", "Request", "Table", "One outcome", "Three outcomes")
	for _, c := range outcomeCases {
		err := l.onTables(c, func(name string, t *realTable) error { return l.raceOutcomes(name, c, t) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *lab) raceOutcomes(name string, c servingCase, t *realTable) error {
	var contestants []contestant
	for _, outcomes := range []int{1, mostOutcomes} {
		model, err := l.train(t, outcomes)
		if err != nil {
			return err
		}
		ours, err := l.serveTrained(model, c.requests(t, outcomes, l.seed))
		if err != nil {
			return err
		}
		contestants = append(contestants, ours)
	}
	spent, err := contest(l.rounds, contestants...)
	if err != nil {
		return err
	}
	one, three := spent[0], spent[1]
	l.report.row(name, c.title, t.title(mostOutcomes), one.String(), three.beside(one))
	l.report.atMost(c.title+", three outcomes over one: "+t.name, ratio(three, one), 2)
	return nil
}

// compareMethods sets the published network beside the default model, on a synthetic table of its twelve inputs.
func compareMethods(l *lab) error {
	if !l.wants("network") {
		return nil
	}
	s, err := l.serveModels()
	if err != nil {
		return err
	}
	body := l.newWelds(batchWelds).array("")
	var contestants []contestant
	for _, model := range []string{defaultModel, publishedModel} {
		calls := []call{{path: predictPath + "?model=" + model, body: body}}
		contestants = append(contestants, contestant{s, workload{calls: calls, welds: batchWelds, outcomes: 1}})
	}
	spent, err := contest(l.rounds, contestants...)
	if err != nil {
		return err
	}
	l.report.table("Server CPU time for 1,000 named welds, by method",
		"Case", "Table", "Default model", "Published 12-100-1 network")
	l.report.row("network", "synthetic, 500 × 12", spent[0].String(), spent[1].beside(spent[0]))
	return nil
}
