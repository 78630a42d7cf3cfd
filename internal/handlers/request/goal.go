package request

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"thinwall/internal/handlers/jsonscan"
	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/weld"
	"thinwall/internal/weld/advice"
)

// questionFields are those that advice, a window and trials share.
var questionFields = []string{"part", "limits", "outcome_limits", "bounds", "fixed", "current"}

// Goal decodes a request for advice.
func (b *Body) Goal(model *weldmodel.Model) (question weld.Question, err error) {
	r, err := b.question(model, `{"width":17,"fixed":{…},"current":{…}}`)
	if err != nil {
		return question, err
	}
	for field := range r.each("width") {
		r.Width = r.optionalNumber(field)
	}
	if r.Label.Part == "" && r.Label.Limits.IsZero() && r.Label.OutcomeLimits == nil && !r.failed("limits") {
		r.require("width", r.Width != nil)
	}
	return r.Question, r.finish()
}

// Window decodes a request for a window. It takes one for advice as it is, whose width means nothing here.
func (b *Body) Window(model *weldmodel.Model) (question weld.WindowQuestion, err error) {
	r, err := b.question(model, `{"limits":{"lower":15,"upper":17},"fixed":{…}}`)
	if err != nil {
		return question, err
	}
	for field := range r.each("map", "width") {
		if field == "map" {
			question.Mapped = r.readMapped()
		} else {
			r.optionalNumber(field)
		}
	}
	question.Question = r.Question
	return question, r.finish()
}

// questionReader reads the fields that the requests share.
type questionReader struct {
	*inputReader
	weld.Question
	example string
	// fixedLevels are the fixed values of text inputs that the model does not know. They count as problems too.
	fixedLevels weldmodel.Values
}

func (b *Body) question(model *weldmodel.Model, example string) (*questionReader, error) {
	text, err := b.json(example, nil)
	return &questionReader{inputReader: newInputReader(text, model), example: example}, err
}

// each reads the body, and yields a request's own fields; the loop reads their values.
func (r *questionReader) each(own ...string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !r.object("body", r.example) {
			return
		}
		for field := range r.knownFields(slices.Concat(own, questionFields)...) {
			switch field {
			case "part":
				r.Label.Part = r.text(field)
			case "limits":
				r.Label.Limits = r.readLimits(field)
			case "outcome_limits":
				r.Label.OutcomeLimits = r.readOutcomeLimits()
			case "bounds":
				r.Bounds = r.readBounds()
			case "fixed":
				r.newLevels = nil
				r.Fixed = r.readSomeInputs(field)
				r.fixedLevels = slices.Clone(r.newLevels)
			case "current":
				r.Current = r.readSomeInputs(field)
			default:
				if !yield(field) {
					return
				}
			}
		}
	}
}

// failed tells whether a field, or one in it, has a problem.
func (d *decoder) failed(field string) bool {
	return slices.ContainsFunc(d.problems, func(p fault.Detail) bool { return strings.HasPrefix(p.Field, field) })
}

func (r *inputReader) readSomeInputs(field string) map[int]float64 {
	if !r.optionalObject(field, "must be an object of inputs by name") {
		return nil
	}
	row := make([]float64, len(r.given))
	r.readInputs(field+".", row)
	values := map[int]float64{}
	for i, given := range r.given {
		if given && !math.IsNaN(row[i]) {
			values[i] = row[i]
		}
	}
	return values
}

const boundsExample = `must be an object such as {"current":{"lower":200,"upper":260}}`

func (r *inputReader) readBounds() map[int]advice.Bound {
	if !r.optionalObject("bounds", boundsExample) {
		return nil
	}
	all := map[int]advice.Bound{}
	for name := range r.Members() {
		j, found := r.find("bounds.", name)
		if !found {
			r.Value()
			continue
		}
		input := r.model.Inputs[j]
		field := "bounds." + input.Name
		if _, repeated := all[j]; repeated {
			r.problem(codes.Repeated, field, r.Value().Text, "is given twice")
			continue
		}
		all[j] = r.readBound(field, func(field string) float64 {
			if input.IsText() {
				return r.readLevel(field, j, r.Value())
			}
			return r.quantity(field, r.Value())
		})
		if input.IsText() && (!all[j].IsZero() || all[j].Step != 0) {
			r.problem(codes.WrongType, field, nil, "is of a text input, which takes only values")
		}
	}
	return all
}

// quantity is number for a value that a model could learn.
func (d *decoder) quantity(field string, value jsonscan.Value) float64 {
	parsed, _ := d.number(field, value)
	if math.Abs(parsed) > weldmodel.MaxMagnitude {
		d.problem(codes.OutOfBounds, field, value.Text, fmt.Sprintf("must be within ±%g", weldmodel.MaxMagnitude))
	}
	return parsed
}

// readBound reads each of a bound's values with readValue.
func (d *decoder) readBound(field string, readValue func(field string) float64) (bound advice.Bound) {
	if !d.optionalObject(field, `must be an object such as {"lower":200,"upper":260} or {"values":[1,2,3]}`) {
		return bound
	}
	end := func(side string) *float64 {
		if value := d.Value(); value.Kind != jsonscan.Null {
			return new(d.quantity(field+"."+side, value))
		}
		return nil
	}
	before := len(d.problems)
	for member := range d.knownFields("lower", "upper", "step", "values") {
		switch member {
		case "lower":
			bound.Lower = end(member)
		case "upper":
			bound.Upper = end(member)
		case "step":
			if step := end(member); step != nil && *step <= 0 && len(d.problems) == before {
				d.problem(codes.OutOfBounds, field+".step", nil, "must be above 0")
			} else if step != nil {
				bound.Step = *step
			}
		case "values":
			bound.Values = d.readValues(field+".values", readValue)
		}
	}
	if bound.Validate() != nil && len(d.problems) == before {
		d.problem(codes.InvalidLimits, field, nil, "has lower above upper")
	}
	if bound.Step != 0 && bound.Values != nil {
		d.problem(codes.Repeated, field, nil, "has both step and values; give one")
	}
	return bound
}

func (d *decoder) readValues(field string, readValue func(field string) float64) (values []float64) {
	if !d.AtArray() {
		d.problem(codes.WrongType, field, d.Value().Text, "must be an array such as [1,2,3]")
		return nil
	}
	count := 0
	for range d.Elements() {
		if count++; count > advice.MaxValues {
			d.Value()
		} else {
			values = append(values, readValue(field))
		}
	}
	if count == 0 || count > advice.MaxValues {
		d.problem(codes.OutOfBounds, field, nil, fmt.Sprintf("must list from 1 to %d values", advice.MaxValues))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (r *inputReader) readMapped() (inputs []int) {
	const message = `must name two different settings, as in ["current","speed"]`
	if !r.AtArray() {
		r.problem(codes.WrongType, "map", r.Value().Text, message)
		return nil
	}
	for range r.Elements() {
		if j, found := r.find("map.", r.Value().Text); found {
			inputs = append(inputs, j)
		}
	}
	if !r.failed("map") && (len(inputs) != 2 || inputs[0] == inputs[1]) {
		r.problem(codes.OutOfBounds, "map", nil, message)
	}
	return inputs
}
