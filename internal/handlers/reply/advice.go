package reply

import (
	"net/http"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/table"
	"thinwall/internal/weld"
)

// Advice sends the contract's Advice.
func Advice(out http.ResponseWriter, advice *weld.Recommendation) error {
	w := newWriter(out, http.StatusOK, jsonType)
	w.open('{')
	encode(w.field("inputs"), advice.Answers.Inputs(0))
	w.about(advice.Answers).answer(0)
	w.assumed(advice.Assumed)
	encode(w.field("reachable"), advice.Reachable)
	encode(w.field("model"), advice.Answers.Version.Ref())
	w.end('}')
	return w.finish()
}

func (w *writer) assumed(values weldmodel.Values) {
	if len(values) > 0 {
		encode(w.field("assumed"), values)
	}
}

// Window sends the contract's Window.
func Window(out http.ResponseWriter, window *weld.ProcessWindow) error {
	answers := window.Answers
	w := newWriter(out, http.StatusOK, jsonType)
	w.open('{')
	w.field("window").open('{')
	for j, input := range answers.Version.Weld.Inputs {
		if limits, isFree := window.Ranges[j]; isFree {
			encode(w.key(input.Name), limits)
		}
	}
	w.end('}')
	w.field("level").number(answers.Options.Level)
	w.field("least_probability").number(window.Least)
	w.field("centre").open('{')
	encode(w.field("inputs"), answers.Inputs(0))
	w.about(answers).answer(0)
	w.end('}')
	w.assumed(window.Assumed)
	encode(w.field("map"), window.Map)
	if window.Saved != nil {
		encode(w.field("saved"), window.Saved)
	}
	centre := answers.At(0)
	w.field("warnings").warnings(answers.AllWarnings(&centre))
	encode(w.field("model"), answers.Version.Ref())
	w.end('}')
	return w.finish()
}

// Trials sends the contract's Trials.
func Trials(out http.ResponseWriter, trials *weld.Trials) error {
	w := newWriter(out, http.StatusOK, jsonType)
	w.open('{')
	w.field("trials").open('[')
	for i, id := range trials.IDs {
		w.open('{')
		w.field("weld_id").string(id)
		encode(w.field("inputs"), trials.Values[i])
		if trials.Answers != nil {
			w.about(trials.Answers).answer(i)
		}
		w.end('}')
	}
	w.end(']')
	w.assumed(trials.Assumed)
	w.field("warnings").warnings(trials.Warnings)
	if trials.Version != nil {
		encode(w.field("model"), trials.Version.Ref())
	}
	w.end('}')
	return w.finish()
}

// TrialSheet sends the trials with a blank column for each result. It holds no predictions, which could be
// taken for results, or sway whoever measures.
func TrialSheet(w http.ResponseWriter, trials *weld.Trials, dialect table.Dialect) error {
	w.Header().Set("Content-Disposition", `attachment; filename="trials.csv"`)
	out := newCSV(w, dialect)
	out.Text("weld_id")
	for _, variable := range slices.Concat(trials.Inputs, trials.Results) {
		out.Text(headerOf(variable))
	}
	out.EndRow()
	for i, id := range trials.IDs {
		out.Text(id)
		for _, value := range trials.Values[i] {
			if value.Level != "" {
				out.Text(value.Level)
			} else {
				out.Number(value.Number)
			}
		}
		for range trials.Results {
			out.Blank()
		}
		out.EndRow()
	}
	return out.Flush()
}

func headerOf(variable weldmodel.Variable) string {
	if _, unit := table.SplitHeader(variable.Name); unit == variable.Unit || variable.Unit == "" {
		return variable.Name
	}
	return variable.Name + " (" + variable.Unit + ")"
}
