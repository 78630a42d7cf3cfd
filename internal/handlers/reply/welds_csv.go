package reply

import (
	"net/http"
	"strings"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/store"
	"thinwall/internal/table"
	"thinwall/internal/weld"
)

// result is one row of answers.
type result struct {
	call *weld.Answers
	weld.Answer
}

// answered leaves a column blank for a weld that was refused.
func answered(value func(r *result) cell) func(*result) cell {
	return func(r *result) cell {
		if r.Refusal != nil {
			return cell{}
		}
		return value(r)
	}
}

// The width is not called width, so that the file cannot be posted as measurements by mistake.
var resultColumns = []column[result]{
	{"predicted_width", answered(func(r *result) cell { return numberCell(r.Width) })},
	{"unit", answered(func(r *result) cell { return textCell(r.call.Version.Weld.Target.Unit) })},
	{"interval_lower", answered(func(r *result) cell { return numberCell(r.Interval.Lower) })},
	{"interval_upper", answered(func(r *result) cell { return numberCell(r.Interval.Upper) })},
	{"interval_level", answered(func(r *result) cell { return numberCell(r.Interval.Level) })},
	{"verdict", answered(func(r *result) cell { return textCell(r.Verdict) })},
	{"warnings", answered(warningsCell)},
	{"error", errorCell},
	{"model", func(r *result) cell { return textCell(r.call.Version.Name) }},
	{"version", func(r *result) cell { return numberCell(float64(r.call.Version.Number)) }},
	{"provenance", func(r *result) cell { return textCell(r.call.Version.Origin.Provenance) }},
	{"correction", answered(func(r *result) cell { return correctionCell(&r.Estimate.Answer) })},
	{"probability", answered(func(r *result) cell { return optionalCell(r.Probability) })},
}

// outcomeColumns are those of the model's k-th other outcome.
func outcomeColumns(k int, outcome weldmodel.Input) []column[result] {
	of := func(name string, value func(*store.Answer) cell) column[result] {
		return column[result]{name, answered(func(r *result) cell { return value(&r.Outcomes[k].Answer) })}
	}
	return []column[result]{
		of("predicted_"+outcome.Name, func(a *store.Answer) cell { return numberCell(a.Width) }),
		of(outcome.Name+"_unit", func(*store.Answer) cell { return textCell(outcome.Unit) }),
		of(outcome.Name+"_interval_lower", func(a *store.Answer) cell { return numberCell(a.Interval.Lower) }),
		of(outcome.Name+"_interval_upper", func(a *store.Answer) cell { return numberCell(a.Interval.Upper) }),
		of(outcome.Name+"_verdict", func(a *store.Answer) cell { return textCell(a.Verdict) }),
		of(outcome.Name+"_correction", correctionCell),
	}
}

func warningsCell(r *result) cell {
	var messages []string
	for _, warning := range r.call.AllWarnings(&r.Answer) {
		messages = append(messages, warning.Message)
	}
	return textCell(strings.Join(messages, " "))
}

func errorCell(r *result) cell {
	if r.Refusal == nil {
		return cell{}
	}
	return textCell(strings.ReplaceAll(r.Refusal.Error(), "\n ", ";"))
}

// WeldsCSV sends the table that the welds came from, in its own dialect, with the result columns added.
// For welds that came as JSON, source is nil and a weld_id column takes its place.
func WeldsCSV(w http.ResponseWriter, answers *weld.Answers, source *table.Table) error {
	var columns []column[result]
	if source == nil {
		source = new(table.Table)
		columns = append(columns, column[result]{"weld_id", func(r *result) cell { return textCell(r.Label.ID) }})
	}
	columns = append(columns, resultColumns...)
	for k, outcome := range answers.Version.Weld.Outcomes {
		columns = append(columns, outcomeColumns(k, outcome.Target)...)
	}

	out := newCSV(w, source.Dialect)
	for _, given := range source.Columns {
		out.Text(given.Header)
	}
	for _, added := range columns {
		name := added.name
		for source.Find(name) != nil {
			name = "result_" + name
		}
		out.Text(name)
	}
	out.EndRow()

	row := result{call: answers}
	for i := range answers.Len() {
		for _, given := range source.Columns {
			out.Cell(given, i)
		}
		answers.Load(&row.Answer, i)
		writeCells(out, columns, &row)
		out.EndRow()
	}
	return out.Flush()
}
