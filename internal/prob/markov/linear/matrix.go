// Package linear solves the equations of one strongly connected component of a chain.
//
// The matrix is A = D - W. W holds the weights of the moves inside the component,
// and the diagonal D holds each row's total weight, moves that leave included.
// Some move leaves, so A is a nonsingular M-matrix: elimination needs no
// pivoting, and may take the rows in whatever order fills in least.
//
// Values flow backward through A x = b, and visits forward through its transpose.
package linear

// Moves lists the entries of W. It is called more than once, and must give the
// same entries each time. Entries for the same place add up.
type Moves[W any] func(visit func(from, to int32, weight W))

// Direction says which of the two systems is solved.
type Direction bool

// The directions.
const (
	Backward Direction = false // A x = b
	Forward  Direction = true  // transpose(A) x = b
)

// matrix is a sparse matrix, stored by rows.
type matrix[W any] struct {
	start  []int32
	column []int32
	weight []W
}

func (a *matrix[W]) size() int { return len(a.start) - 1 }

func (a *matrix[W]) row(i int32) ([]int32, []W) {
	from, to := a.start[i], a.start[i+1]
	return a.column[from:to], a.weight[from:to]
}

func (a *matrix[W]) moves(visit func(from, to int32, weight W)) {
	for i := range int32(a.size()) {
		columns, weights := a.row(i)
		for k, j := range columns {
			visit(i, j, weights[k])
		}
	}
}

// gather stores the moves of n rows, leaving out those on the diagonal.
func (a *matrix[W]) gather(n int, moves Moves[W]) {
	next := make([]int32, n+2)
	moves(func(from, to int32, _ W) {
		if from != to {
			next[from+2]++
		}
	})
	for i := range n {
		next[i+2] += next[i+1]
	}
	a.column, a.weight = make([]int32, next[n+1]), make([]W, next[n+1])
	moves(func(from, to int32, weight W) {
		if from != to {
			at := next[from+1]
			a.column[at], a.weight[at] = to, weight
			next[from+1]++
		}
	})
	a.start = next[:n+1]
}

func (moves Moves[W]) transposed() Moves[W] {
	return func(visit func(from, to int32, weight W)) {
		moves(func(from, to int32, weight W) { visit(to, from, weight) })
	}
}

// renumbered calls row i position[i].
func (moves Moves[W]) renumbered(position []int32) Moves[W] {
	return func(visit func(from, to int32, weight W)) {
		moves(func(from, to int32, weight W) { visit(position[from], position[to], weight) })
	}
}
