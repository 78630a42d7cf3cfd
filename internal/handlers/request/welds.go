package request

import (
	"math"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/table"
	"thinwall/internal/weld"
)

// WeldList is the welds of a JSON request or a form post.
type WeldList struct {
	// Single tells one weld from an array of one.
	Single bool

	model   *weldmodel.Model
	text    []byte
	entries []entry
	inputs  []float64 // of the good welds

	flaws  []*weld.Flaw
	shared map[fault.Detail]int32 // the flaws that many welds have, by their only problem
}

// maxFlaws bounds the flaws that a list keeps. Past fault.ExplainedWelds, welds without a label share them,
// and the rest are read again when they are asked for.
const maxFlaws = 1000

type entry struct {
	label *weld.Label
	kind  entryKind
	index int32
}

// entryKind says what an entry's index points into.
type entryKind uint8

const (
	inInputs entryKind = iota
	inFlaws
	inText
)

// sampleWelds is how many welds show how much room an array will need.
const sampleWelds = 100

// Welds decodes one weld or an array of them. A bad weld is no error here; it has Problems.
func (b *Body) Welds(model *weldmodel.Model) (*WeldList, error) {
	text, err := b.json(`{"inputs":{…}}, an array of those, or a table`, func(name string) string {
		return placeWeldField(model, name)
	})
	if err != nil {
		return nil, err
	}
	r := newInputReader(text, model)
	list := &WeldList{Single: !r.AtArray(), model: model, text: text, inputs: b.numbers[:0]}
	if list.Single {
		list.add(r)
		return list, r.End()
	}
	r.inputNames, r.outcomeNames = spellings{}, spellings{}
	for i := range r.Elements() {
		if i == table.MaxRows {
			return nil, tooManyRows()
		}
		list.add(r)
		if i == sampleWelds {
			list.reserve(1.05 * float64(len(text)) / float64(r.Position()))
		}
	}
	b.numbers = list.inputs
	return list, r.End()
}

// reserve makes room for factor times the welds so far, which spares the copies of growing by steps.
func (l *WeldList) reserve(factor float64) {
	more := min(factor, table.MaxRows/sampleWelds) - 1
	l.inputs = slices.Grow(l.inputs, int(more*float64(len(l.inputs))))
	l.entries = slices.Grow(l.entries, int(more*float64(len(l.entries))))
}

func tooManyRows() error {
	return fault.New(fault.TooLarge, codes.TooManyRows, "an array may hold %d welds; send more in parts", table.MaxRows)
}

// placeWeldField says which object of a weld a form's field belongs in. An input may have any name.
func placeWeldField(model *weldmodel.Model, name string) string {
	_, isInput := model.Matcher().Find([]byte(name))
	switch {
	case isInput:
	case indexOfField([]string{"weld_id", "time", "part", "station"}, []byte(name)) >= 0:
		return ""
	case indexOfField(limitFields, []byte(name)) >= 0:
		return "limits"
	}
	return "inputs"
}

func (l *WeldList) add(r *inputReader) {
	width := len(l.model.Inputs)
	start := len(l.inputs)
	offset := r.Position()
	l.inputs = append(l.inputs, make([]float64, width)...)
	r.problems = r.problems[:0]
	label := r.readWeld(l.inputs[start:])
	if len(r.problems) == 0 {
		l.entries = append(l.entries, entry{label, inInputs, int32(start / width)})
		return
	}
	l.inputs = l.inputs[:start]
	l.entries = append(l.entries, l.badEntry(r, label, offset))
}

func (l *WeldList) badEntry(r *inputReader, label *weld.Label, offset int) entry {
	next := int32(len(l.flaws))
	if !r.terse {
		flaw := &weld.Flaw{Problems: slices.Clone(r.problems)}
		if label != nil { // only a weld that may be recorded needs the rest of its inputs
			flaw.Given = l.reread(offset).Flaw.Given
		}
		l.flaws = append(l.flaws, flaw)
		r.terse = len(l.flaws) == fault.ExplainedWelds
		if l.shared == nil {
			l.shared = map[fault.Detail]int32{}
		}
		return entry{label, inFlaws, next}
	}
	index, known := l.shared[r.problems[0]]
	if label != nil || !known && next == maxFlaws {
		return entry{nil, inText, int32(offset)}
	}
	if !known {
		index = next
		l.shared[r.problems[0]] = index
		l.flaws = append(l.flaws, &weld.Flaw{Problems: slices.Clone(r.problems)})
	}
	return entry{nil, inFlaws, index}
}

// Len is the number of welds, good and bad.
func (l *WeldList) Len() int { return len(l.entries) }

// Inputs has a row for each good weld.
func (l *WeldList) Inputs() []float64 { return l.inputs }

// At returns the i-th weld.
func (l *WeldList) At(i int) weld.Weld {
	e := l.entries[i]
	switch e.kind {
	case inInputs:
		return weld.Weld{Row: int(e.index), Label: e.label}
	case inFlaws:
		return weld.Weld{Label: e.label, Flaw: l.flaws[e.index]}
	}
	return l.reread(int(e.index))
}

// reread gives a bad weld with its first problem.
func (l *WeldList) reread(offset int) weld.Weld {
	r := newInputReader(l.text[offset:], l.model)
	r.terse = true
	row := slices.Repeat([]float64{math.NaN()}, len(l.model.Inputs))
	label := r.readWeld(row)
	given := append(l.model.Named(row), r.newLevels...)
	return weld.Weld{Label: label, Flaw: &weld.Flaw{Problems: r.problems, Given: given}}
}

var weldFields = []string{"inputs", "weld_id", "limits", "outcome_limits", "time", "part", "station", "tags"}

// readWeld fills row, and returns the weld's label if it has one.
func (r *inputReader) readWeld(row []float64) *weld.Label {
	if !r.object("weld", `{"inputs":{…}}`) {
		return nil
	}
	var label weld.Label
	var seen fieldSet
	var wrapped, unwrapped bool
	for member := range r.Members() {
		field, known := r.field(weldFields, &seen, member)
		if !known && r.strayMember(member, unwrapped) {
			unwrapped = true
		}
		switch field {
		case "inputs":
			wrapped = true
			r.readAllInputs(row)
		case "weld_id":
			label.ID = r.text(field)
		case "limits":
			label.Limits = r.readLimits(field)
		case "outcome_limits":
			label.OutcomeLimits = r.readOutcomeLimits()
		case "time":
			label.Time = r.time(field)
		case "part":
			label.Part = r.optionalText(field)
		case "station":
			label.Station = r.optionalText(field)
		case "tags":
			label.Tags = r.readTags()
		}
	}
	if !wrapped && !unwrapped {
		r.problem(codes.Missing, "inputs", nil, "is missing; a weld looks like this: "+r.exampleWeld())
	}
	if label.IsZero() {
		return nil
	}
	kept := new(label)
	r.problems = append(r.problems, kept.Check()...)
	return kept
}

// strayMember reads a member that is no field of a weld, and tells whether it is an input.
// Of those it reports only the first.
func (r *inputReader) strayMember(name []byte, reported bool) (isInput bool) {
	if !r.lookUp(name).found {
		r.unknownField(name, weldFields)
		return false
	}
	r.Value()
	if !reported {
		r.problem(codes.MissingWrapper, string(name), nil,
			`is an input, and inputs go inside "inputs", like this: `+r.exampleWeld())
	}
	return true
}

func (r *inputReader) readAllInputs(row []float64) {
	if !r.AtObject() {
		r.problem(codes.WrongType, "inputs", r.Value().Text,
			"must name each input; several welds go in an array of such objects: "+r.exampleWeld())
		return
	}
	r.readInputs("", row)
	for i, given := range r.given {
		switch {
		case given:
		case r.model.Inputs[i].Optional:
			row[i] = math.NaN()
		default:
			r.problem(codes.Missing, r.model.Inputs[i].Name, nil, "is missing")
		}
	}
}
