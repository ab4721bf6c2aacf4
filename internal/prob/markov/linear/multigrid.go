package linear

// Multigrid by aggregation (Notay, 2010), for components in which a walk wanders long.
//
// Sweeps remove the error that varies from row to row, but hardly touch the
// smooth error. So rows that are strongly tied are merged, about four into one,
// and the smooth error is solved for on that smaller system, and so on down.
// Each level is driven by a few steps of generalised conjugate residuals.

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
)

const (
	coarsestRows = 400
	// Steps of conjugate residuals between restarts, at the top and below it.
	topSteps, innerSteps = 5, 2
	// The residual that is aimed for, and the largest that is accepted, as shares of the right-hand side.
	goodResidual, worstResidual = 1e-14, 1e-7
)

// level is one system of the hierarchy. Its matrix is already transposed for the direction.
type level struct {
	m        *budget.Meter
	a        *matrix[float64]
	diagonal []float64
	direct   *floatLU // at the coarsest level
	group    []int32  // the row of the coarser level that each row joins
	coarser  *level
	steps    int         // how many it takes for each call from the finer level
	x, b     []float64   // for calls from the finer level
	search   [][]float64 // directions tried since the restart
	images   [][]float64 // A times each of them, orthonormal
}

type multigrid struct {
	top       *level
	leaks     []float64
	direction Direction
}

func newMultigrid(m *budget.Meter, a *matrix[float64], leaks []float64, direction Direction) *multigrid {
	return &multigrid{newLevel(m, a, leaks, direction, topSteps), leaks, direction}
}

func newLevel(m *budget.Meter, a *matrix[float64], leaks []float64, direction Direction, steps int) *level {
	n := a.size()
	l := &level{m: m, a: a, steps: steps, x: make([]float64, n), b: make([]float64, n)}
	if n <= coarsestRows {
		l.direct = factorFloat(m, a, leaks, direction, mostWork)
		return l
	}
	l.diagonal = diagonalOf(a, leaks)
	group, paired, pairedLeaks := pairUp(m, a, leaks)
	second, coarse, coarseLeaks := pairUp(m, paired, pairedLeaks)
	for i, pair := range group {
		group[i] = second[pair]
	}
	coarseSteps := innerSteps
	if 5*len(coarse.column) > 2*len(a.column) { // two calls would cost nearly as much as this level
		coarseSteps = 1
	}
	l.group, l.coarser = group, newLevel(m, coarse, coarseLeaks, direction, coarseSteps)
	if direction == Forward {
		l.a = transpose(a)
	}
	for range steps {
		l.search = append(l.search, make([]float64, n))
		l.images = append(l.images, make([]float64, n))
	}
	return l
}

func transpose(a *matrix[float64]) *matrix[float64] {
	t := &matrix[float64]{}
	t.gather(a.size(), Moves[float64](a.moves).transposed())
	return t
}

// pairUp joins each row with the free row that it leads to most, or failing that to a neighbour's group.
func pairUp(m *budget.Meter, a *matrix[float64], leaks []float64) (group []int32, coarse *matrix[float64], coarseLeaks []float64) {
	const free, weak = -1, 0.25
	m.Spend(len(a.column))
	group = slices.Repeat([]int32{free}, a.size())
	for i := range int32(a.size()) {
		if group[i] != free {
			continue
		}
		columns, weights := a.row(i)
		partner, strongest := -1, -1
		for k, j := range columns {
			if strongest < 0 || weights[k] > weights[strongest] {
				strongest = k
			}
			if group[j] == free && (partner < 0 || weights[k] > weights[partner]) {
				partner = k
			}
		}
		if strongest >= 0 && (partner < 0 || weights[partner] < weak*weights[strongest]) {
			group[i] = group[columns[strongest]]
		} else {
			group[i], coarseLeaks = int32(len(coarseLeaks)), append(coarseLeaks, 0)
			if partner >= 0 {
				group[columns[partner]] = group[i]
			}
		}
	}
	for i, leak := range leaks {
		coarseLeaks[group[i]] += leak
	}
	coarse = &matrix[float64]{}
	coarse.gather(len(coarseLeaks), Moves[float64](a.moves).renumbered(group))
	mergeEntries(coarse)
	return group, coarse, coarseLeaks
}

// mergeEntries adds up the entries for the same place.
func mergeEntries(a *matrix[float64]) {
	last := slices.Repeat([]int32{-1}, a.size())
	kept := int32(0)
	for i := range int32(a.size()) {
		columns, weights := a.row(i)
		a.start[i] = kept
		for k, j := range columns {
			if last[j] >= a.start[i] {
				a.weight[last[j]] += weights[k]
				continue
			}
			last[j], a.column[kept], a.weight[kept] = kept, j, weights[k]
			kept++
		}
	}
	a.start[a.size()] = kept
	a.column, a.weight = slices.Clone(a.column[:kept]), slices.Clone(a.weight[:kept])
}

func (g *multigrid) Solve(b []float64) {
	if g.top.direct == nil && !g.iterate(b) {
		g.fallBack()
	}
	if g.top.direct != nil {
		g.top.direct.Solve(b)
	}
}

// iterate replaces b by the solution, unless the residual stalls while it is still large.
func (g *multigrid) iterate(b []float64) bool {
	const patience = 3
	l := g.top
	x := make([]float64, len(b))
	start := norm(b)
	best, stalls := start, 0
	for size := start; size > goodResidual*start && stalls < patience; {
		l.residual(l.b, x, b)
		l.solve()
		addScaled(x, 1, l.x)
		l.residual(l.b, x, b)
		size = norm(l.b)
		if size < 0.7*best {
			best, stalls = size, 0
		} else if size <= worstResidual*start {
			break // rounding errors have been reached
		} else {
			stalls++
		}
		l.m.Report("solving", int64(max(0, math.Log10(start/(best+negligible)))), int64(-math.Log10(goodResidual)))
	}
	if norm(l.b) > worstResidual*start && start > 0 || math.IsNaN(norm(x)) {
		return false
	}
	copy(b, x)
	return true
}

// fallBack turns to elimination, however long it takes.
func (g *multigrid) fallBack() {
	l, rows := g.top, g.top.a
	if g.direction == Forward {
		rows = transpose(rows)
	}
	l.direct = factorFloat(l.m, rows, g.leaks, g.direction, mostWork)
	if l.direct == nil {
		budget.Exceed(budget.Memory, "%d states lead back to one another and are left too rarely to solve", rows.size())
	}
}

// solve sets l.x to roughly the solution for l.b, which it destroys.
func (l *level) solve() {
	if l.direct != nil {
		copy(l.x, l.b)
		l.direct.Solve(l.x)
		return
	}
	clear(l.x)
	for step := range l.steps {
		search, image := l.search[step], l.images[step]
		l.cycle(search, l.b)
		for i := range int32(len(image)) {
			image[i] = l.times(i, search)
		}
		for earlier := range step {
			overlap := inner(image, l.images[earlier])
			addScaled(image, -overlap, l.images[earlier])
			addScaled(search, -overlap, l.search[earlier])
		}
		length := norm(image)
		if length < negligible {
			return
		}
		for i := range image {
			image[i] /= length
			search[i] /= length
		}
		stride := inner(l.b, image)
		addScaled(l.x, stride, search)
		addScaled(l.b, -stride, image)
	}
}

// cycle estimates the solution by a sweep, a correction from the coarser level, and a sweep back.
func (l *level) cycle(x, b []float64) {
	l.m.Spend(len(l.a.column) / 2)
	n := int32(len(x))
	relax := func(i int32) {
		columns, weights := l.a.row(i)
		x[i] = (b[i] + dot(columns, weights, x)) / l.diagonal[i]
	}
	clear(x)
	for i := range n {
		relax(i)
	}
	clear(l.coarser.b)
	for i := range n {
		l.coarser.b[l.group[i]] += b[i] - l.times(i, x)
	}
	l.coarser.solve()
	for i, group := range l.group {
		x[i] += l.coarser.x[group]
	}
	for i := n - 1; i >= 0; i-- {
		relax(i)
	}
}

// times returns row i of A times x.
func (l *level) times(i int32, x []float64) float64 {
	columns, weights := l.a.row(i)
	return l.diagonal[i]*x[i] - dot(columns, weights, x)
}

func (l *level) residual(r, x, b []float64) {
	for i := range int32(len(r)) {
		r[i] = b[i] - l.times(i, x)
	}
}

func inner(x, y []float64) float64 {
	sum := 0.0
	for i, value := range x {
		sum += value * y[i]
	}
	return sum
}

func norm(x []float64) float64 { return math.Sqrt(inner(x, x)) }

func addScaled(x []float64, factor float64, y []float64) {
	for i, value := range y {
		x[i] += factor * value
	}
}
