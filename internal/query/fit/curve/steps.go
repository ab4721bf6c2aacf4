package curve

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/formula"
	"github.com/savant/savant/internal/query/fit/linear"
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
	saving  float64       // in bits, for one fit
	rest    *formula.Expr // what it leaves of the column: the excess over a cap, or the remainder of a division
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

func (d *Data) appendStair(stairs []stair, x *column, e *formula.Expr, scale float64) []stair {
	d.work.Spend(300 + 3*len(d.Mid))
	pattern := e.Values(d.Inputs)[:d.sampleSize()]
	if len(Distinct(pattern)) < 3 { // one jump is a rule in two pieces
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
		known := len(stairs)
		addRounded(x.expr, slope, num.Floor)
		if len(stairs) > known && slope.N == 1 && slope.D > 1 {
			stairs[known].rest = formula.Call("mod", x.expr, formula.Int(slope.D))
		}
		addRounded(x.expr, slope, num.HalfAway)
		addRounded(x.expr, slope, num.Ceil)
		for shift := int64(-1); slope.N == 1 && shift < slope.D-1 && (shift < 0 || slope.D <= 10); shift++ {
			addRounded(x.expr.Plus(shift), slope, num.Floor)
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
		stairs[known].rest = formula.Call("max", x.expr.Minus(limit), formula.Int(0))
	}
	return d.appendStair(stairs, x, formula.Call("max", x.expr, limit), 1)
}

// unexplained returns the weighted residuals of a shape, without all that a small change of its constants, an offset
// or one of the other columns would explain. It also returns the basis of those directions.
func (d *Data) unexplained(shape sum, weights []float64, others ...[]float64) ([]float64, *linear.Basis) {
	w := d.workspace(len(weights))
	defer w.release()
	descent := newDescent(w, shape, d.Mid, weights)
	descent.measure()
	basis := new(linear.Basis)
	for _, direction := range slices.Concat(w.derivatives, others, [][]float64{w.filled(1)}) {
		basis.Add(slices.Clone(descent.weighted(direction, 0)))
	}
	residuals := slices.Clone(descent.weighted(descent.residuals, 0))
	basis.Remove(residuals, nil)
	return residuals, basis
}

// bestStairs returns the stairs of a column whose patterns, times the slopes, save a fit the most bits.
func (d *Data) bestStairs(f *Fit, x *column, slopes []float64) []stair {
	const kept = 3
	d.work.Spend(len(d.stairs[x]) * len(slopes))
	residuals, basis := d.unexplained(f.shape, f.weights, slopes) // a rounding also shifts its column, which a later edit can undo
	total := floats.Dot(residuals, residuals)
	v := make([]float64, len(slopes))
	var found []stair
	for _, s := range d.stairs[x] {
		floats.MulTo(v, s.pattern, slopes)
		floats.Mul(v, f.weights)
		basis.Remove(v, nil)
		along := floats.Dot(v, residuals)
		share := min(along*along/(floats.Dot(v, v)*total), 1-1e-6)
		s.saving = -float64(len(v))/2*math.Log2(1-share) - s.bits/2
		if s.saving > 2 {
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b stair) int { return cmp.Compare(b.saving, a.saving) })
	return found[:min(kept, len(found))]
}

// addStairs adds the children that round or cap a part of the parent.
func (e *editor) addStairs(parent *Fit) {
	level := slices.Repeat([]float64{1}, len(parent.weights))
	for _, x := range e.numbers {
		for _, found := range e.bestStairs(parent, x, level) {
			e.addColumn(found.expr, nil, nil)
			if found.rest != nil { // a second rate, that adds to the first or takes over from it
				e.addColumn(found.rest, nil, nil)
				e.addColumn(found.rest, x, e.column(found.expr))
			}
		}
	}
	mentions := map[*column][]int{}
	for i, f := range partsOf(&parent.shape).factors {
		if f.column != nil && slices.Contains(e.numbers, f.column) {
			mentions[f.column] = append(mentions[f.column], i)
			e.replaceByStairs(parent, []int{i})
		}
	}
	for _, x := range e.numbers {
		if len(mentions[x]) > 1 {
			e.replaceByStairs(parent, mentions[x])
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
func (e *editor) replaceByStairs(parent *Fit, factors []int) {
	p := partsOf(&e.parent)
	x := p.factors[factors[0]].column
	for _, found := range e.bestStairs(parent, x, e.slopes(factors, x, len(parent.weights))) {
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
