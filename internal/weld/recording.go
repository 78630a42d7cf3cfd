package weld

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
	"thinwall/internal/weld/quality"
	"thinwall/internal/weld/record"
)

// firstTry is what a prediction's receipt keeps, so that a retry gets the same numbers.
type firstTry struct {
	Version int              `json:"version"`
	Shifts  []quality.Shifts `json:"shifts,omitempty"`
	Parts   storedParts      `json:"parts"`
}

// record stores the welds that have an id, refused ones too. For a retry it returns the first try's answers.
func (s *Service) record(ctx context.Context, answers *Answers, sender Sender, read Reader) (*Answers, error) {
	key, err := sender.key("predict:" + answers.Version.Name)
	if err != nil {
		return nil, err
	}
	var receipt *store.Receipt
	if key.Text != "" {
		if answers, err = s.asFirstTried(ctx, key, answers, read); err != nil {
			return nil, err
		}
		if receipt, err = answers.receipt(); err != nil {
			return nil, err
		}
	}
	stored := 0
	lastID := ""
	for calls := range answers.calls(sender.Name) {
		if err := s.store.Edit(ctx, s.predictionEdit(calls, key, receipt)); err != nil {
			return nil, withStoredCount(err, stored, lastID)
		}
		stored += len(calls)
		lastID = calls[len(calls)-1][0].WeldID
	}
	return answers, nil
}

// withStoredCount tells the caller of a long call, which takes turns with others, how far it got.
func withStoredCount(err error, stored int, lastID string) error {
	refusal := fault.As(err)
	if refusal == nil || stored == 0 {
		return err
	}
	return fmt.Errorf("%w (%w)", fault.New(refusal.Kind, refusal.Code,
		"%s The first %d welds with an id are recorded, up to %q; sending the whole call again is safe.",
		refusal.Message, stored, lastID), err)
}

func (s *Service) asFirstTried(ctx context.Context, key store.Key, answers *Answers, read Reader) (*Answers, error) {
	earlier, err := s.store.Receipt(ctx, key)
	if err != nil || earlier == nil {
		return answers, err
	}
	first := firstTry{Parts: storedParts{}}
	if err := json.Unmarshal([]byte(earlier.Result), &first); err != nil {
		return nil, err
	}
	if first.Version == answers.Version.Number {
		answers.shifts = first.Shifts
		answers.parts = first.Parts
		answers.rules = nil
		answers.count()
		return answers, nil
	}
	version, err := s.Version(answers.Version.Name, first.Version)
	if err != nil {
		return nil, err
	}
	return answer(ctx, version, first.Shifts, first.Parts, answers.Options, read)
}

// receipt's hash covers the content and not its spelling, which a retry may change.
func (a *Answers) receipt() (*store.Receipt, error) {
	type question struct {
		Label  *Label
		Inputs weldmodel.Values
	}
	hash := sha256.New()
	options := a.Options
	options.Model = a.Version.Name
	err := json.MarshalWrite(hash, options)
	for i := 0; i < a.Len() && err == nil; i++ {
		weld := a.welds.At(i)
		err = json.MarshalWrite(hash, question{weld.Label, a.given(weld)}, store.Encoding)
	}
	if err != nil {
		return nil, err
	}
	first := firstTry{Version: a.Version.Number, Shifts: a.shifts, Parts: storedParts{}}
	for name, rules := range a.rules {
		first.Parts[name] = rules.Part
	}
	result, err := json.Marshal(first)
	return &store.Receipt{Hash: hex.EncodeToString(hash.Sum(nil)), Result: string(result)}, err
}

func (s *Service) predictionEdit(calls [][]store.Prediction, key store.Key, receipt *store.Receipt) store.Edit {
	edit := store.Edit{Key: key}
	for _, rows := range calls {
		edit.WeldIDs = append(edit.WeldIDs, rows[0].WeldID)
	}
	edit.Apply = func(books store.Books, earlier *store.Receipt) (*store.Receipt, *fault.Error) {
		if earlier != nil && earlier.Hash != receipt.Hash {
			return nil, keyConflict("welds or options")
		}
		predictions := func(book *store.Book) int { return len(book.Predictions) }
		if refusal := checkRoom(books, edit.WeldIDs, predictions); refusal != nil {
			return nil, refusal
		}
		ledgers := record.Open(books, s.registry.Living)
		for _, rows := range calls {
			ledgers.Predict(rows)
		}
		ledgers.Close()
		return receipt, nil
	}
	return edit
}

// calls yields the rows of each weld that is to be recorded, a transaction's worth at a time.
func (a *Answers) calls(sender string) iter.Seq[[][]store.Prediction] {
	return func(yield func([][]store.Prediction) bool) {
		var calls [][]store.Prediction
		now := store.Now()
		for i := range a.Len() {
			weld := a.welds.At(i)
			if weld.Label == nil || checkID(weld.Label.ID) != nil || a.clashing[i] {
				continue
			}
			// A microsecond apart, welds without a time of their own keep their order wherever time alone decides.
			calls = append(calls, a.storedRows(i, weld, now.Add(time.Duration(len(calls))*time.Microsecond), sender))
			if len(calls) == store.GroupWelds {
				if !yield(calls) {
					return
				}
				calls = nil
				now = store.Now()
			}
		}
		if len(calls) > 0 {
			yield(calls)
		}
	}
}

// storedRows gives a row for each outcome of the i-th weld.
func (a *Answers) storedRows(i int, weld Weld, now time.Time, sender string) []store.Prediction {
	model := a.Version.Weld
	answer := a.answerTo(i, weld)
	shared := store.Prediction{
		WeldID:      weld.Label.ID,
		Attempt:     store.Attempt{Model: a.Version.Name},
		Version:     a.Version.Number,
		Context:     weld.Label.Context,
		TimeGiven:   !weld.Label.Time.IsZero(),
		PredictedAt: now,
		Sender:      sender,
		OutOfRange:  answer.Refusal != nil || fault.Warns(answer.Warnings, codes.OutOfRange),
	}
	shared.Time = store.Stored(cmp.Or(shared.Time, now))
	shared.Station = cmp.Or(shared.Station, a.Options.Station)
	shared.Part = a.partOf(weld.Label)
	rules := a.rules[shared.Part]

	estimates := append([]Estimate{answer.Estimate}, answer.Outcomes...)
	var rows []store.Prediction
	for k, outcome := range model.Results() {
		row := shared
		row.Outcome = outcomeName(model, k)
		row.Result = outcome.Result()
		row.Unit = outcome.Target.Unit
		if answer.Refusal == nil {
			row.Answer = &estimates[k].Answer
		}
		row.Limits = a.limits(weld.Label, k, rules)
		if rules != nil {
			row.PartRevision = rules.Revision
			row.OwnLimits = a.ownLimits(weld.Label, k)
		}
		rows = append(rows, row)
	}

	target := &rows[0]
	target.Inputs = a.given(weld)
	target.InputUnits = model.Units(target.Inputs)
	target.Warnings = a.AllWarnings(&answer)
	if answer.Refusal != nil {
		target.Refusal = &fault.Error{Code: answer.Refusal.Code, Message: answer.Refusal.Message}
	}
	return rows
}

func (a *Answers) given(weld Weld) weldmodel.Values {
	if weld.Flaw != nil {
		return slices.Clone(weld.Flaw.Given)
	}
	return a.Version.Weld.Named(a.row(weld.Row))
}

// checkRoom refuses an edit that would take some weld past its limit of rows of one kind.
func checkRoom(books store.Books, weldIDs []string, held func(*store.Book) int) *fault.Error {
	added := make(map[string]int, len(weldIDs))
	for _, id := range weldIDs {
		added[id]++
		if refusal := record.CheckRoom(id, held(books[id])+added[id]); refusal != nil {
			return refusal
		}
	}
	return nil
}
