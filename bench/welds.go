package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/testkit/synthetic"
)

const (
	predictPath = "/predict/weld-width"
	inferPath   = "/v2/models/weld-width/infer"
)

// welds writes a table in each form that the server takes.
type welds struct{ *weldmodel.Dataset }

func (l *lab) trainingTable(rows int) welds { return welds{synthetic.Table(rows, l.seed)} }

// newWelds are welds that no model has been trained on.
func (l *lab) newWelds(rows int) welds { return welds{synthetic.Table(rows, ^l.seed)} }

func (l *lab) oneWeld() call { return call{path: predictPath, body: l.newWelds(1).object(0, "")} }

func (w welds) row(i int) []float64 { return w.X[i*len(w.Inputs):][:len(w.Inputs)] }

func text(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// joined writes count parts with commas between them.
func joined(count int, part func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, ",")
}

func weldID(prefix string, i int) string { return fmt.Sprintf("%s-%06d", prefix, i) }

// object is one weld in JSON. With a prefix for its id, it is to be recorded.
func (w welds) object(i int, idPrefix string) []byte {
	if idPrefix == "" {
		return w.objectWith(i, "")
	}
	return w.objectWith(i, fmt.Sprintf(`,"weld_id":%q,"limits":{"lower":14,"upper":19}`, weldID(idPrefix, i)))
}

// objectWith is one weld with further members, each after its comma.
func (w welds) objectWith(i int, members string) []byte {
	inputs := joined(len(w.Inputs), func(j int) string { return `"` + w.Inputs[j].Name + `":` + text(w.row(i)[j]) })
	return fmt.Appendf(nil, `{"inputs":{%s}%s}`, inputs, members)
}

// singly gives a call for each weld.
func (w welds) singly(path string) []call {
	calls := make([]call, len(w.Y))
	for i := range calls {
		calls[i] = call{path: path, body: w.object(i, "")}
	}
	return calls
}

func (w welds) array(idPrefix string) []byte {
	return fmt.Appendf(nil, "[%s]", joined(len(w.Y), func(i int) string { return string(w.object(i, idPrefix)) }))
}

func (w welds) arrayWith(members string) []byte {
	return fmt.Appendf(nil, "[%s]", joined(len(w.Y), func(i int) string { return string(w.objectWith(i, members)) }))
}

func (w welds) measurements(idPrefix string) []byte {
	return fmt.Appendf(nil, "[%s]", joined(len(w.Y), func(i int) string {
		return fmt.Sprintf(`{"weld_id":%q,"width":%s}`, weldID(idPrefix, i), text(w.Y[i]))
	}))
}

// tensor is a request of the Open Inference Protocol for the named outputs, or for all.
func (w welds) tensor(outputs ...string) []byte {
	return fmt.Appendf(nil,
		`{"inputs":[{"name":"inputs","datatype":"FP64","shape":[%d,%d],"data":[%s]}],"outputs":[%s]}`,
		len(w.Y), len(w.Inputs),
		joined(len(w.X), func(i int) string { return text(w.X[i]) }),
		joined(len(outputs), func(i int) string { return `{"name":"` + outputs[i] + `"}` }))
}

// binaryTensor asks for widths with the protocol's binary extension, both ways.
func (w welds) binaryTensor(path string) call {
	head := fmt.Appendf(nil, `{"inputs":[{"name":"inputs","datatype":"FP64","shape":[%d,%d],`+
		`"parameters":{"binary_data_size":%d}}],`+
		`"outputs":[{"name":"width","parameters":{"binary_data":true}}]}`, len(w.Y), len(w.Inputs), 8*len(w.X))
	body, _ := binary.Append(head, binary.LittleEndian, w.X) // fails only for a type of no fixed size
	return call{path: path, body: body, header: fmt.Sprintf("Inference-Header-Content-Length: %d\r\n", len(head))}
}

func heading(column weldmodel.Variable) string {
	if column.Unit == "" {
		return column.Name
	}
	return fmt.Sprintf("%s (%s)", column.Name, column.Unit)
}

func (w welds) header() []string {
	var names []string
	for _, column := range append(slices.Clone(w.Inputs), w.Target) {
		names = append(names, heading(column))
	}
	return names
}

func (w welds) csv() []byte {
	var file bytes.Buffer
	file.WriteString(strings.Join(w.header(), ",") + "\n")
	for i, width := range w.Y {
		inputs := joined(len(w.Inputs), func(j int) string { return text(w.row(i)[j]) })
		file.WriteString(inputs + "," + text(width) + "\n")
	}
	return file.Bytes()
}

func (w welds) workbook() ([]byte, error) {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err == nil {
		err = sheet.SetRow("A1", cells(w.header()))
	}
	for i := 0; i < len(w.Y) && err == nil; i++ {
		err = sheet.SetRow(fmt.Sprint("A", i+2), append(cells(w.row(i)), w.Y[i]))
	}
	if err == nil {
		err = sheet.Flush()
	}
	if err != nil {
		return nil, err
	}
	file, err := book.WriteToBuffer()
	return file.Bytes(), err
}

func cells[T string | float64](values []T) []any {
	row := make([]any, len(values))
	for i, value := range values {
		row[i] = value
	}
	return row
}
