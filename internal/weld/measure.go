package weld

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"gonum.org/v1/gonum/stat"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
	"thinwall/internal/weld/record"
)

const (
	// MaxMeasurements bounds one batch, which holds up other writes while it is stored.
	MaxMeasurements = 50_000
	// MaxReadings bounds the readings of one outcome, and the outcomes of one measurement.
	MaxReadings = 100
)

// ErrTooManyMeasurements refuses a batch that is past MaxMeasurements.
var ErrTooManyMeasurements = fault.New(fault.TooLarge, codes.TooManyRows,
	"one call may hold %d measurements; send more in parts", MaxMeasurements)

// Measurement is what was measured of one weld at one time.
type Measurement struct {
	WeldID     string
	For        store.Choice
	Values     []Readings
	MeasuredAt time.Time
	Tags       map[string]string
	Row        int // names it in an error; zero means its place in the batch
}

// Readings are those of one outcome. Their mean counts.
type Readings struct {
	Outcome string // empty for the width, which is any model's target
	Unit    string // empty means that of the prediction
	Values  []float64
}

// MeasureResult counts a batch: Stored, Corrected and Unchanged add up to its size.
type MeasureResult struct {
	Stored    int `json:"stored"`
	Corrected int `json:"corrected"`
	Unchanged int `json:"unchanged"`
	Outdated  int `json:"outdated"`  // of the unchanged: a later measurement or attempt has replaced them
	Unmatched int `json:"unmatched"` // with an outcome that has no prediction yet
}

// Measure stores a batch, whole or not at all. model, unless empty, is that of the measurements that name none.
// With an idempotency key, the same batch again gets the first result, and another batch is a fault.Conflict.
func (s *Service) Measure(
	ctx context.Context, model string, batch []Measurement, sender Sender,
) (MeasureResult, error) {
	if len(batch) > MaxMeasurements {
		return MeasureResult{}, ErrTooManyMeasurements
	}
	key, err := sender.key("measure:" + model)
	if err != nil {
		return MeasureResult{}, err
	}
	call := measureCall{living: s.registry.Living}
	now := store.Now()
	for i, m := range batch {
		m.Row = cmp.Or(m.Row, i+1)
		m.For.Model = cmp.Or(m.For.Model, model)
		call.entries = append(call.entries, entry{m.Row, m.rows(now, sender.Name)})
		call.weldIDs = append(call.weldIDs, m.WeldID)
	}
	if err := cmp.Or(
		s.checkModels(call.entries),
		s.checkPossible(call.entries),
		checkEntries(call.entries),
	); err != nil {
		return MeasureResult{}, err
	}
	if key.Text != "" {
		call.hash = hashOf(call.entries)
	}
	if err := s.store.Edit(ctx, store.Edit{WeldIDs: call.weldIDs, Key: key, Apply: call.apply}); err != nil {
		return MeasureResult{}, err
	}
	var result MeasureResult
	return result, json.Unmarshal([]byte(call.receipt.Result), &result)
}

// entry is a Measurement as the rows that it would add.
type entry struct {
	row      int
	outcomes []store.Measurement
}

func (m *Measurement) rows(now time.Time, sender string) (rows []store.Measurement) {
	for _, readings := range m.Values {
		row := store.Measurement{
			WeldID:     m.WeldID,
			Value:      stat.Mean(readings.Values, nil),
			Unit:       readings.Unit,
			MeasuredAt: store.Stored(m.MeasuredAt),
			ReceivedAt: now,
		}
		row.MeasurementDetails = store.MeasurementDetails{
			Tags:   m.Tags,
			Sender: sender,
			For:    m.For,
			ByName: readings.Outcome != "",
		}
		row.Result = weldmodel.Result(cmp.Or(readings.Outcome, weldmodel.Width))
		if len(readings.Values) > 1 {
			row.Readings = readings.Values
		}
		rows = append(rows, row)
	}
	return rows
}

// checkModels refuses a misspelt model, whose measurements would wait for ever.
func (s *Service) checkModels(entries []entry) error {
	checked := map[string]bool{"": true}
	for _, e := range entries {
		for _, m := range e.outcomes {
			if !checked[m.For.Model] {
				checked[m.For.Model] = true
				if _, err := s.registry.Model(m.For.Model); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// checkPossible refuses what no weld measures, going by all that the live models have learned.
func (s *Service) checkPossible(entries []entry) error {
	least := map[string]float64{} // by Result, and under the empty one for any target
	lower := func(result string, value float64) {
		if known, found := least[result]; !found || value < known {
			least[result] = value
		}
	}
	lower("", math.Inf(1))
	for _, model := range s.registry.Models() {
		if model.Live != nil && model.Live.Weld != nil {
			lower("", model.Live.Weld.Target.Min)
			for _, outcome := range model.Live.Weld.Results() {
				lower(outcome.Result(), outcome.Target.Min)
			}
		}
	}
	var problems []fault.Detail
	for _, e := range entries {
		for _, m := range e.outcomes {
			floor := least[""]
			if m.ByName {
				floor = least[m.Result] // zero for an outcome that no model knows
			}
			if i := slices.IndexFunc(
				record.Readings(&m),
				func(v float64) bool { return !record.Possible(v, floor) },
			); i >= 0 {
				value := record.Readings(&m)[i]
				problems = append(problems, fault.Detail{
					Code: codes.Implausible, Field: record.Field(&m), Row: e.row, Value: fmt.Sprint(value),
					Message: fmt.Sprintf("is %g, which no weld is; leave out what the gauge could not read", value),
				})
			}
		}
	}
	if problems != nil {
		return fault.OfFields(problems)
	}
	return nil
}

// checkEntries refuses bad fields, and two values for what should be one.
func checkEntries(entries []entry) error {
	type place struct {
		weldID, result string
		choice         store.Choice
		at             time.Time
	}
	type first struct {
		row int
		*store.Measurement
	}
	var problems []fault.Detail
	seen := make(map[place]first, len(entries))
	for _, e := range entries {
		for i := range e.outcomes {
			m := &e.outcomes[i]
			found := []*fault.Detail{
				checkID(
					m.WeldID,
				),
				checkName("station", m.For.Station),
				checkName("outcomes", m.Result),
				checkTags(m.Tags),
				checkTime("measured_at", m.MeasuredAt),
				checkUnit(m.Unit),
			}
			at := place{m.WeldID, m.Result, m.For, m.MeasuredAt}
			if other, repeated := seen[at]; !repeated {
				seen[at] = first{e.row, m}
			} else if !record.SameValue(other.Measurement, m) {
				found = append(found, &fault.Detail{
					Code: codes.DuplicateWeldID, Field: "weld_id", Value: m.WeldID,
					Message: fmt.Sprintf("row %d gives this weld another %s; send one for each weld, "+
						"or repeat readings as an array", other.row, m.Result),
				})
			}
			problems = appendAtRow(problems, e.row, found...)
		}
	}
	if refusal := refuseBatch(problems); refusal != nil {
		return refusal
	}
	return nil
}

func checkUnit(unit string) *fault.Detail {
	problem := checkName("unit", unit)
	if problem != nil {
		problem.Code = codes.InvalidUnit
	}
	return problem
}

func appendAtRow(problems []fault.Detail, row int, found ...*fault.Detail) []fault.Detail {
	for _, problem := range found {
		if problem != nil && len(problems) < fault.MaxDetails {
			problem.Row = row
			problems = append(problems, *problem)
		}
	}
	return problems
}

func refuseBatch(problems []fault.Detail) *fault.Error {
	if len(problems) == 0 {
		return nil
	}
	refusal := fault.New(fault.Invalid, codes.InvalidMeasurements, "No measurement was stored: %s.", problems[0])
	return refusal.With(problems...)
}

// hashOf covers the content and not its spelling, which a retry may change. Receipts keep it, so the line of a
// plain width must stay as it is.
func hashOf(entries []entry) string {
	hash := sha256.New()
	for _, e := range entries {
		for _, m := range e.outcomes {
			fmt.Fprintf(hash, "%q %x %q %d\n", m.WeldID, m.Value, m.Unit, m.MeasuredAt.UnixMicro())
			if m.ByName || m.Readings != nil || m.For != (store.Choice{}) {
				fmt.Fprintf(hash, "%q %x %+v\n", m.Result, m.Readings, m.For)
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// measureCall is one call of Measure, as the store's writer sees it.
type measureCall struct {
	entries []entry
	weldIDs []string
	hash    string
	living  record.Living

	receipt *store.Receipt
}

func (c *measureCall) apply(books store.Books, earlier *store.Receipt) (*store.Receipt, *fault.Error) {
	if earlier != nil {
		c.receipt = earlier
		if earlier.Hash != c.hash {
			return nil, keyConflict("measurements")
		}
		return nil, nil
	}
	ledgers := record.Open(books, c.living)
	var problems []fault.Detail
	for _, e := range c.entries {
		for _, m := range e.outcomes {
			problems = appendAtRow(problems, e.row, ledgers.Check(&m))
		}
	}
	measurements := func(book *store.Book) int { return len(book.Measurements) }
	if refusal := cmp.Or(refuseBatch(problems), checkRoom(books, c.weldIDs, measurements)); refusal != nil {
		return nil, refusal
	}
	var result MeasureResult
	for _, e := range c.entries {
		result.count(e.add(ledgers))
	}
	ledgers.Close()
	text, _ := json.Marshal(result) // whole numbers always encode
	c.receipt = &store.Receipt{Hash: c.hash, Result: string(text)}
	return c.receipt, nil
}

func (e entry) add(ledgers *record.Ledgers) (effect record.Effect, matched bool) {
	matched = true
	for _, m := range e.outcomes {
		ofOutcome, predicted := ledgers.Measure(m)
		effect = max(effect, ofOutcome)
		matched = matched && predicted
	}
	return effect, matched
}

func (r *MeasureResult) count(effect record.Effect, matched bool) {
	switch effect {
	case record.Stored:
		r.Stored++
	case record.Corrected:
		r.Corrected++
	case record.Outdated:
		r.Outdated++
		r.Unchanged++
	case record.Unchanged:
		r.Unchanged++
	}
	if !matched {
		r.Unmatched++
	}
}
