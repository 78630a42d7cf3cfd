package intake

import (
	"slices"
	"strconv"
	"strings"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/table"
)

// chooseTarget takes the column that is named as a width, and only without one the last.
func (tr *trainer) chooseTarget() error {
	if tr.target != nil {
		return nil
	}
	widths := tr.those((*column).isPlainWidth)
	if len(widths) == 0 {
		widths = tr.those(tr.isSomeWidth)
	}
	if len(widths) == 0 {
		return tr.takeLastColumn()
	}
	free := slices.DeleteFunc(slices.Clone(widths), (*column).isResult)
	switch {
	case len(free) > 1:
		return refuseTarget(free, "more than one column could be the width")
	case len(free) == 1:
		tr.target = free[0]
	default:
		first := slices.IndexFunc(tr.namedOutcomes, func(c *column) bool { return slices.Contains(widths, c) })
		tr.target = tr.namedOutcomes[first]
	}
	tr.target.decide(weldmodel.RoleTarget, codes.NamedWidth, "named as a width; target names another")
	return nil
}

func refuseTarget(candidates []*column, cause string) error {
	var details []fault.Detail
	for _, c := range candidates {
		details = append(details, fault.Detail{Field: "target", Column: c.Label(), Message: "could be the target"})
	}
	return fault.New(fault.Invalid, codes.NoTarget,
		"%s; name the target with target, as one of: %s", cause, fault.List(namesOf(candidates))).With(details...)
}

func namesOf(columns []*column) []string {
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.Name
	}
	return names
}

func (c *column) mayBeTarget() bool {
	isFree := c.role == "" && !c.included || c.role == weldmodel.RoleOutcome
	return isFree && !c.hints.note && !c.hints.date && !c.hints.limit && !c.hints.prediction
}

// isPlainWidth takes width_1 and width_2 too, as neither is more the width than the other.
func (c *column) isPlainWidth() bool {
	return c.mayBeTarget() && weldmodel.NamesWidth(strings.TrimRight(c.Name, "0123456789"))
}

// isSomeWidth recognises a measured width with more to its name, such as top_width, and "W (mm)".
func (tr *trainer) isSomeWidth(c *column) bool {
	words := c.hints.words
	named := widthWords.MatchString(words) && (c.hints.meaning == measureName || c.hints.meaning == resultName)
	if !c.mayBeTarget() || !named && (words != "w" || !isLength(c.Unit)) {
		return false
	}
	if spreadWords.MatchString(words) || resultWords.MatchString(words) { // of a crack, or of the heat-affected zone
		return false
	}
	if !newProfile(c.Column, tr.welds).isNumeric(c.hints) {
		return false
	}
	return c.hints.meaning == resultName || fewValues(c.read(tr.welds)) == nil
}

func isLength(unit string) bool {
	return slices.ContainsFunc([]string{"mm", "um", "cm", "in"}, func(known string) bool {
		return table.SameUnit(unit, known)
	})
}

// takeLastColumn passes over only the columns that options or their own names rule out.
func (tr *trainer) takeLastColumn() error {
	for at, c := range slices.Backward(tr.columns) {
		isLabel := c.hints.part || c.hints.station || slices.Contains(weldIDKeys, table.Key(c.Name))
		if !c.mayBeTarget() || isLabel {
			continue
		}
		if c.isResult() {
			tr.target = tr.namedOutcomes[0]
			tr.target.decide(weldmodel.RoleTarget, codes.Named, "the first that outcomes names")
			return nil
		}
		if slices.ContainsFunc(tr.columns, func(c *column) bool { return c.code == codes.Prediction }) {
			return refuseTarget(tr.those((*column).mayBeTarget), "the table holds predictions, and no measured width")
		}
		tr.target = c
		c.decide(weldmodel.RoleTarget, codes.LastColumn, "the last column, as none is named as a width")
		if slices.ContainsFunc(tr.columns[at+1:], func(later *column) bool { return later.role == "" }) {
			tr.warn(codes.TargetAssumed,
				"%s was taken as the target, since the columns after it cannot be; pass target to choose another",
				c.Name)
		}
		return nil
	}
	return fault.New(fault.Invalid, codes.NoTarget, "no column is left to be the target; pass target")
}

// checkAssumedTarget refuses a last column of text or ids, or one that is worked out from others.
// Results may well rise in steps of one.
func (tr *trainer) checkAssumedTarget() error {
	if tr.target == nil || tr.target.code != codes.LastColumn {
		return nil
	}
	probe := &column{Column: tr.target.Column, hints: tr.target.hints}
	_ = probe.classify(tr.rows, tr.table.Len()) // only an included column can fail
	isMeasured := probe.isInput() && probe.levels == nil || probe.code == codes.RowCounter
	others := tr.those(func(c *column) bool { return c.isUsed() && c.levels == nil && c != tr.target })
	last := "the last column, " + strconv.Quote(probe.Label())
	if !isMeasured {
		reason := strings.TrimSuffix(probe.reason, includeHint)
		return refuseTarget(others, last+", does not look like a measurement ("+reason+")")
	}
	if terms := tr.formulaOf(tr.target, others, (*column).isUsed); len(terms) > 1 {
		return refuseTarget(append(others, tr.target), last+", is worked out from "+fault.List(namesOf(terms)))
	}
	named := slices.DeleteFunc(others, func(c *column) bool { return !c.isNamedResult() })
	if len(named) > 0 && (tr.target.hints.namesInput() || tr.target.hints.meaning == derivedName) {
		return refuseTarget(append(named, tr.target), last+", is not named as a measured result, and others are")
	}
	return nil
}

// isNamedResult reports whether name and values agree that the column was measured on the weld.
func (c *column) isNamedResult() bool {
	return c.hints.meaning == resultName || c.hints.meaning == measureName && c.few == nil
}
