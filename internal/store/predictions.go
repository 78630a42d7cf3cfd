package store

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"thinwall/internal/numeric/bounds"
	"thinwall/internal/platform/fault"
)

// The parts of a prediction's state column.
const (
	stateLatest = 1 << iota
	stateMeasured
	stateExcluded
	stateCount
)

// Refused stands for a refused weld's verdict in a Filter.
const Refused bounds.Verdict = "refused"

// The columns of a prediction, in groups. A quality window needs only the first two.
const (
	standingColumns = `state, measured_width, measured_at, measurement_received_at`
	figureColumns   = `weld_id, attempt, version, welded_at, station, width, unit, ` +
		`interval_lower, interval_upper, interval_level, limit_lower, limit_upper, out_of_range, correction, ` +
		`predicted_at, part`
	otherColumns = `model, outcome, verdict, inputs, warnings, details`

	placeColumns      = `id, weld_id, welded_at`
	windowColumns     = `id, ` + standingColumns + `, ` + figureColumns
	predictionColumns = windowColumns + `, ` + otherColumns
)

type predictionDetails struct {
	Result     string            `json:"result"`
	TimeGiven  bool              `json:"time_given,omitzero"`
	Tags       map[string]string `json:"tags,omitempty"`
	InputUnits []string          `json:"input_units,omitempty"`
	Refusal    *fault.Error      `json:"refusal,omitempty"`
	Sender     string            `json:"sender,omitempty"`

	Probability  *float64      `json:"probability,omitempty"`
	PartRevision int           `json:"part_revision,omitzero"`
	OwnLimits    bounds.Limits `json:"own_limits,omitzero"`
}

func (s Standing) values() []any {
	var state int64
	for part, set := range [...]bool{stateLatest: s.Latest, stateMeasured: s.IsMeasured, stateExcluded: s.Excluded} {
		if set {
			state += int64(part)
		}
	}
	measured := sql.NullFloat64{Float64: s.Measured, Valid: s.IsMeasured}
	return []any{state, measured, micros(s.MeasuredAt), micros(s.ReceivedAt)}
}

// values go with predictionColumns, less the id.
func (p *Prediction) values() ([]any, error) {
	answer := cmp.Or(p.Answer, &Answer{Verdict: Refused})
	ifAnswered := func(value float64) sql.NullFloat64 { return sql.NullFloat64{Float64: value, Valid: p.Answer != nil} }
	correction, badCorrection := toJSON(answer.Correction, answer.Correction != nil)
	inputs, badInputs := toJSON(p.Inputs, true)
	warnings, badWarnings := toJSON(p.Warnings, len(p.Warnings) > 0)
	details, badDetails := toJSON(predictionDetails{
		p.Result, p.TimeGiven, p.Tags, p.InputUnits, p.Refusal, p.Sender,
		answer.Probability, p.PartRevision, p.OwnLimits,
	}, true)
	if err := cmp.Or(badCorrection, badInputs, badWarnings, badDetails); err != nil {
		return nil, fmt.Errorf("record weld %q: %w", p.WeldID, err)
	}
	return append(p.Standing.values(),
		p.WeldID, int64(p.Number), int64(p.Version), p.Time.UnixMicro(), p.Station, answer.Width, p.Unit,
		ifAnswered(answer.Interval.Lower), ifAnswered(answer.Interval.Upper), ifAnswered(answer.Interval.Level),
		nullable(p.Limits.Lower), nullable(p.Limits.Upper), p.OutOfRange, correction,
		p.PredictedAt.UnixMicro(), p.Part, p.Model, p.Outcome, string(answer.Verdict), inputs, warnings, details,
	), nil
}

// predictionRow receives the rows of a query, one after another.
type predictionRow struct {
	read                                  Prediction
	state, attempt, version               int64
	weldedAt, predictedAt                 int64
	measuredAt, receivedAt                *int64
	width                                 float64
	verdict                               string
	measured, lower, upper, level         sql.NullFloat64
	limitLower, limitUpper                sql.NullFloat64
	correction, inputs, warnings, details sql.RawBytes
}

// collectPredictions returns a function that hands each row of one of the lists of columns to use.
func collectPredictions(columns string, use func(Prediction)) func(*sql.Rows) error {
	r := new(predictionRow)
	p := &r.read
	targets := []any{
		&p.id, &r.state, &r.measured, &r.measuredAt, &r.receivedAt,
		&p.WeldID, &r.attempt, &r.version, &r.weldedAt, &p.Station, &r.width, &p.Unit,
		&r.lower, &r.upper, &r.level, &r.limitLower, &r.limitUpper, &p.OutOfRange, &r.correction,
		&r.predictedAt, &p.Part,
	}
	switch columns {
	case placeColumns:
		targets = []any{&p.id, &p.WeldID, &r.weldedAt}
	case predictionColumns:
		targets = append(targets, &p.Model, &p.Outcome, &r.verdict, &r.inputs, &r.warnings, &r.details)
	}
	return func(rows *sql.Rows) error {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		decoded, err := r.decode()
		if err != nil {
			return fmt.Errorf("read the record of weld %q: %w", p.WeldID, err)
		}
		use(decoded)
		return nil
	}
}

func (r *predictionRow) decode() (Prediction, error) {
	p := r.read
	p.Number = int(r.attempt)
	p.Version = int(r.version)
	p.Time = timeOf(&r.weldedAt)
	p.PredictedAt = timeOf(&r.predictedAt)
	p.Limits = bounds.Limits{Lower: optional(r.limitLower), Upper: optional(r.limitUpper)}
	p.Standing = Standing{
		Latest:     r.state&stateLatest != 0,
		Excluded:   r.state&stateExcluded != 0,
		IsMeasured: r.measured.Valid,
		Measured:   r.measured.Float64,
		MeasuredAt: timeOf(r.measuredAt),
		ReceivedAt: timeOf(r.receivedAt),
	}
	if r.level.Valid {
		interval := bounds.Interval{Lower: r.lower.Float64, Upper: r.upper.Float64, Level: r.level.Float64}
		p.Answer = &Answer{Width: r.width, Interval: interval, Verdict: bounds.Verdict(r.verdict)}
		if err := fromJSON(r.correction, &p.Correction); err != nil {
			return p, err
		}
	}
	if len(r.details) == 0 { // they were not asked for
		return p, nil
	}
	return r.withOtherColumns(p)
}

func (r *predictionRow) withOtherColumns(p Prediction) (Prediction, error) {
	var details predictionDetails
	err := cmp.Or(fromJSON(r.inputs, &p.Inputs), fromJSON(r.warnings, &p.Warnings), fromJSON(r.details, &details))
	p.Result = details.Result
	p.TimeGiven = details.TimeGiven
	p.Tags = details.Tags
	p.InputUnits = details.InputUnits
	p.Refusal = details.Refusal
	p.Sender = details.Sender
	p.PartRevision = details.PartRevision
	p.OwnLimits = details.OwnLimits
	if p.Answer != nil {
		p.Probability = details.Probability
	}
	return p, err
}

func (t *txn) addPredictions(added []*Prediction) error {
	rows := make([][]any, len(added))
	for i, p := range added {
		var err error
		if rows[i], err = p.values(); err != nil {
			return err
		}
	}
	const table = `predictions (` + standingColumns + `, ` + figureColumns + `, ` + otherColumns + `)`
	if !slices.ContainsFunc(added, func(p *Prediction) bool { return len(p.Tags) > 0 }) {
		return t.insert(table, rows)
	}
	ids, err := t.insertForIDs(table, rows)
	if err != nil {
		return err
	}
	for i, p := range added {
		p.id = ids[i]
	}
	return t.insert(`prediction_tags (tag, tag_time, prediction_id)`, tagRows(added))
}

// tagRows go tag by tag, as their index does, so that each of its pages is visited once.
func tagRows(predictions []*Prediction) (rows [][]any) {
	byTag := map[string][]*Prediction{}
	for _, p := range predictions {
		for name, value := range p.Tags {
			tag := Tag(name, value)
			byTag[tag] = append(byTag[tag], p)
		}
	}
	for _, tag := range slices.Sorted(maps.Keys(byTag)) {
		for _, p := range byTag[tag] {
			rows = append(rows, []any{tag, p.Time.UnixMicro(), p.id})
		}
	}
	return rows
}

// Tag is how a Filter names a tag. The name must hold no equals sign.
func Tag(name, value string) string { return name + "=" + value }

func (t *txn) updateStandings(changed []*Prediction) error {
	rows := make([][]any, len(changed))
	for i, p := range changed {
		rows[i] = append(p.Standing.values(), p.id)
	}
	return t.execRows(`UPDATE predictions SET state = CAST(v.column1 AS SMALLINT),
		measured_width = v.column2, measured_at = v.column3, measurement_received_at = v.column4 FROM (VALUES `,
		typedRow("BIGINT", "DOUBLE PRECISION", "BIGINT", "BIGINT", "BIGINT"),
		`) AS v WHERE predictions.id = v.column5`, rows)
}

// deleteTags selects from its values, since SQLite scans the table for a bare list of them.
const (
	deleteTags = `DELETE FROM prediction_tags WHERE (tag, tag_time, prediction_id) IN (SELECT * FROM (VALUES `
	endOfTags  = `) AS v)`
)

func (t *txn) deletePredictions(removed []*Prediction) error {
	if err := t.execRows(deleteTags, typedRow("TEXT", "BIGINT", "BIGINT"), endOfTags, tagRows(removed)); err != nil {
		return err
	}
	return t.execIn(`DELETE FROM predictions WHERE id IN `, idsOf(removed))
}
