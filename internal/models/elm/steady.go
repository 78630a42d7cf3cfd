package elm

const (
	// A steady input's variance within a group is at most steadyShare of its whole variance.
	steadyShare = 0.25
	// Together, the steady inputs explain at most about feltShare of the targets' variance within groups.
	feltShare = 0.3
)

// steadied takes the scatter off the inputs that were meant to be the same throughout a group.
//
// A logged current scatters about its setting, and much of that is the sensor's. A fit that allows
// each group an error of its own learns mostly from differences within groups. It would find that
// the current does next to nothing, and put the differences between settings down to chance.
func (d Data) steadied() Data {
	groups := d.groups()
	if len(groups) == len(d.Points) {
		return d
	}
	means, scatters := d.measureScatter(groups)
	loose := false
	d.groupMeans = means
	for j, s := range scatters {
		within := s.within / float64(len(d.Points)-len(groups))
		whole := (s.within + s.between) / float64(len(d.Points)-1)
		felt := s.withinProduct*s.withinProduct > feltShare/float64(d.Inputs)*s.within*s.target
		if within <= steadyShare*whole && !felt {
			d.steady = append(d.steady, j)
		} else {
			loose = true
		}
	}
	if !loose {
		d.Points = mergeGroups(d.Points)
	}
	return d
}

// groups lists each group's points, in the order of the groups' numbers.
func (d Data) groups() (groups [][]Point) {
	points := byGroup(d.Points)
	first := 0
	for i := 1; i <= len(points); i++ {
		if i == len(points) || points[i].Group != points[first].Group {
			groups = append(groups, points[first:i])
			first = i
		}
	}
	return groups
}

// scatter holds the sums of squares and products of one input and the target.
type scatter struct {
	between, within       float64 // of the input
	withinProduct, target float64 // within groups
}

// measureScatter also gives the mean inputs of each group of several points.
func (d Data) measureScatter(groups [][]Point) (map[int][]float64, []scatter) {
	means := map[int][]float64{}
	scatters := make([]scatter, d.Inputs)
	overall, _ := d.centre(d.Points)
	row := make([]float64, d.Inputs)
	for _, group := range groups {
		mean, target := d.centre(group)
		if len(group) > 1 {
			means[group[0].Group] = mean
		}
		for _, point := range group {
			d.Read(point.Row, row)
			miss := point.mean() - target
			for j, v := range row {
				s := &scatters[j]
				s.between += (mean[j] - overall[j]) * (mean[j] - overall[j])
				s.within += (v - mean[j]) * (v - mean[j])
				s.withinProduct += (v - mean[j]) * miss
				s.target += miss * miss
			}
		}
	}
	return means, scatters
}

// centre gives the points' mean inputs and target. A running mean keeps a constant exact.
func (d Data) centre(points []Point) (inputs []float64, target float64) {
	inputs = make([]float64, d.Inputs)
	row := make([]float64, d.Inputs)
	for i, point := range points {
		d.Read(point.Row, row)
		for j, v := range row {
			inputs[j] += (v - inputs[j]) / float64(i+1)
		}
		target += (point.mean() - target) / float64(i+1)
	}
	return inputs, target
}

// mergeGroups makes each group one setting, in the place of its first point.
func mergeGroups(points []Point) (merged []Point) {
	places := map[int]int{}
	for _, point := range points {
		place, known := places[point.Group]
		if !known {
			place = len(merged)
			places[point.Group] = place
			merged = append(merged, Point{Row: point.Row, Group: point.Group})
		}
		setting := &merged[place]
		setting.Y = append(setting.Y, point.Y...)
		setting.Blur = max(setting.Blur, point.Blur)
	}
	return merged
}
