package proved

// Elimination follows Grassmann, Taksar and Heyman (1985): a pivot is the sum of
// what leaves its row, so nothing is ever subtracted. By the matrix-tree theorem
// the solution is a ratio of two polynomials with positive terms, each of which
// takes one factor from each row. So an error of e in one row changes the
// solution by at most 2e, relatively, however slowly the chain mixes (O'Cinneide, 1993).

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/seqs"
)

// factors holds the rows of L and U. Columns are places in the Graph's order.
type factors struct {
	rows    []factorRow // by place
	columns []int32
	values  []float64
	work    []float64 // by place: the row in the making, and 0 elsewhere
	pending []int32   // a heap of its columns in L
	later   []int32   // and a list of those in U
}

type factorRow struct {
	lower, upper, end int32   // in columns
	inverse           float64 // of the pivot
	leak              float64
}

func (f *factors) truncate(entries int) {
	f.columns, f.values = f.columns[:entries], f.values[:entries]
}

type outcome int

const (
	solved outcome = iota
	tooCostly
	unproved
)

// A direct error bound this small is not worth improving on.
const goodEnough = 2e-13

// bytesPerEntry is the memory for one entry of the factors, with the room that a growing list keeps spare.
const bytesPerEntry = 24

// roomPerRow is more entries than most rows have.
const roomPerRow = 1024

// factor eliminates an SCC in the Graph's order, with each choice settled by the policy.
// It is unproved if some node cannot leave.
func (g *Graph) factor(c *component, policy []int32, mostWork int64) outcome {
	f := &g.factors
	if len(f.work) < g.Len() {
		f.work, f.rows = make([]float64, g.Len()), make([]factorRow, g.Len())
	}
	entries, work := len(f.columns), int64(0)
	relative, growth := 0.0, 1.0
	for i := c.from; i < c.to; i++ {
		f.columns, f.values = seqs.WithRoom(f.columns, roomPerRow), seqs.WithRoom(f.values, roomPerRow)
		steps, terms := g.factorRow(c, i, policy)
		g.meter.Spend(2 + steps/6)
		work += int64(steps)
		row := &f.rows[i]
		switch {
		case math.IsInf(row.inverse, 1):
			f.truncate(entries)
			return unproved
		case float64(work) > float64(mostWork)*(0.1+float64(i-c.from)/float64(c.to-c.from)) || int64(len(f.columns))*bytesPerEntry > g.meter.Memory:
			f.truncate(entries)
			return tooCostly
		}
		// Twice for the row's own errors, and once more for those of substitution.
		relative += 2*float64(g.nodes[g.order[i]].error) + 3*float64(terms)*roundoff
		growth *= max(1, row.inverse)
	}
	// What underflow can do is bounded by the visits to a node, which are at most 1 over the determinant.
	const manyVisits = 1e30
	if growth > manyVisits && policy == nil && relative < 1 {
		growth = 4 * g.longestStay(c)
	}
	c.relative, c.absolute = math.Expm1(relative)+2*roundoff, growth*float64(c.to-c.from)*Tiny
	return solved
}

// longestStay returns the most steps that a run takes, on average, to leave a factored SCC.
func (g *Graph) longestStay(c *component) (steps float64) {
	stays := resized(g.work[0], int(c.to-c.from))
	g.work[0] = stays
	for i := range stays {
		stays[i] = Bounds{1, 1}
	}
	g.substitute(c, stays)
	for _, stay := range stays {
		steps = max(steps, stay.Hi)
	}
	return steps
}

// factorRow eliminates the earlier columns from row i. It returns its work, and how many roundings its entries have had.
func (g *Graph) factorRow(c *component, i int32, policy []int32) (steps, terms int) {
	f := &g.factors
	row := factorRow{lower: int32(len(f.columns))}
	row.leak = g.eachMove(c, i-c.from, policy, func(to int32, chance float64) { f.add(i, c.from+to, chance) })
	for len(f.pending) > 0 {
		k := f.popPending()
		pivot := &f.rows[k]
		share := f.work[k] * pivot.inverse
		f.work[k] = 0
		f.columns, f.values = append(f.columns, k), append(f.values, share)
		row.leak += share * pivot.leak
		values := f.values[pivot.upper:pivot.end]
		for at, j := range f.columns[pivot.upper:pivot.end] {
			if f.work[j] > 0 {
				f.work[j] += share * values[at]
			} else {
				f.add(i, j, share*values[at])
			}
		}
		steps += 2 + len(values)
		terms += 4 + len(values)
	}
	row.upper = int32(len(f.columns))
	pivot := row.leak
	for _, j := range f.later {
		f.columns, f.values = append(f.columns, j), append(f.values, f.work[j])
		pivot += f.work[j]
		f.work[j] = 0
	}
	row.end, row.inverse = int32(len(f.columns)), 1/pivot
	f.rows[i], f.later = row, f.later[:0]
	return steps, terms + int(row.end-row.upper) + 2
}

// add adds to column j of row i. The diagonal is implied by the rest.
func (f *factors) add(i, j int32, weight float64) {
	switch {
	case j == i || weight < Tiny*roundoff:
		return
	case f.work[j] > 0:
	case j > i:
		f.later = append(f.later, j)
	default:
		f.pushPending(j)
	}
	f.work[j] += weight
}

// The heap is written out, as container/heap would box each column.
func (f *factors) pushPending(j int32) {
	h := append(f.pending, j)
	at := len(h) - 1
	for ; at > 0 && h[(at-1)/2] > j; at = (at - 1) / 2 {
		h[at] = h[(at-1)/2]
	}
	h[at], f.pending = j, h
}

func (f *factors) popPending() int32 {
	h := f.pending
	least, last := h[0], h[len(h)-1]
	at := 0
	for child := 1; child < len(h)-1; child = 2*at + 1 {
		if h[child+1] < h[child] {
			child++
		}
		if h[child] >= last {
			break
		}
		h[at], at = h[child], child
	}
	h[at], f.pending = last, h[:len(h)-1]
	return least
}

// substitute replaces b, which is indexed from the SCC's first place, by the solution.
func (g *Graph) substitute(c *component, b []Bounds) {
	f := &g.factors
	rows := f.rows[c.from:c.to]
	for i := range rows {
		for at := rows[i].lower; at < rows[i].upper; at++ {
			b[i] = b[i].Plus(f.values[at], b[f.columns[at]-c.from])
		}
	}
	for i, row := range slices.Backward(rows) {
		sum := b[i]
		for at := row.upper; at < row.end; at++ {
			sum = sum.Plus(f.values[at], b[f.columns[at]-c.from])
		}
		b[i] = Bounds{sum.Lo * row.inverse, sum.Hi * row.inverse}
	}
}

// earnings returns what each node of an SCC earns in one step, other than by moving within it. The SCC's own values must be 0.
func (g *Graph) earnings(c *component, policy []int32) []Bounds {
	b := resized(g.work[0], int(c.to-c.from))
	g.work[0] = b
	for i, v := range g.nodesOf(c) {
		b[i] = g.stepBy(v, policy, i)
	}
	return b
}

// solveDirectly solves a factored SCC of a chain, whose values are 0, and widens the result by the error of elimination.
func (g *Graph) solveDirectly(c *component) {
	b := g.earnings(c, nil)
	g.substitute(c, b)
	greatest := 1.0
	for _, x := range b {
		greatest = max(greatest, x.Hi)
	}
	for i, v := range g.nodesOf(c) {
		x := Bounds{b[i].Lo - c.absolute*greatest, b[i].Hi + c.absolute*greatest}
		if x.Hi < math.Inf(1) && c.relative < 1 {
			g.x[v] = x.Widened(c.relative)
		} else {
			g.x[v] = Unknown
			g.hasUnknown = true
		}
	}
}
