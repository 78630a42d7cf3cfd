package main

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"thinwall/internal/testkit/synthetic"
)

const (
	modelPath    = "/models/" + defaultModel
	importWelds  = "POST " + predictPath + "?lower=14&upper=19"
	measureWelds = "POST /measurements"
)

// production is a plant's log, with a weld a minute and a lot for each hundred.
type production struct {
	lab                         *lab
	welds, ids, parts, stations int
	shift                       float64 // of the widths in the log's second half, in mm
}

func (p production) time(i int) string {
	return time.Date(2024, 1, 1, 0, i, 0, 0, time.UTC).Format(time.RFC3339)
}

func (p production) predictions() ([]byte, error) {
	w := p.lab.newWelds(p.welds)
	var file bytes.Buffer
	fmt.Fprintf(&file, "weld_id,time,part,station,lot,%s\n", strings.Join(w.header()[:len(w.Inputs)], ","))
	for i := range p.welds {
		inputs := joined(len(w.Inputs), func(j int) string { return text(w.row(i)[j]) })
		fmt.Fprintf(&file, "%s,%s,P%08d,R%d,L%d,%s\n",
			weldID("W", i%p.ids), p.time(i), 1+i%p.parts, i%p.stations, i/100, inputs)
	}
	return file.Bytes(), nil
}

func (p production) measurements() ([]byte, error) {
	file := []byte("weld_id,measured_at,width (mm)\n")
	for i, width := range p.lab.newWelds(p.welds).Y {
		if i >= p.welds/2 {
			width += p.shift
		}
		file = fmt.Appendf(file, "%s,%s,%.2f\n", weldID("W", i%p.ids), p.time(i), width)
	}
	return file, nil
}

func (l *lab) recordSeries() []series {
	return []series{
		{"welds", []int{500, 5000, 50_000}, l.historySteps},
		{"welds", []int{1000, 10_000}, l.batchSteps},
		{"attempts", []int{250, 2500}, l.reworkSteps},
		{"measurements", []int{250, 2500}, l.correctionSteps},
		{"parts", []int{100, 1000}, l.partSteps},
		{"stations", []int{6, 60}, l.alarmSteps},
	}
}

func (l *lab) historySteps(welds int) []step {
	log := production{lab: l, welds: welds, ids: welds, parts: 5, stations: 4}
	get := func(name, title, path string) step {
		return step{name: name, title: title, send: l.each("GET " + path)}
	}
	const deletion = "DELETE /welds?before=2025-01-01"
	return []step{
		{name: "import", title: "Record a CSV of labelled welds", needed: true,
			input: log.predictions, send: once(importWelds)},
		{name: "import-again", title: "Send it again", input: log.predictions, send: l.each(importWelds)},
		{
			name:   "measure",
			title:  "Measure them by CSV",
			needed: true,
			input:  log.measurements,
			send:   once(measureWelds),
		},
		{name: "measure-again", title: "Send that again", input: log.measurements, send: l.each(measureWelds)},
		get("weld", "Read one weld", "/welds/"+weldID("W", 417)),
		get("list", "List 500", "/welds?limit=500"),
		get("list-tag", "List the oldest lot", "/welds?tag=lot:L0"),
		get("list-none", "List by a verdict that none has", "/welds?verdict=outside"),
		get("quality", "Quality report on up to 5,000", modelPath+"/quality?window=5000"),
		get("quality-station", "Quality report on one station", modelPath+"/quality?station=R1"),
		get("quality-tag", "Quality report on the oldest lot", modelPath+"/quality?tag=lot:L0"),
		get("metrics", "`/metrics`", "/metrics"),
		get("compare", "Compare two versions", modelPath+"/compare?candidate=2"),
		get("trail", "Export the audit trail", "/audit-trail"),
		{name: "exclude", title: "Exclude one weld", input: given(`{"reason":"` + idMark + `"}`),
			send: l.each("PUT /welds/" + weldID("W", 417) + "/exclusion")},
		{name: "backup", title: "Back up", command: "backup NEW --data-dir DATA"},
		{name: "retrain", title: "Retrain, and judge the result", upTo: 5000,
			input: given(""), send: asJob(modelPath + "/retrain?promote=if-better")},
		{name: "delete-dry", title: "Count what a deletion would take", send: l.each(deletion + "&dry_run=true")},
		{name: "delete", title: "Delete them all", send: once(deletion)},
	}
}

func (l *lab) batchSteps(welds int) []step {
	return []step{
		{name: "import-json", title: "Record an array of welds", needed: true, send: all(3, importWelds),
			input: made(func() []byte { return l.newWelds(welds).array(idMark) })},
		{name: "measure-json", title: "Measure them by array", send: all(3, measureWelds),
			input: made(func() []byte { return l.newWelds(welds).measurements(idMark) })},
	}
}

func (l *lab) reworkSteps(attempts int) []step {
	log := production{lab: l, welds: attempts, ids: 1, parts: 1, stations: 1}
	return []step{
		{name: "attempts", title: "Record attempts of one weld", needed: true,
			input: log.predictions, send: once(importWelds)},
		{name: "attempts-measure", title: "Measure each attempt", needed: true,
			input: log.measurements, send: once(measureWelds)},
		{name: "attempts-read", title: "Read that weld", send: l.each("GET /welds/" + weldID("W", 0))},
		{name: "attempts-trail", title: "Export its audit trail", send: l.each("GET /audit-trail")},
	}
}

// correctionSteps are those of a gauge that sends every measurement under one id.
func (l *lab) correctionSteps(count int) []step {
	log := production{lab: l, welds: count, ids: 1}
	weld := production{lab: l, welds: 1, ids: 1, parts: 1, stations: 1}
	return []step{
		{needed: true, input: weld.predictions, send: once(importWelds)},
		{name: "corrections", title: "Measure one attempt again and again", input: log.measurements,
			send: once(measureWelds)},
	}
}

func (l *lab) partSteps(parts int) []step {
	log := production{lab: l, welds: 5 * parts, ids: 5 * parts, parts: parts, stations: 1}
	return []step{
		{name: "parts-save", title: "Save parts, one by one", needed: true,
			input: given(`{"limits":{"lower":14,"upper":19},"bounds":{"welding_current":{"lower":242,"upper":258}}}`),
			send:  all(parts, "PUT /parts/P"+idMark)},
		{name: "parts-list", title: "List them", send: l.each("GET /parts")},
		{name: "parts-import", title: "Record five welds of each", needed: true,
			input: log.predictions, send: once("POST " + predictPath)},
		{
			name:   "parts-measure",
			title:  "Measure those",
			needed: true,
			input:  log.measurements,
			send:   once(measureWelds),
		},
		{name: "parts-quality", title: "Capability of each", send: l.each("GET " + modelPath + "/quality?window=5000")},
	}
}

func (l *lab) alarmSteps(stations int) []step {
	welds := 200 * stations
	log := production{lab: l, welds: welds, ids: welds, parts: 1, stations: stations, shift: 6 * synthetic.Noise}
	return []step{
		{name: "stations", title: "Record 200 welds of each station", needed: true,
			input: log.predictions, send: once(importWelds)},
		{name: "alarms", title: "Measure a shift, until it is corrected and alarms stand", needed: true,
			input: log.measurements, send: l.untilAlarmed},
		{name: "alarms-list", title: "List the alarms", send: l.each("GET /alarms?limit=1000")},
		{name: "alarms-quality", title: "Quality report with them", send: l.each("GET " + modelPath + "/quality")},
	}
}

// untilAlarmed includes the work that the server does by itself after measurements.
func (l *lab) untilAlarmed(s *server, measurements []byte) (time.Duration, error) {
	const patience = 30 * time.Second
	total, err := measure(s.pid(), func() error {
		if _, err := once(measureWelds)(s, measurements); err != nil {
			return err
		}
		for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(200 * time.Millisecond) {
			alarms, badAlarms := s.send(call{path: "/alarms"})
			answer, badAnswer := s.send(call{path: predictPath, body: l.oneWeld().body})
			noticed := bytes.Contains(alarms, []byte("residual_shift")) &&
				bytes.Contains(answer, []byte(`"correction"`))
			if err := errors.Join(badAlarms, badAnswer); err != nil || noticed {
				return err
			}
		}
		return errors.New("the shift went unnoticed")
	})
	return total.cpu, err
}

func (l *lab) planningSeries() []series {
	return []series{
		{"rows", []int{1000, 10_000, 100_000}, l.tableSteps},
		{"inputs", []int{3, 30}, l.adviceSteps},
		{"trials", []int{10, 100}, l.trialSteps},
	}
}

func (l *lab) inspectTable(name, title string, file input) step {
	return step{
		name:    name,
		title:   title,
		input:   file,
		send:    l.each("POST /inspect/table"),
		command: "inspect table FILE",
	}
}

func (l *lab) tableSteps(rows int) []step {
	return []step{
		l.inspectTable("table", "Inspect a CSV", made(func() []byte { return l.newWelds(rows).csv() })),
		l.inspectTable(
			"table-xlsx",
			"Inspect a workbook",
			func() ([]byte, error) { return l.newWelds(rows).workbook() },
		),
	}
}

// adviceSteps ask about a process whose width follows all its inputs, the first ones most.
func (l *lab) adviceSteps(inputs int) []step {
	table := made(sync.OnceValue(func() []byte {
		return welds{synthetic.Invent(300, inputs, l.seed, func(x []float64, random *rand.Rand) float64 {
			width := 16 + 0.02*(x[0]-5)*(x[1]-5) + synthetic.Noise*random.NormFloat64()
			for j := range x {
				x[j] = float64(int(100*x[j])) / 100
				width += 0.2 * (x[j] - 5) / float64(1+j)
			}
			return width
		})}.csv()
	}))
	const limits = `{"limits":{"lower":15.5,"upper":17}}`
	ask := func(name, title, path, question string) step {
		return step{name: name, title: title, input: given(question), send: l.each("POST " + path + "?model=wide")}
	}
	return []step{
		l.inspectTable("table-wide", "Inspect a CSV of 300 rows", table),
		{
			name:   "train-wide",
			title:  "Train on it",
			needed: true,
			input:  table,
			send:   asJob("/jobs/weld-width?model=wide"),
		},
		ask("advice", "Settings for a width", "/recommend/weld-settings", `{"width":17}`),
		ask("advice-limits", "Settings for limits", "/recommend/weld-settings", limits),
		ask("window", "A process window and its map", "/recommend/weld-window", limits),
		ask("trials-wide", "A batch of trials near the limits", "/recommend/weld-trials", limits),
	}
}

func (l *lab) trialSteps(trials int) []step {
	bounds := joined(6, func(j int) string { return fmt.Sprintf(`"x%d":{"lower":1,"upper":9}`, j) })
	return []step{
		{name: "plan", title: "A first plan for six settings", send: l.each("POST /recommend/weld-trials?model=none"),
			input: given(fmt.Sprintf(`{"count":%d,"bounds":{%s}}`, trials, bounds))},
		{name: "trials", title: "Trials near the limits", send: l.each("POST /recommend/weld-trials"),
			input: given(fmt.Sprintf(`{"count":%d,"limits":{"lower":15.5,"upper":17}}`, trials))},
		{name: "sheet", title: "Learn a filled sheet", send: asJob(modelPath + "/trials"),
			input: made(func() []byte { return l.newWelds(trials).csv() })},
	}
}
