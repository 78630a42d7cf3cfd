package intake

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
)

// Shares of a column's variance that the other columns explain.
const (
	partlyExplained = 0.25
	wellExplained   = 0.5
	// A column of few values that is explained beyond this was set together with the others.
	fullyExplained = 0.97
)

const namedResult = "named as a result of the weld"

// findOutcomes takes the weld's other results out of the inputs. A model that leans on them
// scores well, and is of no use before welding.
func (tr *trainer) findOutcomes(ctx context.Context) {
	for _, c := range tr.those((*column).isGuessedInput) {
		switch {
		case c.hints.meaning == derivedName:
			c.decide(weldmodel.RoleLeftOut, codes.Formula, "named as a ratio or sum of results"+includeHint)
		case c.hints.meaning == resultName,
			c.isNamedResult() && (tr.target == nil || widthWords.MatchString(c.hints.words)):
			c.takeAsResult(namedResult)
		case !c.hints.namesInput() && slices.ContainsFunc(c.levels, verdictLevel.MatchString):
			c.takeAsResult("judges the weld")
		}
	}
	if tr.target == nil {
		return
	}
	// A column may be a result because its neighbour is, so the search works outwards from the target.
	for _, named := range []bool{true, false} {
		for _, c := range tr.outwards() {
			if ctx.Err() != nil || !c.isGuessedInput() || named != (c.hints.meaning == measureName) {
				continue
			}
			if reason := tr.whyResult(c); reason != "" {
				c.takeAsResult(reason)
			}
		}
	}
	tr.findFormulas(ctx)
	tr.warnOfOutcomes()
}

// takeAsResult makes an outcome of a measurement. A verdict, a flag or a rare reading cannot be predicted as one.
func (c *column) takeAsResult(reason string) {
	const fewestValues = 3
	if c.levels != nil || filled(c.values) < weldmodel.MinRows || len(distinct(c.values, fewestValues)) < fewestValues {
		c.decide(
			weldmodel.RoleLeftOut,
			codes.Result,
			reason+", but has too few different numbers to predict"+includeHint,
		)
		return
	}
	c.decide(weldmodel.RoleOutcome, codes.Result, reason+"; pass include to make it an input")
}

// outwards lists the columns nearest the target, by their distance from it. Comparing each of them with
// the others takes milliseconds, and no table has more results.
func (tr *trainer) outwards() []*column {
	const most = 60
	return nearest(tr.columns, tr.target, most, (*column).isInput)
}

// nearest lists at most so many of the columns that pass a test, nearest to one of them first.
func nearest(columns []*column, centre *column, most int, test func(*column) bool) []*column {
	var found []*column
	at := slices.Index(columns, centre)
	for step := 1; step < len(columns) && len(found) < most; step++ {
		for _, j := range []int{at + step, at - step} {
			if j >= 0 && j < len(columns) && test(columns[j]) {
				found = append(found, columns[j])
			}
		}
	}
	return found
}

// whyResult weighs a column's name, its place, and whether the inputs explain it. It is empty for an input.
func (tr *trainer) whyResult(c *column) string {
	place := tr.placeOf(c)
	switch {
	case c.hints.meaning == measureName && c.levels == nil:
		return tr.whyMeasured(c, place)
	case place.afterTarget && c.few == nil && c.levels == nil && tr.filledOnlyWithTarget(c):
		return "stands after the target, and is blank wherever that is"
	case c.hints.namesInput() || c.levels != nil || c.few != nil || !place.amongResults:
		return ""
	case place.afterOutcome && !tr.staysInRepeats(c, tr.inputsBeside(c)):
		return "stands after the weld's results"
	}
	if tr.followsFrom(c, tr.sureInputs(c, place), wellExplained) {
		return "stands beside the target, and the inputs predict it"
	}
	return ""
}

// whyMeasured judges a name such as depth or penetration, which some plants set and others measure.
func (tr *trainer) whyMeasured(c *column, place place) string {
	const fewestToPredict = 20
	isSwitch := len(c.few) <= 2 && c.few != nil && !slices.Contains(c.few, 0) // 0 and 1 may flag a result
	switch {
	case isSwitch, c.Unit == "%" && !place.amongResults:
		return ""
	case tr.followsFrom(c, tr.inputsBeside(c), partlyExplained):
		return namedResult + ", and the inputs predict it"
	case c.few != nil || c.Unit == "%" && !place.afterTarget:
		return ""
	case place.amongResults:
		return namedResult + ", and stands beside the target"
	case filled(c.values) < fewestToPredict || tr.isUnexplained():
		return namedResult
	}
	return ""
}

// isUnexplained reports whether the inputs fail to predict the target too, so that failing says nothing of a column.
func (tr *trainer) isUnexplained() bool {
	inputs := tr.those(func(c *column) bool { return c.isInput() && c.hints.meaning != measureName })
	return tr.explained(tr.target, inputs) < wellExplained
}

func (tr *trainer) inputsBeside(c *column) []*column {
	return tr.those(func(other *column) bool { return other.isInput() && other != c })
}

// followsFrom reports whether some inputs predict a column as they do a measurement. A value that was set
// together with them is predicted too, but does not scatter.
func (tr *trainer) followsFrom(c *column, inputs []*column, least float64) bool {
	share := tr.explained(c, inputs)
	return share >= least && (c.few == nil || share < fullyExplained) && !tr.staysInRepeats(c, inputs)
}

// staysInRepeats reports whether a column mostly keeps its value where the inputs do and the target does not.
func (tr *trainer) staysInRepeats(c *column, inputs []*column) bool {
	var repeats, stays int
	last := map[string]int{}
	for _, at := range slices.Sorted(slices.Values(tr.sample)) {
		var setting []byte
		for _, input := range inputs {
			setting = binary.LittleEndian.AppendUint64(setting, math.Float64bits(input.values[at]))
		}
		if before, seen := last[string(setting)]; seen && tr.target.values[before] != tr.target.values[at] {
			repeats++
			if c.values[before] == c.values[at] {
				stays++
			}
		}
		last[string(setting)] = at
	}
	return repeats >= fewestToJudge && 4*stays >= 3*repeats
}

// place is where a column stands. Tables list the inputs first, and the results together.
type place struct {
	afterTarget  bool // and the target stands after an input
	afterOutcome bool // also after another outcome, with no input that follows the target before it
	amongResults bool // after the target, or with no input between the two
}

func (tr *trainer) placeOf(c *column) place {
	at := slices.Index(tr.columns, c)
	target := slices.Index(tr.columns, tr.target)
	between := tr.columns[min(at, target)+1 : max(at, target)]
	adjoins := !slices.ContainsFunc(between, (*column).isInput)
	after := at > target && slices.ContainsFunc(tr.columns[:target], (*column).isInput)
	return place{
		afterTarget:  after,
		afterOutcome: after && adjoins && slices.ContainsFunc(between, (*column).isResult),
		amongResults: after || adjoins,
	}
}

// sureInputs leaves out the columns that may be results themselves. Settings that move together
// predict each other, so a column of unknown name counts only from the other side of the target,
// or for a column with the symbol of a result.
func (tr *trainer) sureInputs(c *column, place place) []*column {
	if resultSymbol.MatchString(c.hints.words) {
		return tr.inputsBeside(c)
	}
	before := tr.columns[:slices.Index(tr.columns, tr.target)]
	return tr.those(func(other *column) bool {
		isSure := other.included || other.hints.namesInput() || other.few != nil || other.levels != nil
		return other.isInput() && other != c && (isSure || place.afterTarget && slices.Contains(before, other))
	})
}

// filledOnlyWithTarget recognises what was read off the same section as the target.
func (tr *trainer) filledOnlyWithTarget(c *column) bool {
	const fewestBlanks = 3
	if len(tr.welds)-len(tr.rows) < fewestBlanks || 10*filled(c.values) < 9*len(tr.rows) {
		return false
	}
	isKnownWithout := func(c *column) bool {
		return slices.ContainsFunc(tr.welds, func(i int) bool { return tr.target.isGap(i) && !c.isGap(i) })
	}
	return !isKnownWithout(c) && slices.ContainsFunc(tr.inputs(), isKnownWithout)
}

// findFormulas leaves out the inputs that are worked out from a result. Any term of a formula can be
// written in the others, so an input must also show that it is the one that was worked out.
func (tr *trainer) findFormulas(ctx context.Context) {
	for _, c := range slices.Backward(tr.outwards()) {
		isWorked := workedWords.MatchString(c.hints.words) || derivedWords.MatchString(c.hints.words)
		if ctx.Err() != nil || !c.isGuessedInput() || c.levels != nil || c.hints.namesInput() && !isWorked {
			continue
		}
		numbers := tr.those(func(other *column) bool { return other.isUsed() && other.levels == nil })
		terms := tr.formulaOf(c, numbers, func(term *column) bool { return !term.isInput() })
		results := slices.DeleteFunc(slices.Clone(terms), (*column).isInput)
		if len(results) == 0 {
			continue
		}
		if len(results) > 1 || isWorked && len(terms) > 1 ||
			!isWorked && tr.explained(c, tr.inputsBeside(c)) >= wellExplained {
			reason := fmt.Sprintf("worked out from %s, so it holds a result", fault.List(namesOf(terms)))
			c.decide(weldmodel.RoleLeftOut, codes.Formula, reason+includeHint)
		}
	}
}

// warnOfOutcomes names the inputs that stand where results do, with nothing else to go by.
func (tr *trainer) warnOfOutcomes() {
	doubtful := tr.those(func(c *column) bool {
		return c.isGuessedInput() && !c.hints.namesInput() && tr.placeOf(c).afterTarget
	})
	if len(doubtful) > 0 {
		tr.warn(codes.PossibleOutcomes, "these inputs stand to the right of the target: %s; "+
			"if they are measured after welding, name them with outcomes or ignore", fault.List(namesOf(doubtful)))
	}
}
