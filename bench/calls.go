package main

import (
	"bytes"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

const callRoundTime = 200 * time.Millisecond

// feature is one kind of call. It is timed on a server of its own, so that the peak memory is its own too.
type feature struct {
	name, title string
	clients     int
	prepare     preparation
}

// preparation makes a case's requests, and may put records into the server first.
type preparation func(s *server) (requests func(i int) []byte, err error)

func timeCalls(l *lab) error {
	l.report.table("Calls", "Case", "Request", "Clients", "Server CPU", "Wait", "Peak resident")
	for _, f := range slices.Concat(l.predictions(), l.records()) {
		if !l.wants(f.name) {
			continue
		}
		if err := l.timeFeature(f); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
	}
	return nil
}

func (l *lab) timeFeature(f feature) error {
	defer l.stopServers()
	s, err := l.serveModels()
	if err != nil {
		return err
	}
	requests, err := f.prepare(s)
	if err != nil {
		return err
	}
	var cpu, wall times
	for range l.rounds {
		each, err := s.load(f.clients, callRoundTime, requests)
		if err != nil {
			return err
		}
		cpu = append(cpu, each.cpu)
		wall = append(wall, each.wall)
	}
	peak, err := s.megabytes("VmHWM")
	if err == nil {
		l.report.row(f.name, f.title, fmt.Sprint(f.clients), cpu.String(), wall.String(), digits(peak)+" MB")
	}
	return err
}

// repeat sends the same calls over and over. They are only made if the case is run.
func repeat(calls func() []call) preparation {
	return func(*server) (func(int) []byte, error) { return inTurn(calls()...), nil }
}

func (l *lab) predictions() []feature {
	const csvReply = "Accept: text/csv\r\n"
	post := func(path, header string, rows int, body func(welds) []byte) preparation {
		return repeat(func() []call { return []call{{path: path, header: header, body: body(l.newWelds(rows))}} })
	}
	named := func(w welds) []byte { return w.array("") }
	widths := func(w welds) []byte { return w.tensor("width") }
	tensor := func(w welds) []byte { return w.tensor() }
	workbook := func(rows int) preparation {
		return func(*server) (func(int) []byte, error) {
			file, err := l.newWelds(rows).workbook()
			return inTurn(call{path: predictPath, header: csvReply, body: file}), err
		}
	}
	advise := func(subject string) preparation {
		question := []byte(`{"limits":{"lower":15.5,"upper":17}}`)
		return repeat(func() []call { return []call{{path: "/recommend/weld-" + subject, body: question}} })
	}
	return []feature{
		{"alone", "One weld, on a server that sleeps between requests", 1,
			repeat(func() []call { return l.newWelds(1000).singly(predictPath) })},
		{"named-1k", "1,000 named welds", 1, post(predictPath, "", 1000, named)},
		{"tensor-1", "One weld through `/v2`, with its interval", clientsOfOne, post(inferPath, "", 1, tensor)},
		{"tensor-1k", "1,000 welds through `/v2`, with intervals", 1, post(inferPath, "", 1000, tensor)},
		{"binary-1k", "1,000 welds through `/v2` as binary, widths only", 1,
			repeat(func() []call { return []call{l.newWelds(1000).binaryTensor(inferPath)} })},
		{"tensor-100k", "100,000 welds through `/v2`, widths only", 1, post(inferPath, "", 100_000, widths)},
		{"named-100k", "100,000 named welds", 1, post(predictPath, "", 100_000, named)},
		{"csv-1k", "CSV of 1,000 welds, answered as CSV", 1, post(predictPath, csvReply, 1000, welds.csv)},
		{"csv-100k", "CSV of 100,000 welds, answered as CSV", 1, post(predictPath, csvReply, 100_000, welds.csv)},
		{"xlsx-1k", "Workbook of 1,000 welds, answered as CSV", 1, workbook(1000)},
		{"xlsx-100k", "Workbook of 100,000 welds, answered as CSV", 1, workbook(100_000)},
		{"advice", "Settings for limits", 1, advise("settings")},
		{"window", "A process window and its map", 1, advise("window")},
	}
}

// idMark stands in a request for a number that no other has.
const idMark = "########"

func numbered(request []byte) func(int) []byte {
	parts := bytes.Split(request, []byte(idMark))
	var sent atomic.Int64
	return func(int) []byte { return bytes.Join(parts, fmt.Appendf(nil, "%0*d", len(idMark), sent.Add(1))) }
}

func (l *lab) records() []feature {
	one := l.newWelds(1)
	withNewIDs := func(path string, body []byte) preparation {
		return func(*server) (func(int) []byte, error) { return numbered(call{path: path, body: body}.wire()), nil }
	}
	recorded := withNewIDs(predictPath, one.object(0, idMark))
	return []feature{
		{"record-alone", "One weld with an id, stored before the reply", 1, recorded},
		{"record-1", "The same from many clients", clientsOfOne, recorded},
		{"measure-1", "One measurement", 1, withNewIDs("/measurements", one.measurements(idMark))},
	}
}
