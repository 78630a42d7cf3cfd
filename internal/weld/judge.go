package weld

import (
	"cmp"
	"fmt"
	"math"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/numeric/bounds"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/store"
	"thinwall/internal/weld/part"
)

// storedParts are the parts that a call is judged by. They are nil while they cannot be known.
type storedParts map[string]*store.Part

var noParts = storedParts{}

// storedParts takes no lock and makes no database call.
func (s *Service) storedParts() storedParts {
	if known := s.parts.Load(); known != nil {
		return known.byName
	}
	if s.blind.Load() {
		return nil
	}
	return noParts
}

var partsUnknown = fault.Warning{
	Code: codes.LimitsUnchecked,
	Message: "This server has not reached its database since it started, so it does not know the part's limits. " +
		"Any verdict is uncertain.",
}

func (a *Answers) partOf(label *Label) string { return cmp.Or(label.Part, a.Options.Part) }

// notePart fits a part to the model, once for each call.
func (a *Answers) notePart(name string) {
	stored := a.parts[name]
	if stored == nil || a.rules[name] != nil {
		return
	}
	if a.rules == nil {
		a.rules = map[string]*part.Rules{}
	}
	a.rules[name] = part.Fit(stored, a.Version.Weld)
}

// ownLimits are those that the call gives an outcome of a weld.
func (a *Answers) ownLimits(label *Label, outcome int) bounds.Limits {
	switch {
	case outcome == 0:
		return cmp.Or(label.Limits, a.Options.Limits)
	case label.OutcomeLimits != nil:
		return label.OutcomeLimits[outcome-1]
	}
	return bounds.Limits{}
}

// limits takes each side that the call leaves open from the part's rules, which may be nil.
func (a *Answers) limits(label *Label, outcome int, rules *part.Rules) bounds.Limits {
	if rules == nil {
		return a.ownLimits(label, outcome)
	}
	return a.ownLimits(label, outcome).Over(rules.Limits[outcome])
}

// checkPart compares a weld with any part that it names.
func (a *Answers) checkPart(label *Label, row int) ([]fault.Warning, *fault.Error) {
	name := a.partOf(label)
	if name == "" {
		return nil, nil
	}
	rules := a.rules[name]
	switch {
	case a.parts == nil:
		return []fault.Warning{partsUnknown}, nil
	case rules == nil:
		return nil, nil
	case rules.Problems != nil:
		return nil, fault.OfFields(rules.Problems)
	}
	for k := range rules.Limits {
		if limits := a.limits(label, k, rules); limits.Validate() != nil {
			outcome := a.Version.Weld.Results()[k].Target
			field := "limits"
			if k > 0 {
				field = "outcome_limits." + outcome.Name
			}
			message := fmt.Sprintf("and those of part %s cannot both be met: %s; give both sides",
				rules.Name, part.Describe(limits, outcome.Variable))
			return nil, fault.OfFields([]fault.Detail{{Code: codes.InvalidLimits, Field: field, Message: message}})
		}
	}
	return append(rules.Check(a.row(row)), rules.Warnings...), nil
}

// probability is the chance that a weld meets all limits of its answer.
func (a *Answers) probability(answer *Answer, row int, station string) *float64 {
	forecasts := append(make([]weldmodel.Forecast, 0, 4), a.Shift(0, station).Forecast(a.own(0)[row]))
	limits := append(make([]bounds.Limits, 0, 4), answer.Limits)
	for k, outcome := range answer.Outcomes {
		forecasts = append(forecasts, a.Shift(k+1, station).Forecast(a.own(k + 1)[row]))
		limits = append(limits, outcome.Limits)
	}
	const steps = 1e6 // as fine as the highest level
	return new(math.Round(a.Version.Weld.Chance(forecasts, limits)*steps) / steps)
}
