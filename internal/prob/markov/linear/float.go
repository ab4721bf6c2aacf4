package linear

import (
	"math"
	"runtime"

	"github.com/savant/savant/internal/base/budget"
)

// Float solves one system in floating point, for any number of right-hand sides.
type Float interface {
	// Solve replaces b by the solution.
	Solve(b []float64)
}

const (
	// Up to this many rows, elimination is tried first.
	smallFloatSystem = 20_000
	// The work that elimination may take, for each entry, when there is another way.
	floatWorkPerEntry = 200
)

// Rows lists the moves of a system whose weights are chances. Rows share their lists of chances.
type Rows struct {
	Start   []int32 // of each row's columns, and then their end
	Columns []int32 // the number of rows stands for leaving the component
	Lists   []int32 // by row: which list holds its chances
	Chances [][]float64
}

func (r *Rows) size() int32 { return int32(len(r.Lists)) }

func (r *Rows) row(i int32) ([]int32, []float64) {
	return r.Columns[r.Start[i]:r.Start[i+1]], r.Chances[r.Lists[i]]
}

// spelledOut returns the moves inside the component, and each row's chance of leaving it.
func (r *Rows) spelledOut() (a *matrix[float64], leaks []float64) {
	a, leaks = &matrix[float64]{}, make([]float64, r.size())
	a.gather(len(leaks), func(visit func(from, to int32, weight float64)) {
		clear(leaks)
		for i := range r.size() {
			columns, chances := r.row(i)
			for k, j := range columns {
				if j == r.size() {
					leaks[i] += chances[k]
				} else {
					visit(i, j, chances[k])
				}
			}
		}
	})
	return a, leaks
}

// inOrder returns the rows in another order, and the new place of each.
func (r *Rows) inOrder(order []int32) (ordered *Rows, position []int32) {
	position = make([]int32, len(order)+1)
	for at, i := range order {
		position[i] = int32(at)
	}
	position[len(order)] = r.size()
	ordered = &Rows{make([]int32, 1, len(r.Start)), make([]int32, 0, len(r.Columns)), make([]int32, len(order)), r.Chances}
	for at, i := range order {
		for _, j := range r.Columns[r.Start[i]:r.Start[i+1]] {
			ordered.Columns = append(ordered.Columns, position[j])
		}
		ordered.Start, ordered.Lists[at] = append(ordered.Start, int32(len(ordered.Columns))), r.Lists[i]
	}
	return ordered, position[:len(order)]
}

// NewFloat prepares a system.
//
// Elimination is the most accurate way, and serves while it fills in little.
// Sweeps serve a large component that is left after few steps backward, such as a
// fight with some healing. Multigrid serves one that wanders for long.
func NewFloat(m *budget.Meter, rows *Rows, direction Direction) Float {
	if rows.size() <= smallFloatSystem {
		a, leaks := rows.spelledOut()
		if lu := factorFloat(m, a, leaks, direction, cheapWork(a)); lu != nil {
			return lu
		}
	}
	order := downstreamOrder(m, rows)
	Tidy(len(order))
	rows, position := rows.inOrder(order)
	Tidy(len(order))
	solver := &renumbered{position: position, work: make([]float64, len(position))}
	if stepsBack(m, rows) < mostStepsBack {
		solver.solver = newSweeper(m, rows, direction)
	} else {
		solver.solver = newWandering(m, rows, direction)
	}
	return solver
}

// Tidy frees the last stage's tables before the next makes its own, if they are for that many rows.
// The collector would wait for the heap to double, and has next to nothing to scan here.
func Tidy(rows int) {
	const large = 1 << 20
	if rows > large {
		runtime.GC()
	}
}

func cheapWork(a *matrix[float64]) int64 { return smallWork + floatWorkPerEntry*int64(len(a.column)) }

func newWandering(m *budget.Meter, rows *Rows, direction Direction) Float {
	a, leaks := rows.spelledOut()
	if isNarrow(a) {
		if lu := factorFloat(m, a, leaks, direction, cheapWork(a)); lu != nil {
			return lu
		}
	}
	return newMultigrid(m, a, leaks, direction)
}

// isNarrow reports whether a component is long and thin, like a ladder, so that elimination will fill in little.
// It measures the average width of the levels of a breadth-first search.
func isNarrow(a *matrix[float64]) bool {
	const narrow = 40
	seen := make([]bool, a.size())
	seen[0] = true
	levels := 0
	for level, next := []int32{0}, []int32(nil); len(level) > 0; level, next = next, level[:0] {
		levels++
		for _, i := range level {
			columns, _ := a.row(i)
			for _, j := range columns {
				if !seen[j] {
					seen[j] = true
					next = append(next, j)
				}
			}
		}
	}
	return a.size() <= narrow*levels
}

// renumbered solves a system whose rows were put in another order.
type renumbered struct {
	position []int32
	work     []float64
	solver   Float
}

func (r *renumbered) Solve(b []float64) {
	for i, at := range r.position {
		r.work[at] = b[i]
	}
	r.solver.Solve(r.work)
	for i, at := range r.position {
		b[i] = r.work[at]
	}
}

// floatLU holds the factors of A. As in W, signs are left out off the diagonal.
type floatLU struct {
	factors[float64]
	direction Direction
}

// factorFloat eliminates without ever subtracting (Grassmann, Taksar and Heyman, 1985): a pivot is the
// sum of what leaves its row. Even a chance of 1e-100 thus keeps its digits. It returns nil after maxWork steps.
func factorFloat(m *budget.Meter, a *matrix[float64], leaks []float64, direction Direction, maxWork int64) *floatLU {
	shape := findPattern(m, a, maxWork)
	if shape == nil {
		return nil
	}
	lu := &floatLU{newFactors[float64](shape), direction}
	work, leaving := make([]float64, a.size()), append([]float64(nil), leaks...)
	for _, i := range shape.order {
		columns, weights := a.row(i)
		scatter(work, 1, columns, weights)
		for k, pivot := range shape.lower[i] {
			factor := work[pivot] * lu.inverse[pivot]
			lu.left[i][k], work[pivot] = factor, 0
			scatter(work, factor, shape.upper[pivot], lu.right[pivot])
			leaving[i] += factor * leaving[pivot]
			m.Spend(1 + len(shape.upper[pivot])/8)
		}
		pivot := leaving[i]
		for k, j := range shape.upper[i] {
			pivot += work[j]
			lu.right[i][k], work[j] = work[j], 0
		}
		lu.inverse[i], work[i] = 1/pivot, 0
		if math.IsInf(lu.inverse[i], 0) {
			budget.Exceed(budget.Digits, "this lasts too long to be solved in floating point")
		}
	}
	return lu
}

func (lu *floatLU) Solve(b []float64) {
	for _, i := range lu.order {
		if lu.direction == Forward {
			b[i] *= lu.inverse[i]
			scatter(b, b[i], lu.upper[i], lu.right[i])
		} else {
			b[i] += dot(lu.lower[i], lu.left[i], b)
		}
	}
	for at := len(lu.order) - 1; at >= 0; at-- {
		if i := lu.order[at]; lu.direction == Forward {
			scatter(b, b[i], lu.lower[i], lu.left[i])
		} else {
			b[i] = (b[i] + dot(lu.upper[i], lu.right[i], b)) * lu.inverse[i]
		}
	}
}

func dot(columns []int32, weights, x []float64) float64 {
	sum := 0.0
	weights = weights[:len(columns)]
	for k, j := range columns {
		sum += weights[k] * x[j]
	}
	return sum
}

func scatter(x []float64, factor float64, columns []int32, weights []float64) {
	weights = weights[:len(columns)]
	for k, j := range columns {
		x[j] += factor * weights[k]
	}
}

// diagonalOf returns each row's chance of going anywhere else.
func diagonalOf(a *matrix[float64], leaks []float64) []float64 {
	diagonal := append([]float64(nil), leaks...)
	a.moves(func(i, _ int32, weight float64) { diagonal[i] += weight })
	return diagonal
}
