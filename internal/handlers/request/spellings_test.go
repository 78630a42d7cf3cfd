package request_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/platform/codes"
)

func TestEachWeldOfAnArrayHasItsNamesJudged(t *testing.T) {
	model := smallModel(t)
	model.Outcomes = []*weldmodel.Model{
		{Target: weldmodel.Input{Variable: weldmodel.Variable{Name: "depth", Unit: "mm"}}},
	}
	for names, want := range map[[2]string]codes.Code{
		{"a", "depth"}:           "",
		{"A (mm)", "Depth (mm)"}: "",
		{"a (m)", "depth"}:       codes.WrongUnit,
		{"a", "depth (m)"}:       codes.WrongUnit,
		{"a", "width"}:           codes.UnknownOutcome,
		{"a", "a"}:               codes.UnknownOutcome,
	} {
		weld := `{"inputs":{"` + names[0] + `":1,"b":"x"},"outcome_limits":{"` + names[1] + `":{"lower":2}}}`
		list, err := open(t, "["+strings.Repeat(weld+",", 2)+weld+"]").Welds(model)
		require.NoError(t, err)
		for i := range 3 {
			if read := list.At(i); want == "" {
				require.Nil(t, read.Flaw, names)
				assert.Equal(t, new(2.0), read.Label.OutcomeLimits[0].Lower, names)
			} else {
				require.NotNil(t, read.Flaw, names)
				assert.Equal(t, want, read.Flaw.Problems[0].Code, names)
			}
		}
	}
}
