package linear

import (
	"container/heap"
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

// pattern is an order of elimination, with the places that it fills in. Rows keep their own numbers.
type pattern struct {
	order   []int32
	lower   [][]int32 // by row: the earlier pivots that it meets, in order
	upper   [][]int32 // by row: the later columns that it reaches
	entries int
}

// findPattern orders the rows by Markowitz's rule: the next pivot is the one
// whose row and column can fill in least. It gives up, with nil, after
// maxWork steps, which are also about the steps of the numeric elimination.
func findPattern[W any](m *budget.Meter, a *matrix[W], maxWork int64) *pattern {
	e := newElimination(a)
	work := int64(0)
	for e.Len() > 0 {
		steps := e.eliminate(heap.Pop(e).(int32))
		m.Spend(10 + steps/4)
		work += int64(steps)
		if work > maxWork || int64(e.entries)*bytesPerEntry > m.Memory {
			return nil
		}
	}
	return &e.pattern
}

const bytesPerEntry = 32

// elimination is a pattern in the making, and a heap of the rows that are left.
type elimination struct {
	pattern
	users   [][]int32 // by column: the rows that reach it, finished ones too
	waiting []int32   // by column: how many unfinished rows reach it
	seen    []int64   // by column: the stamp of the last row found to reach it
	stamp   int64
	left    []int32
	place   []int32 // by row: where it is in left, or -1
	cost    []int64
}

func newElimination[W any](a *matrix[W]) *elimination {
	n := a.size()
	e := &elimination{
		pattern: pattern{order: make([]int32, 0, n), lower: make([][]int32, n), upper: make([][]int32, n)},
		users:   make([][]int32, n), waiting: make([]int32, n), seen: make([]int64, n),
		left: make([]int32, n), place: make([]int32, n), cost: make([]int64, n),
	}
	for i := range int32(n) {
		columns, _ := a.row(i)
		e.upper[i] = make([]int32, 0, len(columns))
		e.extend(i, columns)
	}
	for i := range int32(n) {
		e.left[i], e.place[i], e.cost[i] = i, i, e.fill(i)
	}
	heap.Init(e)
	return e
}

func (e *elimination) fill(i int32) int64 { return int64(len(e.upper[i])) * int64(e.waiting[i]) }

// extend makes row i reach the columns.
func (e *elimination) extend(i int32, columns []int32) {
	e.stamp++
	e.seen[i] = e.stamp
	for _, j := range e.upper[i] {
		e.seen[j] = e.stamp
	}
	for _, j := range columns {
		if e.seen[j] != e.stamp {
			e.seen[j] = e.stamp
			e.upper[i] = append(e.upper[i], j)
			e.users[j] = append(e.users[j], i)
			e.waiting[j]++
			e.entries++
		}
	}
}

func (e *elimination) eliminate(pivot int32) (steps int) {
	e.order = append(e.order, pivot)
	for _, i := range e.users[pivot] {
		if e.place[i] < 0 {
			continue
		}
		row := e.upper[i]
		row[slices.Index(row, pivot)] = row[len(row)-1]
		e.upper[i] = row[:len(row)-1]
		e.lower[i] = append(e.lower[i], pivot)
		e.extend(i, e.upper[pivot])
		e.reprice(i)
		steps += len(row) + len(e.upper[pivot])
	}
	for _, j := range e.upper[pivot] {
		e.waiting[j]--
		e.reprice(j)
	}
	e.users[pivot] = nil
	return steps
}

func (e *elimination) reprice(i int32) {
	if cost := e.fill(i); cost != e.cost[i] {
		e.cost[i] = cost
		heap.Fix(e, int(e.place[i]))
	}
}

func (e *elimination) Len() int { return len(e.left) }

func (e *elimination) Less(a, b int) bool {
	i, j := e.left[a], e.left[b]
	return e.cost[i] < e.cost[j] || e.cost[i] == e.cost[j] && i < j
}

func (e *elimination) Swap(a, b int) {
	e.left[a], e.left[b] = e.left[b], e.left[a]
	e.place[e.left[a]], e.place[e.left[b]] = int32(a), int32(b)
}

func (e *elimination) Push(any) { panic("linear: a finished row cannot come back") }

func (e *elimination) Pop() any {
	last := e.left[len(e.left)-1]
	e.left, e.place[last] = e.left[:len(e.left)-1], -1
	return last
}

// factors are the numbers that fill a pattern.
type factors[N any] struct {
	*pattern
	left, right [][]N // beside lower and upper
	inverse     []N   // of each pivot
}

func newFactors[N any](p *pattern) factors[N] {
	n := len(p.order)
	f := factors[N]{pattern: p, left: make([][]N, n), right: make([][]N, n), inverse: make([]N, n)}
	free := make([]N, p.entries)
	for _, i := range p.order {
		f.left[i], free = free[:len(p.lower[i])], free[len(p.lower[i]):]
		f.right[i], free = free[:len(p.upper[i])], free[len(p.upper[i]):]
	}
	return f
}
