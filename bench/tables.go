package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"thinwall/internal/models/weldmodel"
	"thinwall/internal/table"
	"thinwall/internal/weld/intake"
)

// mostOutcomes counts the target too.
const mostOutcomes = 3

// source says where a real table is, and how it is read.
type source struct {
	name, path string
	columns    intake.Options
	served     bool // as well as trained on
}

func (l *lab) sources() []source {
	folded := intake.Options{Group: "group", Ignore: []string{"fold"}}
	return []source{
		{"laser-ti64", filepath.Join(l.data, "weld", "laser-ti64.csv"), folded, false},
		{"steel-copper", filepath.Join(l.data, "files", "quoted_blanks_units_typos.csv"),
			intake.Options{Target: "weld_width_steel"}, true},
		{"laser-316l", filepath.Join(l.data, "weld", "laser-316l.csv"), folded, false},
		{"energy", filepath.Join(l.data, "files", "energy_greek_empty_sheets.xlsx"), intake.Options{}, true},
		{"concrete", filepath.Join(l.sets, "report-large", "modeldata-concrete.csv"), folded, true},
		{"radar", filepath.Join(l.sets, "report-large", "robustbase-radarimage.csv"), folded, true},
	}
}

// realTable has mostOutcomes. Those that its source lacks are synthetic.
type realTable struct {
	source
	inputs       []weldmodel.Variable
	x            []float64
	groups       []int
	outcomes     []weldmodel.Outcome // the target first
	realOutcomes int
}

// readTable gives nil for a table that is not there, which the report then names.
func (l *lab) readTable(s source) (*realTable, error) {
	file, err := os.ReadFile(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		l.report.lack(s.path)
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	cells, err := table.Read(l.ctx, bytes.NewReader(file), table.Options{})
	if err != nil {
		return nil, err
	}
	data, _, err := intake.Training(l.ctx, cells, s.columns)
	if err != nil {
		return nil, err
	}
	return newRealTable(s, data, l.seed), nil
}

// newRealTable keeps the rows that have every outcome, since the peers take no others.
func newRealTable(s source, data *weldmodel.Dataset, seed uint64) *realTable {
	data.Outcomes = data.Outcomes[:min(len(data.Outcomes), mostOutcomes-1)]
	var whole []int
	for i, y := range data.Y {
		lacks := func(o weldmodel.Outcome) bool { return math.IsNaN(o.Y[i]) }
		if !math.IsNaN(y) && !slices.ContainsFunc(data.Outcomes, lacks) {
			whole = append(whole, i)
		}
	}
	data = data.Select(whole)
	t := &realTable{source: s, inputs: data.Inputs, x: data.X, groups: data.Groups}
	if t.groups == nil {
		t.groups = whole
	}
	t.outcomes = append([]weldmodel.Outcome{{Variable: data.Target, Y: data.Y}}, data.Outcomes...)
	t.realOutcomes = len(t.outcomes)
	random := rand.New(rand.NewPCG(seed, 3))
	for len(t.outcomes) < mostOutcomes {
		t.outcomes = append(t.outcomes, t.derive(len(t.outcomes), random))
	}
	return t
}

// derive makes a synthetic outcome from the target, a curve in one input, and noise.
func (t *realTable) derive(index int, random *rand.Rand) weldmodel.Outcome {
	target := standardised(t.outcomes[0].Y)
	input := standardised(t.column(index % len(t.inputs)))
	outcome := weldmodel.Outcome{Variable: weldmodel.Variable{Name: fmt.Sprint("synthetic_", index), Unit: "mm"}}
	for i := range target {
		value := 10 + target[i] + math.Sin(input[i]) + 0.1*random.NormFloat64()
		outcome.Y = append(outcome.Y, rounded(value, 2))
	}
	return outcome
}

func standardised(values []float64) []float64 {
	mean, sd := stat.MeanStdDev(values, nil)
	scores := make([]float64, len(values))
	for i, v := range values {
		scores[i] = stat.StdScore(v, mean, sd)
	}
	return scores
}

func rounded(value float64, decimals int) float64 {
	return math.Round(value*math.Pow10(decimals)) / math.Pow10(decimals)
}

// decimalsOf is the most that any of the values is written with.
func decimalsOf(values []float64) (most int) {
	for _, v := range values {
		_, decimals, _ := strings.Cut(text(v), ".")
		most = max(most, len(decimals))
	}
	return most
}

func (t *realTable) rows() int { return len(t.groups) }

func (t *realTable) column(input int) []float64 {
	values := make([]float64, t.rows())
	for i := range values {
		values[i] = t.x[i*len(t.inputs)+input]
	}
	return values
}

// title names the table with so many of its outcomes.
func (t *realTable) title(outcomes int) string {
	title := fmt.Sprintf("%s, %d × %d", t.name, t.rows(), len(t.inputs))
	if outcomes > t.realOutcomes {
		title += fmt.Sprintf(", with %d of %d outcomes synthetic", outcomes-t.realOutcomes, outcomes)
	}
	return title
}

// nearby draws rows of the table, and moves each input by up to a twentieth of its range, within that range.
func (t *realTable) nearby(count int, seed uint64) welds {
	random := rand.New(rand.NewPCG(seed, 4))
	data := &weldmodel.Dataset{Inputs: t.inputs, X: make([]float64, count*len(t.inputs)), Y: make([]float64, count)}
	drawn := make([]int, count)
	for i := range drawn {
		drawn[i] = random.IntN(t.rows())
	}
	for j := range t.inputs {
		values := t.column(j)
		least, most := slices.Min(values), slices.Max(values)
		decimals := decimalsOf(values)
		for i, row := range drawn {
			moved := rounded(values[row]+(most-least)*(random.Float64()-0.5)/10, decimals)
			data.X[i*len(t.inputs)+j] = min(max(moved, least), most)
		}
	}
	return welds{data}
}

// limits are the members that give a weld two limits on each of so many outcomes. They hold 80 % of the table.
func (t *realTable) limits(outcomes int) string {
	object := func(o weldmodel.Outcome) string {
		return fmt.Sprintf(`{"lower":%.4g,"upper":%.4g}`, quantile(o.Y, 0.1), quantile(o.Y, 0.9))
	}
	members := `,"limits":` + object(t.outcomes[0])
	if further := t.outcomes[1:outcomes]; len(further) > 0 {
		named := func(k int) string { return fmt.Sprintf("%q:%s", further[k].Name, object(further[k])) }
		members += `,"outcome_limits":{` + joined(len(further), named) + "}"
	}
	return members
}

// csv is the table as peers/regressors.py describes it.
func (t *realTable) csv(outcomes int) []byte {
	file := bytes.NewBufferString("group")
	for _, input := range t.inputs {
		file.WriteString("," + heading(input))
	}
	for _, outcome := range t.outcomes[:outcomes] {
		file.WriteString("," + heading(outcome.Variable))
	}
	for i, group := range t.groups {
		inputs := joined(len(t.inputs), func(j int) string { return text(t.x[i*len(t.inputs)+j]) })
		results := joined(outcomes, func(k int) string { return text(t.outcomes[k].Y[i]) })
		fmt.Fprintf(file, "\n%d,%s,%s", group, inputs, results)
	}
	return file.Bytes()
}
