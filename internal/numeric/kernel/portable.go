package kernel

import "math"

// portablePanel works on four columns at once, which gives the processor four independent sums.
func (p *product[T]) portablePanel(at panel) {
	end := at.left + at.cols
	for i := at.top; i < at.top+at.rows; i++ {
		for j := at.left; j < end; {
			var sums [4]T
			width := 1
			if j+len(sums) <= end && !p.distance {
				sums = p.sumFour(i, j, at)
				width = len(sums)
			} else {
				sums[0] = p.sumOne(i, j, at)
			}
			for _, sum := range sums[:width] {
				var start T
				if len(p.start.data) > 0 {
					start = p.start.data[i*p.start.row+j]
				}
				p.dst.data[i*p.dst.row+j] = start + p.scale*sum
				j++
			}
		}
	}
}

func (p *product[T]) sumFour(i, j int, at panel) [4]T {
	var s0, s1, s2, s3 T
	left, right := p.left, p.right
	l := i*left.row + at.first*left.col
	r := at.first*right.row + j
	for range at.depth {
		a := left.data[l]
		b := right.data[r : r+4 : r+4]
		s0 += a * b[0]
		s1 += a * b[1]
		s2 += a * b[2]
		s3 += a * b[3]
		l += left.col
		r += right.row
	}
	return [4]T{s0, s1, s2, s3}
}

func (p *product[T]) sumOne(i, j int, at panel) T {
	var sum T
	for k := at.first; k < at.first+at.depth; k++ {
		a, b := p.left.data[i*p.left.row+k*p.left.col], p.right.data[k*p.right.row+j]
		if p.distance {
			a -= b
			b = a
		}
		sum += a * b
	}
	return sum
}

func (r *rowwise[T]) portable(op elementwise) {
	for i := range r.rows {
		r.portableRow(op, r.dst[i*r.dstRow:][:r.n], r.x[i*r.xRow:][:r.n])
	}
}

func (r *rowwise[T]) portableRow(op elementwise, dst, x []T) {
	y := r.y
	a, b, c := r.a, r.b, r.c
	switch op {
	case opAxpy:
		for i, v := range x {
			dst[i] = y[i] + a*v
		}
	case opScale:
		for i, v := range x {
			dst[i] = a * v
		}
	case opMul:
		for i, v := range x {
			dst[i] = v * y[i]
		}
	case opSigmoid:
		each(dst, x, func(v float64) float64 { return 1 / (1 + math.Exp(-v)) })
	case opTanh:
		each(dst, x, math.Tanh)
	case opLog1p:
		each(dst, x, math.Log1p)
	case opStandardise:
		for i, v := range x {
			dst[i] = min(max((v-y[i])*r.z[i], a), b)
		}
	case opAddMatern:
		for i, v := range x {
			dst[i] = y[i] + maternAt(v, a, b, c)
		}
	case opMatern:
		for i, v := range x {
			dst[i] = maternAt(v, a, b, c)
		}
	}
}

func maternAt[T Float](squared, a, b, c T) T {
	squared = min(max(squared, 0), farSquared)
	root := math.Sqrt(float64(squared))
	return (a + b*T(root) + c*squared) * T(math.Exp(-root))
}

func each[T Float](dst, x []T, f func(float64) float64) {
	for i, v := range x {
		dst[i] = T(f(float64(v)))
	}
}

func portableReduce[T Float](op reduction, dst, x, y []T, xRow, yRow, n int) {
	for row := range dst {
		var sum T
		others := y[row*yRow:][:n]
		for i, a := range x[row*xRow:][:n] {
			b := others[i]
			if op == opDistance {
				a -= b
				b = a
			}
			sum += a * b
		}
		dst[row] += sum
	}
}

func (e *elimination[T]) portable(data []T, start, step, rows, cols int) {
	for i := range rows {
		row := data[start+i*step:][:cols]
		for k := range i {
			Axpy(row, -e[i][k], data[start+k*step:][:cols])
		}
		Scale(row, e[i][i], row)
	}
}
