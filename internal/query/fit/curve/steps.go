package curve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/linear"
	"github.com/savant/savant/internal/query/fit/work"
)

// An inner rounding or cap has no slope to follow, so they are listed: hundreds
// for each column. Each leaves a pattern in the residuals of the smooth shape,
// which a correlation finds far more cheaply than a fit. Only the best are fitted.

// stair is a rounded or capped form of a column.
type stair struct {
	expr    *formula.Expr
	scale   float64   // it is about this much times the column
	pattern []float64 // its difference from that, in the column's units, on the sample
	bits    float64
	excess  *formula.Expr // for an upper cap: how far the column is above it
}

// slopes lists the tidy factors that stand inside or outside a rounding.
func slopes() []formula.Ratio {
	var all []formula.Ratio
	for d := range int64(16) {
		all = append(all, formula.Frac(1, d+1))
	}
	for _, d := range []int64{20, 24, 25, 30, 32, 40, 50, 60, 64, 100, 128, 200, 256, 1000} {
		all = append(all, formula.Frac(1, d))
	}
	for _, d := range []int64{2, 3, 4, 5, 7, 8, 10, 20} {
		for n := int64(2); n < d+min(2*d, 10); n++ {
			if formula.GCD(n, d) == 1 {
				all = append(all, formula.Frac(n, d))
			}
		}
	}
	return all
}

func (d *Data) sample() [][]float64 {
	sample := make([][]float64, len(d.Inputs))
	for i, input := range d.Inputs {
		sample[i] = input[:d.sampleSize()]
	}
	return sample
}

func (d *Data) appendStair(stairs []stair, x *column, e *formula.Expr, scale float64) []stair {
	d.work.Spend(100 + 2*d.sampleSize())
	pattern := e.Values(d.sample())
	if slices.Min(pattern) == slices.Max(pattern) {
		return stairs
	}
	for i := range pattern {
		pattern[i] = pattern[i]/scale - x.values[i]
	}
	if !(slices.Max(pattern)-slices.Min(pattern) > 1e-9*x.reach()) {
		return stairs
	}
	return append(stairs, stair{expr: e, scale: scale, pattern: pattern, bits: e.Bits(len(d.Inputs))})
}

// listStairs returns the rounded and capped forms of an input.
func (d *Data) listStairs(x *column) []stair {
	var stairs []stair
	addRounded := func(base *formula.Expr, slope formula.Ratio, mode num.Rounding) {
		e := formula.Round(formula.Scale(base, slope), mode, formula.Whole(1))
		stairs = d.appendStair(stairs, x, e, slope.Float())
	}
	for _, slope := range slopes() {
		for _, mode := range []num.Rounding{num.Floor, num.HalfAway, num.Ceil} {
			addRounded(x.expr, slope, mode)
		}
		for shift := int64(-1); slope.N == 1 && shift < slope.D-1 && (shift < 0 || slope.D <= 10); shift++ {
			addRounded(formula.Add(x.expr, formula.Int(shift)), slope, num.Floor)
		}
	}
	limits := formula.Tidiest(x.least, x.most, 12)
	width := (x.most - x.least) / 120
	if x.most-x.least > 8 {
		width = math.Ceil(width)
	}
	for from := x.least; from < x.most && from+width > from; from += width {
		limits = append(limits, formula.Tidiest(from, from+0.99*width, 1)...)
	}
	for _, limit := range distinctRatios(limits) {
		stairs = d.appendCapped(stairs, x, formula.Constant(limit))
	}
	for _, other := range d.numbers {
		stairs = d.appendCapped(stairs, x, other.expr)
	}
	return d.appendStair(stairs, x, formula.Call("abs", x.expr), 1)
}

func (d *Data) appendCapped(stairs []stair, x *column, limit *formula.Expr) []stair {
	known := len(stairs)
	stairs = d.appendStair(stairs, x, formula.Call("min", x.expr, limit), 1)
	if len(stairs) > known {
		stairs[known].excess = formula.Call("max", formula.Add(x.expr, formula.Mul(formula.Int(-1), limit)), formula.Int(0))
	}
	return d.appendStair(stairs, x, formula.Call("max", x.expr, limit), 1)
}

// screen holds what a fit leaves unexplained.
type screen struct {
	work      *work.Budget
	basis     linear.Basis // of the weighted derivatives
	weights   []float64
	residuals []float64
}

func (d *Data) newScreen(shape sum, weights []float64) *screen {
	w := d.workspace(len(weights))
	defer w.release()
	descent := newDescent(w, shape, d.Mid, weights)
	descent.measure()
	s := &screen{work: d.work, weights: weights, residuals: slices.Clone(descent.weighted(descent.residuals, 0))}
	for _, derivative := range append(w.derivatives, w.filled(1)) {
		s.basis.Add(slices.Clone(descent.weighted(derivative, 0)))
	}
	s.basis.Remove(s.residuals, nil)
	return s
}

// best returns the stairs whose patterns, times the slopes, save the most bits.
func (s *screen) best(stairs []stair, slopes []float64) []stair {
	const kept = 3
	type scored struct {
		stair
		saving float64
	}
	s.work.Spend(len(stairs) * len(slopes))
	var found []scored
	weights := slices.Clone(s.weights)
	floats.Mul(weights, slopes)
	shift := slices.Clone(weights) // a rounding also shifts its column, which a later edit can undo
	s.basis.Remove(shift, nil)
	shiftSize := floats.Dot(shift, shift)
	rest := slices.Clone(s.residuals)
	shifts := shiftSize > 1e-12*floats.Dot(weights, weights)
	if shifts {
		floats.AddScaled(rest, -floats.Dot(rest, shift)/shiftSize, shift)
	}
	total := floats.Dot(rest, rest)
	v := make([]float64, len(rest))
	for _, candidate := range stairs {
		copy(v, candidate.pattern)
		floats.Mul(v, weights)
		s.basis.Remove(v, nil)
		if shifts {
			floats.AddScaled(v, -floats.Dot(v, shift)/shiftSize, shift)
		}
		along := floats.Dot(v, rest)
		share := min(along*along/(floats.Dot(v, v)*total), 1-1e-6)
		if saving := -float64(len(v))/2*math.Log2(1-share) - candidate.bits/2; saving > 2 {
			found = append(found, scored{candidate, saving})
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(b.saving, a.saving) })
	best := make([]stair, min(kept, len(found)))
	for i := range best {
		best[i] = found[i].stair
	}
	return best
}

// addStairs adds the children that round or cap a part of the parent.
func (e *editor) addStairs(parent *Fit) {
	s := e.newScreen(parent.shape, parent.weights)
	level := slices.Repeat([]float64{1}, len(s.weights))
	for _, x := range e.numbers {
		for _, found := range s.best(e.stairs[x], level) {
			e.addColumn(found.expr, nil, nil)
			if found.excess != nil { // a soft cap: a second rate that adds to the first, or takes over from it
				e.addColumn(found.excess, nil, nil)
				e.addColumn(found.excess, x, e.column(found.expr))
			}
		}
	}
	mentions := map[*column][]int{}
	for i, f := range partsOf(&parent.shape).factors {
		if f.column != nil && slices.Contains(e.numbers, f.column) {
			mentions[f.column] = append(mentions[f.column], i)
			e.replaceByStairs(s, []int{i})
		}
	}
	for _, x := range e.numbers {
		if len(mentions[x]) > 1 {
			e.replaceByStairs(s, mentions[x])
		}
	}
}

// addColumn adds a term to the parent, and in the other terms replaces one column by another, if one is given.
func (e *editor) addColumn(added *formula.Expr, old, replacement *column) {
	e.edit(func(p parts) {
		for _, f := range p.factors {
			if old != nil && f.column == old {
				f.column = replacement
			}
		}
		*p.sums[0] = append(*p.sums[0], product(free(0), plain(e.column(added))))
	})
}

// replaceByStairs tries stairs for the column that the given factors share.
func (e *editor) replaceByStairs(s *screen, factors []int) {
	p := partsOf(&e.parent)
	x := p.factors[factors[0]].column
	for _, found := range s.best(e.stairs[x], e.slopes(factors, x, len(s.weights))) {
		e.edit(func(p parts) {
			for _, i := range factors {
				f := p.factors[i]
				f.column = e.column(found.expr)
				p.owners[i].absorb(*f, 1/found.scale)
				if f.kind == growth {
					f.c.value = math.Pow(f.c.value, 1/found.scale)
				}
			}
		})
	}
}

// slopes returns how fast the parent changes with the column of the given factors.
func (e *editor) slopes(factors []int, x *column, rows int) []float64 {
	nudge := 1e-6 * x.reach()
	nudged := &column{}
	for _, value := range x.values[:rows] {
		nudged.values = append(nudged.values, value+nudge)
		nudged.logs = append(nudged.logs, math.Log(value+nudge))
	}
	moved := e.parent.clone()
	p := partsOf(&moved)
	for _, i := range factors {
		p.factors[i].column = nudged
	}
	w := e.workspace(rows)
	defer w.release()
	slopes := slices.Clone(w.evaluate(moved))
	floats.AddScaled(slopes, -1, w.evaluate(e.parent))
	floats.Scale(1/nudge, slopes)
	return slopes
}
