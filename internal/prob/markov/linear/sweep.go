package linear

// Gauss-Seidel sweeps, in an order that most moves follow. One sweep carries
// everything as far as its next step against that order, so the sweeps needed
// are about the steps back that a walk takes before it leaves.
//
// Most steps back are short. So the sweeps cover only a window of rows, which
// moves on as those behind it settle. Then the work on a row does not grow with
// the length of the way to it.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

const (
	// Sweeps are used if no trial walk takes this many steps back.
	mostStepsBack = 600
	// A change of less than this share of a value is not passed on.
	settled = 1e-14
	// Smaller numbers are dropped, since arithmetic is slow near the end of the range.
	negligible = 1e-280
)

// downstreamOrder takes next, each time, the row or ring that the rows not yet taken lead to least.
func downstreamOrder(m *budget.Meter, a *Rows) []int32 {
	const buckets, perUnit = 64, 16
	n := int(a.size())
	inflow := make([]float64, n+1)
	first, next := findRings(a)
	for i := range a.size() {
		columns, chances := a.row(i)
		for k, j := range columns {
			if first[j] != first[i] {
				inflow[first[j]] += chances[k]
			}
		}
	}
	var queues [buckets][]int32
	const taken = -1
	bucket, lowest := make([]int16, n+1), int16(0)
	bucket[n] = taken
	file := func(i int32) {
		if b := int16(min(max(inflow[i]*perUnit, 0), buckets-1)); b < bucket[i] {
			bucket[i], queues[b], lowest = b, append(queues[b], i), min(lowest, b)
		}
	}
	for i := range int32(n) {
		bucket[i] = buckets
		if first[i] == i {
			file(i)
		}
	}
	order := make([]int32, 0, n)
	for len(order) < n {
		for len(queues[lowest]) == 0 {
			lowest++
		}
		i := queues[lowest][0]
		queues[lowest] = queues[lowest][1:]
		if bucket[i] == taken {
			continue
		}
		bucket[i] = taken
		for member, more := i, true; more; member, more = next[member], next[member] != i {
			order = append(order, member)
			columns, weights := a.row(member)
			for k, j := range columns {
				inflow[first[j]] -= weights[k]
				file(first[j])
			}
			m.Spend(1 + len(columns))
		}
	}
	return order
}

// stepsBack returns the most steps against the order among some trial walks, counting up to mostStepsBack.
func stepsBack(m *budget.Meter, a *Rows) int {
	const walks = 64
	random := rand.New(rand.NewPCG(1, 1))
	most := 0
	for walk := range int64(walks) {
		back := 0
		for i := int32(walk * int64(a.size()) / walks); i < a.size() && back < mostStepsBack; {
			columns, chances := a.row(i)
			m.Spend(1 + len(columns))
			k, rest := 0, random.Float64()
			for ; k < len(chances)-1 && rest >= chances[k]; k++ {
				rest -= chances[k]
			}
			if columns[k] <= i {
				back++
			}
			i = columns[k]
		}
		most = max(most, back)
	}
	return most
}

type sweeper struct {
	m         *budget.Meter
	a         *Rows
	direction Direction
	reach     int32 // of the longest step back
	x, b      []float64
	rings     []ring
	onward    []float64 // by row: its chance of going on round its ring

	fallback Float // once sweeps have proved too slow
}

func newSweeper(m *budget.Meter, a *Rows, direction Direction) *sweeper {
	s := &sweeper{m: m, a: a, direction: direction, x: make([]float64, a.size()+1), b: make([]float64, a.size()+1)}
	s.rings, s.onward = ringsIn(a)
	for i := range a.size() {
		for _, j := range a.Columns[a.Start[i]:a.Start[i+1]] {
			s.reach = max(s.reach, i-j)
		}
	}
	return s
}

func (s *sweeper) Solve(b []float64) {
	if s.fallback == nil && !s.settle(b) {
		s.fallback = newWandering(s.m, s.a, s.direction)
	}
	if s.fallback != nil {
		s.fallback.Solve(b)
	}
}

// settle replaces b by the solution, unless some corner that the trial walks missed takes too long.
func (s *sweeper) settle(b []float64) bool {
	// The window moves on by a share of its changing rows, so that each is swept about this often.
	const sweepsPerRow, leastAdvance, mostSweeps = 14, 256, 4 * mostStepsBack
	copy(s.b, b)
	clear(s.x)
	sweep, n := s.pull, s.a.size()
	if s.direction == Forward {
		sweep = s.push
	}
	work := int64(0)
	for from, first, to := int32(0), int32(0), int32(0); first < n; from = max(0, first-s.reach) {
		to = min(n, to+max(leastAdvance, (to-first)/sweepsPerRow))
		first = sweep(from, to)
		s.m.Spend(int(to-from) / 2)
		s.m.Report("solving", int64(first), int64(n))
		work += int64(to - first)
		if work > mostSweeps*int64(n) {
			return false
		}
	}
	copy(b, s.x)
	return true
}

// ringsFrom returns the rings that begin at a row or after it.
func (s *sweeper) ringsFrom(row int32) []ring {
	i, _ := slices.BinarySearchFunc(s.rings, row, func(r ring, row int32) int { return int(r.first - row) })
	return s.rings[i:]
}

// push passes on what waits at each row of the window, and returns the first row that changed, or the window's end.
func (s *sweeper) push(from, to int32) (first int32) {
	first = to
	x, waiting := s.x, s.b
	rings := s.ringsFrom(from)
	for i := from; i < to; i++ {
		change, early := waiting[i], 0.0
		if len(rings) > 0 && rings[0].first == i {
			// What will come back round the ring is passed on now, and is owed until it does.
			for member := i; member < rings[0].end; member++ {
				early = (early + waiting[member]) * s.onward[member]
			}
			early *= rings[0].laps
			change, to, rings = change+early, max(to, rings[0].end), rings[1:]
		}
		if math.Abs(change) <= settled*math.Abs(x[i])+negligible {
			continue
		}
		x[i] += change
		waiting[i], first = -early, min(first, i)
		columns, chances := s.a.row(i)
		scatter(waiting, change, columns, chances)
	}
	return first
}

// pull is push for values, which are set from those that a row leads to. Its window counts from the last row.
func (s *sweeper) pull(from, to int32) (first int32) {
	first = to
	rings := s.rings[:len(s.rings)-len(s.ringsFrom(s.a.size()-from))]
	for at := from; at < to; at++ {
		i := s.a.size() - 1 - at
		columns, chances := s.a.row(i)
		// Terms of both signs may cancel, so a change is measured against their sizes.
		sum, size := s.b[i], math.Abs(s.b[i])
		for k, j := range columns {
			term := chances[k] * s.x[j]
			sum, size = sum+term, size+math.Abs(term)
		}
		change := sum - s.x[i]
		if math.Abs(change) <= settled*size+negligible {
			continue
		}
		s.x[i], first = sum, min(first, at)
		for len(rings) > 0 && rings[len(rings)-1].first > i {
			rings = rings[:len(rings)-1]
		}
		if last := len(rings) - 1; last >= 0 && rings[last].first == i {
			// The change goes back round the ring, again and again.
			change *= rings[last].laps
			for member := rings[last].end - 1; member >= i; member-- {
				change *= s.onward[member]
				s.x[member] += change
			}
			first = min(first, s.a.size()-rings[last].end)
		}
	}
	return first
}
