package dist

// The float engine's sums only add and multiply positive numbers, so a chance
// of 1e-200 is as accurate as one of a half. A Fourier transform would be
// faster, but would bury small chances in its rounding noise.
//
// Outcomes whose chance is negligible are dropped, which keeps a sum of n dice
// to about √n outcomes. The least and the greatest always stay, with a trace.

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/budget"
)

// A strip is a run of float weights that starts at some cell.
type strip struct {
	start     int
	weights   []float64
	roundings int64
}

// core returns the indexes that enclose the outcomes of a float distribution that are not negligible.
func (d *Dist) core() (lo, hi int) {
	lo, hi = 0, d.n
	if d.weights == nil {
		return lo, hi
	}
	least := negligible * d.total.Float64()
	for d.weights[lo].Float64() < least {
		lo++
	}
	for d.weights[hi-1].Float64() < least {
		hi--
	}
	return lo, hi
}

// coreWidth returns the number of cells in o's strip.
func (o *operand) coreWidth() int {
	lo, hi := o.core()
	return o.cell(hi-1) - o.cell(lo) + 1
}

func (o *operand) strip() strip {
	lo, hi := o.core()
	s := strip{o.cell(lo), make([]float64, o.coreWidth()), o.roundings()}
	for i := lo; i < hi; i++ {
		s.weights[o.cell(i)-s.start] = o.Weight(i).Float64()
	}
	return s
}

// floats returns the sum by the window or the schoolbook method.
func (c *convolution) floats(m *budget.Meter, how method) *Dist {
	a := c.a.strip()
	if how == window {
		return slide(m, a, c.b.n, c.b.stride).dist(m, c.cells)
	}
	if c.a.Dist == c.b.Dist {
		return multiplyStrips(m, a, a, true).dist(m, c.cells)
	}
	b := c.b.strip()
	if stripsCost(&c.b, &c.a) < stripsCost(&c.a, &c.b) {
		a, b = b, a
	}
	return multiplyStrips(m, a, b, false).dist(m, c.cells)
}

// floatCellCost is that of taking one cell into a strip and out again.
const floatCellCost = 20

// stripsCost estimates multiplyStrips, which passes over all of b's cells for each outcome of a.
func stripsCost(a, b *operand) float64 {
	const startCost, pairCost = 30, 0.3
	return float64(a.n) * (startCost + pairCost*float64(b.coreWidth()))
}

// multiplyStrips returns the product of a and b. A square needs only half of the pairs.
func multiplyStrips(m *budget.Meter, a, b strip, square bool) strip {
	roundings := a.roundings + b.roundings + int64(min(len(a.weights), len(b.weights))) + 1
	out := strip{a.start + b.start, make([]float64, len(a.weights)+len(b.weights)-1), min(roundings, Unproved)}
	// Running maxima from either end find the part of b whose products do not underflow.
	n := len(b.weights)
	rising, falling := make([]float64, n), make([]float64, n)
	for j, left, right := 0, 0.0, 0.0; j < n; j++ {
		left, right = max(left, b.weights[j]), max(right, b.weights[n-1-j])
		rising[j], falling[j] = left, right
	}
	const smallestNormal = 0x1p-1022
	for i, w := range a.weights {
		if w == 0 {
			continue
		}
		lo, hi := sort.SearchFloat64s(rising, smallestNormal/w), n-sort.SearchFloat64s(falling, smallestNormal/w)
		if square {
			out.weights[2*i] += w * w
			lo, w = max(lo, i+1), 2*w
		}
		if lo < hi {
			floats.AddScaled(out.weights[i+lo:i+hi], w, b.weights[lo:hi])
		}
		m.Spend(4 + max(hi-lo, 0)/(2*stepCost))
	}
	return out
}

// slide returns the product of a with n equal weights that are stride cells apart.
// Cut into blocks of n, each window is the end of one block and the start of
// the next, so that nothing is subtracted.
func slide(m *budget.Meter, a strip, n, stride int) strip {
	reach, each := n*stride, 1/float64(n)
	out := strip{a.start, make([]float64, len(a.weights)+reach-stride), a.roundings + int64(n) + 2}
	for block := 0; block < len(a.weights); block += reach {
		for first := block; first < min(block+stride, len(a.weights)); first++ {
			last, sum := first+reach-stride, 0.0
			for cell := first; cell <= last; cell += stride {
				if cell < len(a.weights) {
					sum += each * a.weights[cell]
				}
				out.weights[cell] += sum
			}
			sum = 0
			for cell := last; cell > first; cell -= stride {
				if cell < len(a.weights) {
					sum += each * a.weights[cell]
					out.weights[cell+reach-stride] += sum
				}
			}
			m.Spend(1 + n/4)
		}
	}
	return out
}

// rangePower returns the sum of copies of n equal weights.
func rangePower(m *budget.Meter, n int, copies int64) strip {
	s := strip{weights: []float64{1}}
	for range copies {
		s = slide(m, s, n, 1)
		for s.weights[0] < negligible { // the strip is symmetric
			s = strip{s.start + 1, s.weights[1 : len(s.weights)-1], s.roundings}
		}
	}
	return s
}

// dist returns the distribution with the strip's weights, which sum to about 1, on the given cells.
func (s strip) dist(m *budget.Meter, cells lattice) *Dist {
	indexes, weights := make([]int64, 0, len(s.weights)+2), make([]Weight, 0, len(s.weights)+2)
	total, mark := s.from(0), markOf(s.roundings+3)
	add := func(cell int, w float64) {
		indexes, weights = append(indexes, int64(cell)), append(weights, Weight{math.Float64bits(max(w/total, trace)), mark})
	}
	if s.start > 0 {
		add(0, 0)
	}
	for i, w := range s.weights {
		if cell := s.start + i; w >= negligible || cell == 0 || cell == cells.n-1 {
			add(cell, w)
		}
	}
	if s.start+len(s.weights) < cells.n {
		add(cells.n-1, 0)
	}
	m.NeedOutcomes(float64(len(weights)))
	m.Spend(len(weights))
	return &Dist{lattice: cells.at(indexes), weights: weights, total: FloatWeight(1, 0)}
}

// binomialStrip returns the chances of each number of successes in n trials,
// where success and failure have the odds yes to no. It works outwards from the
// likeliest count, until the chances are negligible.
func binomialStrip(m *budget.Meter, n int64, success, failure Weight) strip {
	yes, no := success.Float64(), failure.Float64()
	mode := n
	if peak := (float64(n) + 1) * (yes / (yes + no)); peak < float64(n) {
		mode = int64(peak)
	}
	outwards := func(from int64, odds float64) (weights []float64) {
		for k, w := from, 1.0; k < n; k++ {
			w *= odds * float64(n-k) / float64(k+1)
			if w < negligible {
				break
			}
			weights = append(weights, w)
			m.NeedOutcomes(float64(len(weights)))
			m.Spend(1)
		}
		return weights
	}
	below, above := outwards(n-mode, no/yes), outwards(mode, yes/no)
	// Each step outwards has the errors of the odds, and four of its own.
	roundings := Roundings(float64(max(len(below), len(above))+1) * float64(success.Roundings()+failure.Roundings()+4))
	s := strip{int(mode) - len(below), make([]float64, 0, len(below)+1+len(above)), roundings + 3}
	for i := len(below) - 1; i >= 0; i-- {
		s.weights = append(s.weights, below[i])
	}
	s.weights = append(append(s.weights, 1), above...)
	total := s.from(0)
	for i := range s.weights {
		s.weights[i] /= total
	}
	return s
}

// at returns the weight of a cell.
func (s strip) at(cell int) float64 {
	if cell < s.start || cell >= s.start+len(s.weights) {
		return 0
	}
	return s.weights[cell-s.start]
}

// from returns the weight of the cells from the given one on.
func (s strip) from(cell int) float64 {
	var sum floatSum
	for i := max(cell-s.start, 0); i < len(s.weights); i++ {
		sum.add(s.weights[i])
	}
	return sum.sum
}
