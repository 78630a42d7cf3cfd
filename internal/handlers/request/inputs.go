package request

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/go-json-experiment/json"

	"thinwall/api"
	"thinwall/internal/handlers/jsonscan"
	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
)

// Example is a request that a model answers.
func Example(model *weldmodel.Model) api.WeldRequest {
	return api.WeldRequest{Inputs: model.Named(model.Example())}
}

// inputReader reads objects of a model's named inputs.
type inputReader struct {
	decoder
	model     *weldmodel.Model
	given     []bool           // by input, for the object last read
	newLevels weldmodel.Values // of the object last read
	example   string

	inputNames, outcomeNames spellings
}

func newInputReader(text []byte, model *weldmodel.Model) *inputReader {
	return &inputReader{decoder: newDecoder(text), model: model, given: make([]bool, len(model.Inputs))}
}

// exampleWeld is Example as text, built once however many welds are bad.
func (r *inputReader) exampleWeld() string {
	if r.terse {
		return `{"inputs":{…}}`
	}
	if r.example == "" {
		text, _ := json.Marshal(Example(r.model)) // a model's own example is finite
		r.example = string(text)
	}
	return r.example
}

// readInputs puts the object at hand into row, in the model's order. prefix goes before names in errors.
func (r *inputReader) readInputs(prefix string, row []float64) {
	clear(r.given)
	r.newLevels = r.newLevels[:0]
	inputs := r.model.Inputs
	expected := 0
	for name := range r.Members() {
		// Most callers use the model's own names, in its order.
		index := expected
		if index == len(inputs) || inputs[index].Name != string(name) {
			var found bool
			if index, found = r.find(prefix, name); !found {
				r.Value()
				continue
			}
		}
		expected = index + 1
		if r.given[index] {
			r.problem(codes.Repeated, prefix+inputs[index].Name, r.Value().Text, "is given twice")
			continue
		}
		r.given[index] = true
		row[index] = r.readInput(prefix, index)
	}
}

func (r *inputReader) lookUp(name []byte) meaning {
	return r.inputNames.lookUp(r.model, name, findInput)
}

func (r *inputReader) find(prefix string, name []byte) (int, bool) {
	input := r.lookUp(name)
	switch {
	case r.full():
	case !input.found:
		message := "is not an input of this model" + r.suggest(name, r.model.Matcher().Nearest)
		r.problem(codes.Unknown, prefix+string(name), nil, message)
	case input.wrongUnit != nil:
		r.problem(codes.WrongUnit, prefix+string(name), nil, input.wrongUnit.Error())
	}
	return input.index, input.found
}

// readInput gives NaN for a value that is bad, or that stands for an optional input left out.
func (r *inputReader) readInput(prefix string, index int) float64 {
	input := &r.model.Inputs[index]
	if !input.IsText() {
		if number, ok := r.Float(); ok {
			return number
		}
	}
	value := r.Value()
	blank := value.Kind == jsonscan.Null || value.Kind == jsonscan.String && len(bytes.TrimSpace(value.Text)) == 0
	if blank && input.Optional {
		return math.NaN()
	}
	if input.IsText() {
		return r.readLevel(prefix, index, value)
	}
	if number, ok := r.number(prefix+input.Name, value); ok {
		return number
	}
	return math.NaN()
}

func (r *inputReader) readLevel(prefix string, index int, value jsonscan.Value) float64 {
	input := &r.model.Inputs[index]
	if value.Kind == jsonscan.Null {
		message := "is null; it must be one of " + strings.Join(input.Levels, ", ")
		r.problem(codes.Null, prefix+input.Name, value.Text, message)
		return math.NaN()
	}
	level, err := r.model.Matcher().Level(index, value.Text)
	if err == nil {
		return level
	}
	r.problem(codes.UnknownLevel, prefix+input.Name, value.Text, fmt.Sprintf("%q %v", fault.Clip(value.Text), err))
	isText := value.Kind == jsonscan.String || value.Kind == jsonscan.Number
	if added, fit := weldmodel.NewLevel(input.Variable, string(value.Text)); fit && isText {
		r.newLevels = append(r.newLevels, added)
	}
	return math.NaN()
}
