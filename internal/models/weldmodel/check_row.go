package weldmodel

import (
	"fmt"
	"math"
	"strings"

	"thinwall/internal/numeric/number"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
)

// CheckRow compares a row with the training rows. It warns of an input outside
// its trained range, and refuses one that is more than half that range outside,
// unless extrapolate is set. A row with no finding costs no allocation.
func (m *Model) CheckRow(row []float64, extrapolate bool) ([]fault.Warning, error) {
	var warnings []fault.Warning
	var refusals []fault.Detail
	for j := range m.Inputs {
		in := &m.Inputs[j]
		v := row[j]
		if !in.doubts(v) {
			continue
		}
		message, refused := in.judge(v, extrapolate)
		if refused {
			refusals = append(refusals, in.outOfRange(v, message))
		} else {
			warnings = append(warnings, fault.Warning{Code: codes.OutOfRange, Input: in.Name, Message: message})
		}
	}
	if refusals != nil {
		messages := make([]string, len(refusals))
		for i, refusal := range refusals {
			messages[i] = refusal.Message
		}
		return nil, fault.New(fault.Invalid, codes.OutOfRange, "%s", strings.Join(messages, " ")).With(refusals...)
	}
	if warnings == nil {
		warnings = m.varietyWarnings(row)
	}
	if warnings == nil && m.Region.Distance(row) > m.Region.Reach {
		warnings = []fault.Warning{UnusualCombination}
	}
	return warnings, nil
}

// UnusualCombination is CheckRow's one warning for a row that is Far.
var UnusualCombination = fault.Warning{
	Code:    codes.UnusualCombination,
	Message: "Each input is within its trained range, but no training row is near this combination of them.",
}

// Standing is what CheckRow finds in a row, without the words.
type Standing uint8

// The standings, from the best to the worst.
const (
	Usual Standing = iota
	Far
	OutOfRange
	Refused
)

// StandingOfUnusual takes a row that Assess has left unmarked.
func (m *Model) StandingOfUnusual(row []float64, extrapolate bool) Standing {
	covered := true
	for j := range m.Inputs {
		in := &m.Inputs[j]
		covered = covered && in.trained().covers(row[j])
		if !in.doubts(row[j]) {
			continue
		}
		if m.RefusedInput(row, extrapolate) >= 0 {
			return Refused
		}
		return OutOfRange
	}
	if variety, _ := m.outsideVariety(row); variety != nil {
		return OutOfRange
	}
	// With every range met, only the region can have kept Assess from marking the row.
	if covered || m.Region.Distance(row) > m.Region.Reach {
		return Far
	}
	return Usual
}

// RefusedInput returns the first input for which CheckRow would refuse a row, or -1. It puts nothing into words.
func (m *Model) RefusedInput(row []float64, extrapolate bool) int {
	for j := range m.Inputs {
		if in := &m.Inputs[j]; in.doubts(row[j]) && in.refuses(row[j], extrapolate) {
			return j
		}
	}
	return -1
}

// Refusal is CheckRow's error as far as it concerns one input, which RefusedInput gave.
func (m *Model) Refusal(row []float64, input int) *fault.Error {
	in := &m.Inputs[input]
	message, _ := in.judge(row[input], false)
	refusal := &fault.Error{Kind: fault.Invalid, Code: codes.OutOfRange, Message: message}
	return refusal.With(in.outOfRange(row[input], message))
}

func (in *Input) outOfRange(v float64, message string) fault.Detail {
	return fault.Detail{Code: codes.OutOfRange, Field: in.Name, Value: fmt.Sprint(v), Message: message}
}

// beyond is how far a value lies outside the trained range, less round-off.
func (in *Input) beyond(v float64) float64 {
	// A value that has been through single precision, as from a PLC, is still the same value.
	slack := 1e-7 * max(math.Abs(in.Min), math.Abs(in.Max))
	if in.varies() {
		slack = min(slack, in.span()/1000)
	}
	return max(in.Min-v, v-in.Max) - slack
}

// doubts tells whether a value gets a warning or a refusal. Round-off gets neither.
func (in *Input) doubts(v float64) bool {
	if in.trained().covers(v) || in.Optional && math.IsNaN(v) {
		return false
	}
	return in.IsText() || !(in.beyond(v) <= 0)
}

func (in *Input) refuses(v float64, extrapolate bool) bool {
	if !number.Finite(v) {
		return true
	}
	if in.IsText() {
		return v != math.Trunc(v) || v < 0 || v >= float64(len(in.Levels))
	}
	return !extrapolate && in.varies() && in.beyond(v) > in.span()/2
}

// judge words the finding for a value that the input doubts.
func (in *Input) judge(v float64, extrapolate bool) (message string, refused bool) {
	refused = in.refuses(v, extrapolate)
	switch {
	case !number.Finite(v):
		return fmt.Sprintf("%s is not a finite number.", in.Name), true
	case in.IsText() && refused:
		return fmt.Sprintf("%s must be the index of one of its levels (%s), not %g.",
			in.Name, strings.Join(in.Levels, ", "), v), true
	case in.IsText():
		return fmt.Sprintf("No training row has %s %q.", in.Name, in.Levels[int(v)]), false
	case !in.varies():
		return fmt.Sprintf("%s is %s, but was %s in every training row, so the answer ignores it.",
			in.Name, in.Quantity(v), in.Quantity(in.Min)), false
	case refused:
		return fmt.Sprintf("%s is %s, far outside the trained range of %.6g to %s. "+
			"Check the value and its unit, or pass extrapolate=true.",
			in.Name, in.Quantity(v), in.Min, in.Quantity(in.Max)), true
	default:
		return fmt.Sprintf("%s is %s, outside the trained range of %.6g to %s.",
			in.Name, in.Quantity(v), in.Min, in.Quantity(in.Max)), false
	}
}
