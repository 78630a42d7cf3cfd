package kernel

// elementwise names an operation that gives one value for each value it reads.
// The generator lists them in the same order.
type elementwise int

const (
	opAxpy elementwise = iota
	opScale
	opMul
	opSigmoid
	opTanh
	opLog1p
	opAddMatern
	opMatern
	opStandardise
)

// reduction names an operation that sums over pairs of values.
type reduction int

const (
	opDot reduction = iota
	opDistance
)

// vectorChunk bounds the length of one assembly call, which cannot be preempted.
const vectorChunk = 8192

// Dot returns Σ x·y.
func Dot[T Float](x, y []T) T { return reduce(opDot, x, y) }

// SquaredDistance returns Σ (x − y)².
func SquaredDistance[T Float](x, y []T) T { return reduce(opDistance, x, y) }

// Axpy adds a·x to dst.
func Axpy[T Float](dst []T, a T, x []T) { apply(opAxpy, dst, x, dst, a, 0, 0) }

// Scale sets dst = a·x. dst may be x.
func Scale[T Float](dst []T, a T, x []T) { apply(opScale, dst, x, x, a, 0, 0) }

// Mul sets dst = x·y, element by element. dst may be x or y.
func Mul[T Float](dst, x, y []T) { apply(opMul, dst, x, y, 0, 0, 0) }

// Sigmoid replaces each value with 1/(1 + e⁻ˣ), to within the round-off of 1. NaN stays NaN.
func Sigmoid[T Float](x []T) { apply(opSigmoid, x, x, x, 0, 0, 0) }

// SigmoidRows is Sigmoid for a matrix that may be a block of a wider one.
func SigmoidRows[T Float](m Matrix[T]) { applyRows(opSigmoid, m, m, nil, nil, 0, 0) }

// MulRows sets each row of dst to that of x times y, element by element. dst may be x.
func MulRows[T Float](dst, x Matrix[T], y []T) {
	need(len(y) == x.Cols)
	applyRows(opMul, dst, x, y, nil, 0, 0)
}

// Standardise sets each row of dst to (that of x − origin)·factor, kept within ±limit. dst may be x. NaN stays NaN.
func Standardise[T Float](dst, x Matrix[T], origin, factor []T, limit T) {
	need(len(origin) == x.Cols && len(factor) == x.Cols)
	applyRows(opStandardise, dst, x, origin, factor, -limit, limit)
}

// Tanh replaces each value with its hyperbolic tangent. NaN stays NaN.
func Tanh[T Float](x []T) { apply(opTanh, x, x, x, 0, 0, 0) }

// Log1p replaces each value with ln(1 + x). NaN stays NaN. The result
// means nothing unless x is above −1, and under a quarter of the largest number.
func Log1p[T Float](x []T) { apply(opLog1p, x, x, x, 0, 0, 0) }

// AddMatern adds (a + b·r + c·r²)·e⁻ʳ to dst, for squared distances r². The Matérn
// functions of order 1/2, 3/2 and 5/2, and their slopes, have this form.
func AddMatern[T Float](dst, squared []T, a, b, c T) { apply(opAddMatern, dst, squared, dst, a, b, c) }

// Matern replaces each squared distance with what AddMatern would add.
func Matern[T Float](x []T, a, b, c T) { apply(opMatern, x, x, x, a, b, c) }

// farSquared is a squared distance r² at which e⁻ʳ is zero.
const farSquared = 1e6

// rowwise is the operands of one call of an elementwise operation. y and z are the same for every row.
type rowwise[T Float] struct {
	dst, x, y, z          []T
	dstRow, xRow, rows, n int
	a, b, c               T
}

func apply[T Float](op elementwise, dst, x, y []T, a, b, c T) {
	need(len(x) == len(dst) && len(y) == len(dst))
	for from := 0; from < len(dst); from += vectorChunk {
		n := min(vectorChunk, len(dst)-from)
		r := rowwise[T]{dst: dst[from:], x: x[from:], y: y[from:], rows: 1, n: n, a: a, b: b, c: c}
		r.run(op)
	}
}

func applyRows[T Float](op elementwise, dst, x Matrix[T], y, z []T, a, b T) {
	need(dst.Rows == x.Rows && dst.Cols == x.Cols && dst.whole() && x.whole())
	rows := max(vectorChunk/max(x.Cols, 1), 1)
	for top := 0; top < x.Rows && x.Cols > 0; top += rows {
		r := rowwise[T]{
			dst: dst.Data[top*dst.Stride:], x: x.Data[top*x.Stride:], y: y, z: z,
			dstRow: dst.Stride, xRow: x.Stride, rows: min(rows, x.Rows-top), n: x.Cols, a: a, b: b,
		}
		r.run(op)
	}
}

func reduce[T Float](op reduction, x, y []T) T {
	need(len(x) == len(y))
	var sum [1]T
	for from := 0; from < len(x); from += vectorChunk {
		reduceChunk(op, sum[:], x[from:], y[from:], 0, 0, min(vectorChunk, len(x)-from))
	}
	return sum[0]
}

// addRowDots adds to dst the dot product of each row of x with that of y. A row step of zero repeats y's one row.
func addRowDots[T Float](dst []T, x Matrix[T], y []T, yRow int) {
	need(x.whole() && len(dst) == x.Rows)
	rows := max(vectorChunk/max(x.Cols, 1), 1)
	for from := 0; from < x.Cols; from += vectorChunk {
		for top := 0; top < x.Rows; top += rows {
			sums := dst[top:min(top+rows, x.Rows)]
			n := min(vectorChunk, x.Cols-from)
			reduceChunk(opDot, sums, x.Data[top*x.Stride+from:], y[top*yRow+from:], x.Stride, yRow, n)
		}
	}
}
