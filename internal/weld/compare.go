package weld

import (
	"context"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/registry"
	"thinwall/internal/store"
	"thinwall/internal/weld/quality"
)

// maxCompared bounds a comparison to the newest welds.
const maxCompared = 5000

// Compare judges two versions of one weld model on measured welds that neither trained on.
func (s *Service) Compare(ctx context.Context, name string, baseline, candidate int) (*quality.Comparison, error) {
	old, err := s.Version(name, baseline)
	if err != nil {
		return nil, err
	}
	rival, err := s.Version(name, candidate)
	if err != nil {
		return nil, err
	}
	return s.compare(ctx, old, rival)
}

// PromoteIfBetter makes a version live if it beats the live one. It is safe to repeat.
// There is no comparison if the version is live already, or if none is.
func (s *Service) PromoteIfBetter(ctx context.Context, name string, number int) (*quality.Comparison, error) {
	model, err := s.registry.Model(name)
	if err != nil || model.Live == nil || model.Serves(number) {
		return nil, err
	}
	comparison, err := s.Compare(ctx, name, model.Live.Number, number)
	if err != nil || comparison.Verdict != quality.Better {
		return comparison, err
	}
	err = s.registry.Promote(ctx, name, number, "promote=if-better: "+comparison.Reason)
	if fault.HasCode(err, codes.IncompatibleVersion) {
		comparison.Reason += " Not promoted: " + fault.As(err).Message
		return comparison, nil
	}
	return comparison, err
}

func (s *Service) compare(ctx context.Context, baseline, candidate *registry.Version) (*quality.Comparison, error) {
	if !sameTerms(baseline.Weld, candidate.Weld) {
		comparison := quality.Compare(nil)
		comparison.Reason = "The two versions use different units, so no recorded weld can judge both."
		return &comparison, nil
	}
	// Welds from before a shift would favour the version that still knows the old process.
	from := baseline.ProcessSince()
	if candidate.ProcessSince().After(from) {
		from = candidate.ProcessSince()
	}
	old := newContestant(baseline)
	rival := newContestant(candidate)
	var welds []*store.Prediction
	for p, err := range s.measuredWelds(ctx, baseline, from) {
		if err != nil {
			return nil, err
		}
		if rival.canBeJudgedOn(p) && old.canBeJudgedOn(p) {
			welds = append(welds, p)
		}
		if len(welds) == maxCompared {
			break
		}
	}
	oldWidths := old.widths(welds)
	rivalWidths := rival.widths(welds)
	pairs := make([]quality.Pair, len(welds))
	for i, p := range welds {
		pairs[i] = quality.Pair{Measured: p.Measured, Baseline: oldWidths[i], Candidate: rivalWidths[i]}
	}
	return new(quality.Compare(pairs)), nil
}

// sameTerms tells whether two models agree on the unit of the target and of every input that they share.
func sameTerms(a, b *weldmodel.Model) bool {
	clashes := func(input weldmodel.Input) bool {
		j, shared := b.Matcher().Find([]byte(input.Name))
		return shared && weldmodel.UnitsClash(input.Unit, b.Inputs[j].Unit)
	}
	return !weldmodel.UnitsClash(a.Target.Unit, b.Target.Unit) && !slices.ContainsFunc(a.Inputs, clashes)
}

type contestant struct {
	*registry.Version
	learned *learnedRows // nil if the version's rows are lost
}

func newContestant(version *registry.Version) contestant {
	rows, err := version.TrainingRows()
	if err != nil {
		return contestant{Version: version}
	}
	return contestant{version, newLearnedRows(rows, version.Weld)}
}

// canBeJudgedOn is false if the version may have trained on a weld, or cannot take its inputs.
func (c contestant) canBeJudgedOn(p *store.Prediction) bool {
	mayHaveLearned := p.PredictedAt.Before(c.CreatedAt)
	if c.learned != nil {
		mayHaveLearned = len(c.learned.find(p)) > 0
	}
	return !mayHaveLearned && c.Weld.Row(p.Inputs) != nil
}

func (c contestant) widths(welds []*store.Prediction) []float64 {
	var rows []float64
	for _, p := range welds {
		rows = append(rows, c.Weld.Row(p.Inputs)...)
	}
	widths := make([]float64, len(welds))
	c.Weld.Widths(rows, widths)
	return widths
}
