package request

import (
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/fault"
	"thinwall/internal/table"
)

// meaning is the input or the outcome that a name stands for.
type meaning struct {
	index int
	found bool
	// wrongUnit is set for a name, such as "current (kA)", that gives another unit than its variable has.
	wrongUnit error
}

func meaningOf(name []byte, index int, variable *weldmodel.Variable) meaning {
	m := meaning{index: index, found: true}
	if variable.Name != string(name) {
		_, unit := table.SplitHeader(string(name))
		m.wrongUnit = variable.CheckUnit(unit)
	}
	return m
}

// findInput is slow for any name but the model's own, as is findOutcome.
func findInput(model *weldmodel.Model, name []byte) meaning {
	index, found := model.Matcher().Find(name)
	if !found {
		return meaning{}
	}
	return meaningOf(name, index, &model.Inputs[index].Variable)
}

// findOutcome goes by the model's Results.
func findOutcome(model *weldmodel.Model, name []byte) meaning {
	named := func(outcome *weldmodel.Model) bool { return outcome.Target.Name == string(name) }
	if k := slices.IndexFunc(model.Outcomes, named); k >= 0 {
		return meaning{index: k + 1, found: true}
	}
	index, found := model.FindResult(fault.Clip(name))
	if !found {
		return meaning{}
	}
	return meaningOf(name, index, &model.Results()[index].Target.Variable)
}

// spellings spare an array's welds from working out the same names again. Nil ones remember nothing.
type spellings map[string]meaning

// maxSpellings bounds the names that are remembered.
const maxSpellings = 1000

func (s spellings) lookUp(
	model *weldmodel.Model, name []byte, find func(*weldmodel.Model, []byte) meaning,
) meaning {
	m, known := s[string(name)]
	if !known {
		m = find(model, name)
		if s != nil && len(s) < maxSpellings {
			s[string(name)] = m
		}
	}
	return m
}
