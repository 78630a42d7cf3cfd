package weld

import (
	"cmp"
	"context"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/numeric/bounds"
	"thinwall/internal/numeric/parallel"
	"thinwall/internal/platform/fault"
	"thinwall/internal/registry"
	"thinwall/internal/weld/quality"
)

// Options are those of a whole call.
type Options struct {
	Model   string // empty for the default model
	Version int    // 0 for the live one

	Level       float64 // of the intervals
	Extrapolate bool
	// Uncorrected asks for the version's own answers, even while the process has shifted.
	Uncorrected bool
	// Limits, Part and Station apply to welds that bring none of their own.
	Limits  bounds.Limits
	Part    string
	Station string
	// WidthsOnly leaves the intervals uncomputed.
	WidthsOnly bool
}

// Validate refuses options that no model could use.
func (o Options) Validate() error {
	if problem := cmp.Or(checkName("part", o.Part), checkName("station", o.Station)); problem != nil {
		return fault.OfFields([]fault.Detail{*problem})
	}
	return cmp.Or(weldmodel.CheckLevel(o.Level), o.Limits.Validate())
}

// Reader reads a call's welds for a model. It is called again if a retry needs the version of the first try.
type Reader func(*weldmodel.Model) (Welds, error)

const (
	// Above this many welds, a call counts as background work and gives way to short ones.
	foregroundRows = 4096
	rowsPerTask    = 128
)

// Predict answers every weld that can be answered, and records those with an id before it returns.
// Without ids it takes no lock and makes no database call.
func (s *Service) Predict(ctx context.Context, options Options, sender Sender, read Reader) (*Answers, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	version, err := s.Version(options.Model, options.Version)
	if err != nil {
		return nil, err
	}
	blind := s.lacksCorrections(options) // asked first: it ends only after the corrections are in place
	answers, err := answer(ctx, version, s.shiftsOf(version, options), s.storedParts(), options, read)
	if err == nil && blind {
		answers.blind = true
		answers.Warnings = append(slices.Clip(answers.Warnings), correctionsUnknown)
	}
	if err != nil || !answers.identified {
		return answers, err
	}
	return s.record(ctx, answers, sender, read)
}

func answer(
	ctx context.Context, version *registry.Version, shifts []quality.Shifts, parts storedParts,
	options Options, read Reader,
) (*Answers, error) {
	welds, err := read(version.Weld)
	if err != nil {
		return nil, err
	}
	answers := newAnswers(version, shifts, welds, options)
	answers.parts = parts
	if err := answers.compute(ctx); err != nil {
		return nil, err
	}
	answers.count()
	if answers.identified && answers.findClashes() {
		answers.count()
	}
	return answers, nil
}

func (a *Answers) compute(ctx context.Context) error {
	rows := len(a.standings)
	if rows <= foregroundRows {
		parallel.NoteRequest()
		a.computeRows(0, rows)
		return nil
	}
	tasks := (rows + rowsPerTask - 1) / rowsPerTask
	return parallel.Background(ctx, func(ctx context.Context) error {
		return parallel.For(ctx, 0, tasks, func(_, task int) error {
			a.computeRows(task*rowsPerTask, min((task+1)*rowsPerTask, rows))
			return nil
		})
	})
}

func (a *Answers) computeRows(from, to int) {
	level := a.Options.Level
	if a.Options.WidthsOnly {
		level = weldmodel.NoInterval
	}
	model := a.Version.Weld
	inputs := a.rows(from, to)
	usual := make([]bool, to-from)
	model.Assess(inputs, level, a.own(0)[from:to], usual)
	for i, marked := range usual {
		if !marked {
			a.standings[from+i] = model.StandingOfUnusual(a.row(from+i), a.Options.Extrapolate)
		}
	}
	for k, outcome := range model.Outcomes {
		outcome.Predict(inputs, level, a.own(k + 1)[from:to])
	}
}

// count fills in the Tally, and notes the welds' parts and whether any has an id.
func (a *Answers) count() {
	a.Tally = Tally{}
	a.notePart(a.Options.Part)
	for i := range a.Len() {
		weld := a.welds.At(i)
		if weld.Label != nil {
			a.identified = a.identified || weld.Label.ID != ""
			a.notePart(weld.Label.Part)
		}
		if a.Tally.Refused < fault.ExplainedWelds {
			a.explained = i + 1
		}
		// Unlike check, this puts no finding of the model's into words.
		if weld.Flaw != nil || a.clashes(i) || a.standings[weld.Row] == weldmodel.Refused {
			a.Tally.Refused++
			continue
		}
		switch ofPart, refusal := a.checkPart(cmp.Or(weld.Label, noLabel), weld.Row); {
		case refusal != nil:
			a.Tally.Refused++
		case len(ofPart) > 0 || a.standings[weld.Row] != weldmodel.Usual:
			a.Tally.Warned++
		default:
			a.Tally.Answered++
		}
	}
}
