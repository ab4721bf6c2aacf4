package search

import (
	"math"
	"slices"
)

// Where one piece gives way to the next is found by dynamic programming, with a
// polynomial standing in for each piece: it is quick to fit to every stretch, and
// follows any smooth rule far better than it follows a kink or a jump.

// stretch is the groups of rows from first up to, but not including, end.
type stretch struct{ first, end int }

// likelyStretches returns the stretches of the best split into each number of pieces, up to most, and the length of the last.
func (a *axis) likelyStretches(most int) (splits [][]stretch, bits float64) {
	edges := a.edges()
	costs := make([][]float64, len(edges)) // costs[i][j] is for the stretch from edges[i] to edges[j]
	a.work.Each(len(edges), func(i int) { costs[i] = a.stretchCosts(edges, i) })
	if a.work.Exhausted() {
		return nil, 0
	}
	last := len(edges) - 1
	best, paths := costs[0], make([][]stretch, len(edges))
	for j := range paths {
		paths[j] = []stretch{{0, edges[j]}}
	}
	for pieces := 2; pieces <= most; pieces++ {
		next := slices.Repeat([]float64{math.Inf(1)}, len(edges))
		nextPaths := make([][]stretch, len(edges))
		for j := range edges {
			for i := 1; i < j; i++ {
				if cost := best[i] + costs[i][j]; cost < next[j] {
					next[j] = cost
					nextPaths[j] = append(slices.Clip(paths[i]), stretch{edges[i], edges[j]})
				}
			}
		}
		if pieces > 2 && !(next[last] < best[last]) {
			break
		}
		best, paths = next, nextPaths
		splits = append(splits, paths[last])
	}
	return splits, best[last]
}

// edges returns the groups that a stretch may start at, and the end.
func (a *axis) edges() []int {
	const most = 150
	var edges []int
	for group := 0; group < len(a.levels); group += 1 + len(a.levels)/most {
		edges = append(edges, group)
	}
	return append(edges, len(a.levels))
}

// monomials returns the terms of the stand-in polynomial for a row, simplest first.
func (a *axis) monomials(row int, origin float64) []float64 {
	if len(a.Inputs) == 1 {
		x := a.values[row] - origin
		return []float64{1, x, x * x, x * x * x, x * x * x * x}
	}
	terms := []float64{1}
	for _, input := range a.Inputs {
		terms = append(terms, input[row])
	}
	for i, input := range a.Inputs {
		for _, other := range a.Inputs[:i+1] {
			terms = append(terms, input[row]*other[row])
		}
	}
	return terms
}

// stretchCosts returns the bits that each stretch from one edge takes. It adds rows
// to a triangular factor by Givens rotations, which gives the residual for every degree at once.
func (a *axis) stretchCosts(edges []int, from int) []float64 {
	const termBits = 7
	costs := slices.Repeat([]float64{math.Inf(1)}, len(edges))
	width := len(a.monomials(0, 0))
	triangle := slices.Collect(slices.Chunk(make([]float64, width*(width+1)), width+1))
	var rows, unexplained float64
	for to := from + 1; to < len(edges); to++ {
		for _, row := range slices.Concat(a.groups[edges[to-1]:edges[to]]...) {
			line := append(a.monomials(row, a.levels[edges[from]]), (a.Lo[row]+a.Hi[row])/2)
			for i := range line {
				line[i] /= a.grain(row)
			}
			rotateInto(triangle, line)
			a.work.Spend(width * width)
			rows++
			unexplained += line[width] * line[width]
		}
		squares := unexplained
		for terms := width; terms > 0; terms-- {
			if spare := rows - float64(terms); spare > 0 {
				costs[to] = min(costs[to], termBits*float64(terms+1)+rows/2*math.Log2(max(12*squares/spare, 0.5)))
			}
			squares += triangle[terms-1][width] * triangle[terms-1][width]
		}
	}
	return costs
}

func rotateInto(triangle [][]float64, line []float64) {
	for i, pivots := range triangle {
		length := math.Sqrt(pivots[i]*pivots[i] + line[i]*line[i])
		if length < 1e-9 {
			continue
		}
		cos, sin := pivots[i]/length, line[i]/length
		for j := i; j < len(line); j++ {
			pivots[j], line[j] = cos*pivots[j]+sin*line[j], cos*line[j]-sin*pivots[j]
		}
	}
}
