package request

import (
	"fmt"
	"strings"
	"time"

	"thinwall/internal/numeric/bounds"
	"thinwall/internal/platform/codes"
	"thinwall/internal/platform/fault"
	"thinwall/internal/table"
	"thinwall/internal/weld"
)

var limitFields = []string{"lower", "upper"}

// readLimits gives no limits if one of them cannot be read.
func (d *decoder) readLimits(field string) (limits bounds.Limits) {
	if !d.optionalObject(field, `must be an object such as {"lower":15,"upper":17}`) {
		return limits
	}
	before := len(d.problems)
	for side := range d.knownFields(limitFields...) {
		if side == "lower" {
			limits.Lower = d.readLimit(field, side)
		} else {
			limits.Upper = d.readLimit(field, side)
		}
	}
	if problem := weld.CheckLimits(field, limits); problem != nil && len(d.problems) == before {
		d.problems = append(d.problems, *problem)
	}
	if len(d.problems) > before {
		return bounds.Limits{}
	}
	return limits
}

// readLimit names its field only for a value that is no plain number.
func (d *decoder) readLimit(field, side string) *float64 {
	if limit, ok := d.Float(); ok {
		return &limit
	}
	return d.optionalNumber(field + "." + side)
}

// readOutcomeLimits goes by the model's Outcomes.
func (r *inputReader) readOutcomeLimits() []bounds.Limits {
	if !r.optionalObject("outcome_limits", `must be an object such as {"depth":{"lower":3.5}}`) {
		return nil
	}
	limits := make([]bounds.Limits, len(r.model.Outcomes))
	for name := range r.Members() {
		field := "outcome_limits." + string(name)
		outcome := r.outcomeNames.lookUp(r.model, name, findOutcome)
		switch k := outcome.index; {
		case !outcome.found:
			r.problem(codes.UnknownOutcome, field, r.Value().Text,
				"is no outcome of this model, which predicts "+fault.List(r.model.ResultNames()))
		case k == 0:
			r.problem(codes.UnknownOutcome, field, r.Value().Text, "is the model's target, whose limits go in limits")
		case !limits[k-1].IsZero():
			r.problem(codes.Repeated, field, r.Value().Text, "is given twice")
		default:
			if outcome.wrongUnit != nil {
				r.problem(codes.WrongUnit, field, nil, outcome.wrongUnit.Error())
			}
			limits[k-1] = r.readLimits(field)
		}
	}
	return limits
}

// readTags leaves out those that are null or blank. It keeps one more than may be, for the service to refuse.
func (d *decoder) readTags() map[string]string {
	if !d.optionalObject("tags", `must be an object such as {"lot":"7"}`) {
		return nil
	}
	tags := map[string]string{}
	for member := range d.Members() {
		name := string(member)
		value := d.optionalText("tags." + name)
		if _, repeated := tags[name]; repeated {
			d.problem(codes.Repeated, "tags."+name, nil, "is given twice")
		} else if value != "" && len(tags) <= weld.MaxTags {
			tags[name] = value
		}
	}
	return tags
}

func (d *decoder) time(field string) time.Time {
	text := d.text(field)
	if text == "" {
		return time.Time{}
	}
	parsed, err := table.ParseTime(text, time.UTC)
	if err != nil {
		d.problem(codes.NotATime, field, []byte(text), fmt.Sprintf("%q %v", fault.Clip(text), err))
	}
	return parsed
}

// maxReasonBytes bounds a reason that a history keeps.
const maxReasonBytes = 500

func (d *decoder) reason() string {
	reason := d.text("reason")
	if len(reason) > maxReasonBytes {
		d.problem(codes.TooLong, "reason", nil, fmt.Sprintf("is over %d bytes", maxReasonBytes))
	}
	return strings.ReplaceAll(reason, "\x00", " ") // which PostgreSQL cannot store
}

// Reason decodes why a weld is excluded.
func (b *Body) Reason() (reason string, err error) {
	const example = `{"reason":"test coupon"}`
	text, err := b.json(example, nil)
	if err != nil {
		return "", err
	}
	d := newDecoder(text)
	if d.object("body", example) {
		for range d.knownFields("reason") {
			reason = d.reason()
		}
		d.require("reason", reason != "")
	}
	return reason, d.finish()
}
