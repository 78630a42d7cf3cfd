// Package reply writes what the services return, as JSON, CSV or tensors.
package reply

import (
	"bytes"
	"cmp"
	"net/http"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"thinwall/internal/numeric/number"
)

// The values of Content-Type.
const (
	jsonType    = "application/json"
	problemType = "application/problem+json"
	csvType     = "text/csv; charset=utf-8"
	binaryType  = "application/octet-stream"
)

// spillBytes is how much of a long reply is gathered before it is sent.
const spillBytes = 256 << 10

// JSON sends a value through the library's encoder. It sends nothing if that fails.
func JSON[T any](out http.ResponseWriter, status int, value T) error {
	w := newWriter(out, status, jsonType)
	encode(w, value)
	return w.finish()
}

// Problem is JSON for an RFC 9457 problem.
func Problem[T any](out http.ResponseWriter, status int, value T) error {
	w := newWriter(out, status, problemType)
	encode(w, value)
	return w.finish()
}

// writer writes every JSON reply. Most are a single call of encode. Those with an entry for each weld
// are put together member by member, since the encoder would take longer over them than the prediction does.
type writer struct {
	out         http.ResponseWriter
	status      int
	contentType string

	text       []byte
	afterValue bool // the next value or name needs a comma
	begun      bool // the header has gone out
	err        error
}

var writers = sync.Pool{New: func() any { return new(writer) }}

func newWriter(out http.ResponseWriter, status int, contentType string) *writer {
	w := writers.Get().(*writer)
	*w = writer{out: out, status: status, contentType: contentType, text: w.text[:0]}
	return w
}

// finish ends a JSON text and closes the writer.
func (w *writer) finish() error {
	w.text = append(w.text, '\n')
	return w.close()
}

// close sends what is left. The writer must not be used again.
func (w *writer) close() error {
	if !w.begun && w.err == nil {
		w.out.Header().Set("Content-Length", strconv.Itoa(len(w.text)))
	}
	w.send()
	err := w.err
	if cap(w.text) <= 2*spillBytes { // a rare long reply's memory is not kept
		w.out = nil
		writers.Put(w)
	}
	return err
}

// spill sends the text so far if it is long, and tells whether to go on.
func (w *writer) spill() bool {
	if len(w.text) >= spillBytes {
		w.send()
	}
	return w.err == nil
}

func (w *writer) send() {
	if w.err != nil {
		return
	}
	if !w.begun {
		w.begun = true
		w.out.Header().Set("Content-Type", w.contentType)
		w.out.WriteHeader(w.status)
	}
	_, w.err = w.out.Write(w.text)
	w.text = w.text[:0]
}

// Write takes the encoder's output.
func (w *writer) Write(text []byte) (int, error) {
	w.text = append(w.text, text...)
	return len(text), nil
}

var encoding = json.JoinOptions(json.Deterministic(true), jsontext.AllowInvalidUTF8(true))

func encode[T any](w *writer, value T) {
	w.beginValue()
	w.err = cmp.Or(w.err, json.MarshalWrite(w, &value, encoding))
}

func (w *writer) beginValue() {
	if w.afterValue {
		w.text = append(w.text, ',')
	}
	w.afterValue = true
}

// open begins an object or an array.
func (w *writer) open(bracket byte) {
	w.beginValue()
	w.text = append(w.text, bracket)
	w.afterValue = false
}

func (w *writer) end(bracket byte) {
	w.text = append(w.text, bracket)
	w.afterValue = true
}

// field begins a member whose name is the contract's, and so needs no escapes.
func (w *writer) field(name string) *writer {
	w.open('"')
	w.text = append(w.text, name...)
	w.text = append(w.text, '"', ':')
	return w
}

// key begins a member whose name is a user's text.
func (w *writer) key(name string) *writer {
	w.string(name)
	return w.colon()
}

func (w *writer) colon() *writer {
	w.text = append(w.text, ':')
	w.afterValue = false
	return w
}

// aside returns the values or members that write gives, and leaves the reply as it was.
func (w *writer) aside(write func()) []byte {
	start, afterValue := len(w.text), w.afterValue
	w.afterValue = false
	write()
	text := bytes.Clone(w.text[start:])
	w.text, w.afterValue = w.text[:start], afterValue
	return text
}

// encoded adds what aside gave.
func (w *writer) encoded(text []byte) {
	if len(text) > 0 {
		w.beginValue()
		w.text = append(w.text, text...)
	}
}

func (w *writer) string(value string) {
	w.beginValue()
	w.text, _ = jsontext.AppendQuote(w.text, value) // bytes that are not UTF-8 are replaced
}

func (w *writer) number(value float64) {
	w.beginValue()
	w.text = number.Append(w.text, value)
}
