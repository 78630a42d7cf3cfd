package weldmodel

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"thinwall/internal/models/elm"
	"thinwall/internal/numeric/parallel"
)

const (
	// enoughUnits held out give errors to a few per cent, so further folds are skipped.
	enoughUnits = 1000
	// Past largeSettings, a table has folds that split into halves or thirds.
	largeSettings = 200
	largeFolds    = 6
)

// split sorts a table's rows into distinct settings, the settings into units
// that must be held out together, and the units into folds. Targets play no part.
type split struct {
	points  []elm.Point // in random order; Group is the unit
	rows    [][]int     // each point's rows
	fold    []int       // each unit's fold
	folds   int         // how many, from the first, are held out in turn
	batches []batch
	// nominal counts the settings that differ by more than logging jitter.
	nominal int
	// ungrouped is set when groups or weld ids had to be ignored, since they tie all rows together.
	ungrouped bool
}

func newSplit(ctx context.Context, data *Dataset, e encoder, seed uint64) *split {
	random := rand.New(rand.NewPCG(seed, 2))
	s := &split{rows: distinctRows(ctx, data, e)}
	random.Shuffle(len(s.rows), func(i, j int) { s.rows[i], s.rows[j] = s.rows[j], s.rows[i] })
	var clusters []int
	clusters, s.nominal = nominalSettings(ctx, data, e, s.rows)
	jitter := make([]int, len(data.Y))
	for i, cluster := range clusters {
		for _, row := range s.rows[i] {
			jitter[row] = cluster + 1
		}
	}
	s.rows = smallBatchesFirst(s.rows, findBatches(data, e, s.rows))
	s.batches = findBatches(data, e, s.rows)
	units, count := s.findUnits(data, jitter)
	targets := make([]float64, 0, len(data.Y))
	sizes := make([]int, count)
	s.points = make([]elm.Point, len(s.rows))
	for i, rows := range s.rows {
		for _, row := range rows {
			targets = append(targets, data.Y[row])
		}
		s.points[i] = elm.Point{Row: rows[0], Y: targets[len(targets)-len(rows):], Group: units[i]}
		sizes[units[i]]++
	}
	s.deal(sizes)
	return s
}

// distinctRows gathers the rows that have equal inputs. If ctx ends, it hurries to a useless result.
func distinctRows(ctx context.Context, data *Dataset, e encoder) [][]int {
	order := make([]int, len(data.Y))
	for i := range order {
		order[i] = i
	}
	comparisons := 0
	ended := false
	slices.SortFunc(order, func(a, b int) int {
		comparisons++
		if comparisons%65536 == 0 {
			ended = parallel.Yield(ctx) != nil
		}
		if ended {
			return 0
		}
		return cmp.Or(e.compare(data.row(a), data.row(b)), a-b)
	})
	var settings [][]int
	start := 0
	for i := 1; i <= len(order); i++ {
		if i == len(order) || e.compare(data.row(order[start]), data.row(order[i])) != 0 {
			settings = append(settings, order[start:i])
			start = i
		}
	}
	return settings
}

// findUnits ties settings together by jitter, weld ids and groups. If that leaves one unit,
// it gives up the groups, or else the ids, or both.
func (s *split) findUnits(data *Dataset, jitter []int) (units []int, count int) {
	byJitter := links(s.rows, jitter, func(cluster int) bool { return cluster > 0 })
	byID := links(s.rows, data.WeldIDs, func(id string) bool { return id != "" })
	byGroup := links(s.rows, data.Groups, func(int) bool { return true })
	for _, kept := range [][]link{slices.Concat(byID, byGroup), byID, byGroup, nil} {
		units, count = join(len(s.rows), slices.Concat(byJitter, kept))
		if count > 1 {
			break
		}
		s.ungrouped = true
	}
	return units, count
}

// link ties two settings together.
type link struct{ first, second int }

// links ties together the settings whose rows share a label that counts. labels has one a row, or none.
func links[T comparable](settings [][]int, labels []T, counts func(T) bool) []link {
	var found []link
	first := map[T]int{}
	for i := 0; len(labels) > 0 && i < len(settings); i++ {
		for _, row := range settings[i] {
			if !counts(labels[row]) {
				continue
			}
			if other, seen := first[labels[row]]; !seen {
				first[labels[row]] = i
			} else if other != i {
				found = append(found, link{other, i})
			}
		}
	}
	return found
}

// join numbers the sets of settings that links tie together.
func join(settings int, links []link) (units []int, count int) {
	parent := make([]int, settings)
	for i := range parent {
		parent[i] = i
	}
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for _, l := range links {
		a, b := root(l.first), root(l.second)
		parent[max(a, b)] = min(a, b)
	}
	units = make([]int, settings)
	for i := range units {
		if root(i) == i {
			units[i] = count
			count++
		} else {
			units[i] = units[root(i)]
		}
	}
	return units, count
}

// large tells whether the table has so many settings, in enough units, that folds may share a search.
func (s *split) large() bool { return len(s.points) > largeSettings && len(s.fold) >= 2*largeFolds }

// wantedFolds gives a small table more folds: its fits are cheap, and miss every unit that they lose.
func (s *split) wantedFolds() int {
	units := len(s.fold)
	switch {
	case len(s.points) <= 16:
		return units
	case s.large():
		return largeFolds
	case units <= 40 && len(s.points) <= 600:
		return 10
	default:
		return 5
	}
}

// deal gives each unit in turn to the fold with the fewest settings.
func (s *split) deal(sizes []int) {
	s.fold = make([]int, len(sizes))
	folds := min(s.wantedFolds(), len(sizes))
	load := make([]int, folds)
	units := make([]int, folds)
	for unit, size := range sizes {
		fold := slices.Index(load, slices.Min(load))
		s.fold[unit] = fold
		load[fold] += size
		units[fold]++
	}
	for held := 0; s.folds < folds && held < enoughUnits; s.folds++ {
		held += units[s.folds]
	}
}

// without lists the points outside some folds.
func (s *split) without(folds ...int) []elm.Point {
	held := func(p elm.Point) bool { return slices.Contains(folds, s.fold[p.Group]) }
	return slices.DeleteFunc(slices.Clone(s.points), held)
}
