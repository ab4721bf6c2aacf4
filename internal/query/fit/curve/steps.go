package curve

import (
	"cmp"
	"math"
	"slices"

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

// Slopes lists the tidy factors that stand inside or outside a rounding.
func Slopes() []formula.Ratio {
	var slopes []formula.Ratio
	for d := range int64(16) {
		slopes = append(slopes, formula.Frac(1, d+1))
	}
	for _, d := range []int64{20, 24, 25, 30, 32, 40, 50, 60, 64, 100, 128, 200, 256, 1000} {
		slopes = append(slopes, formula.Frac(1, d))
	}
	for _, d := range []int64{2, 3, 4, 5, 7, 8, 10, 20} {
		for n := int64(2); n < d+min(2*d, 10); n++ {
			if formula.GCD(n, d) == 1 {
				slopes = append(slopes, formula.Frac(n, d))
			}
		}
	}
	return slopes
}

var innerModes = []num.Rounding{num.Floor, num.HalfAway, num.Ceil}

func (d *Data) sample() [][]float64 {
	sample := make([][]float64, len(d.Inputs))
	for i, input := range d.Inputs {
		sample[i] = input[:d.sampleSize()]
	}
	return sample
}

func (d *Data) appendStair(stairs []stair, x *column, e *formula.Expr, scale float64) []stair {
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

func (d *Data) appendRounded(stairs []stair, x *column, slopes []formula.Ratio) []stair {
	for _, slope := range slopes {
		for _, mode := range innerModes {
			stairs = d.appendStair(stairs, x, formula.Round(formula.Scale(x.expr, slope), mode, formula.Whole(1)), slope.Float())
		}
	}
	return stairs
}

func (d *Data) stairsOf(x *column) []stair {
	d.mu.Lock()
	stairs, known := d.stairs[x]
	d.mu.Unlock()
	if known {
		return stairs
	}
	stairs = d.appendRounded(nil, x, Slopes())
	limits := formula.Tidiest(x.least, x.most, 12)
	if slices.Contains(d.numbers, x) {
		for period := int64(3); period <= 10; period++ {
			for shift := int64(-1); shift < period-1; shift++ {
				quotient := formula.Mul(formula.Add(x.expr, formula.Int(shift)), formula.Constant(formula.Frac(1, period)))
				stairs = d.appendStair(stairs, x, formula.Round(quotient, num.Floor, formula.Whole(1)), 1/float64(period))
			}
		}
		width := (x.most - x.least) / 120
		if x.most-x.least > 8 {
			width = math.Ceil(width)
		}
		for from := x.least; from < x.most && from+width > from; from += width {
			limits = append(limits, formula.Tidiest(from, from+0.99*width, 1)...)
		}
		for _, other := range d.numbers {
			stairs = d.appendCapped(stairs, x, other.expr)
		}
	}
	for i, limit := range limits {
		if !slices.Contains(limits[:i], limit) {
			stairs = d.appendCapped(stairs, x, formula.Constant(limit))
		}
	}
	stairs = d.appendStair(stairs, x, formula.Call("abs", x.expr), 1)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stairs[x] = stairs
	return stairs
}

func (d *Data) appendCapped(stairs []stair, x *column, limit *formula.Expr) []stair {
	known := len(stairs)
	if stairs = d.appendStair(stairs, x, formula.Call("min", x.expr, limit), 1); len(stairs) > known {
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
	multiply(weights, slopes)
	shift := slices.Clone(weights) // a rounding also shifts its column, which a later edit can undo
	s.basis.Remove(shift, nil)
	shiftSize := linear.Dot(shift, shift)
	rest := slices.Clone(s.residuals)
	shifts := shiftSize > 1e-12*linear.Dot(weights, weights)
	if shifts {
		linear.AddScaled(rest, -linear.Dot(rest, shift)/shiftSize, shift)
	}
	total, v := linear.Dot(rest, rest), make([]float64, len(rest))
	for _, candidate := range stairs {
		copy(v, candidate.pattern)
		multiply(v, weights)
		s.basis.Remove(v, nil)
		if shifts {
			linear.AddScaled(v, -linear.Dot(v, shift)/shiftSize, shift)
		}
		along := linear.Dot(v, rest)
		share := min(along*along/(linear.Dot(v, v)*total), 1-1e-6)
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
		for _, found := range s.best(e.stairsOf(x), level) {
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
	for _, frozen := range e.frozenParts(parent.shape) {
		e.parent = frozen.shape
		e.replaceByStairs(s, []int{slices.IndexFunc(partsOf(&e.parent).factors, func(f *factor) bool { return f.column == frozen.column })})
	}
	e.parent = parent.shape
}

// addColumn adds a term to the parent, and in the other terms replaces one column by another, if one is given.
func (e *editor) addColumn(added *formula.Expr, old, replacement *column) {
	e.edit(func(p parts) {
		for _, f := range p.factors {
			if old != nil && f.column == old {
				f.column = replacement
			}
		}
		*p.sums[0] = append(*p.sums[0], product(loose(0), plain(e.column(added))))
	})
}

// replaceByStairs tries stairs for the column that the given factors share.
func (e *editor) replaceByStairs(s *screen, factors []int) {
	p := partsOf(&e.parent)
	x := p.factors[factors[0]].column
	stairs := e.stairsOf(x)
	if owner := p.owners[factors[0]]; len(owner.factors) == 1 && owner.key == nil { // the term may be rounded whole
		coef := math.Abs(owner.coefs[0].value)
		e.work.Spend(5000)
		stairs = e.appendRounded(slices.Clip(stairs), x, formula.Tidiest(0.99*coef, 1.01*coef, 4))
	}
	for _, found := range s.best(stairs, e.slopes(factors, x, len(s.weights))) {
		e.edit(func(p parts) {
			for _, i := range factors {
				f := p.factors[i]
				f.column = e.column(found.expr)
				if p.owners[i].absorb(*f, 1/found.scale); f.kind == growth {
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
		nudged.values, nudged.logs = append(nudged.values, value+nudge), append(nudged.logs, math.Log(value+nudge))
	}
	moved := e.parent.clone()
	p := partsOf(&moved)
	for _, i := range factors {
		p.factors[i].column = nudged
	}
	w := e.workspace(rows)
	defer w.release()
	slopes := slices.Clone(w.evaluate(moved))
	linear.AddScaled(slopes, -1, w.evaluate(e.parent))
	for i := range slopes {
		slopes[i] /= nudge
	}
	return slopes
}

// frozen is a shape in which a larger part has become a column, with its constants made tidy.
type frozen struct {
	shape  sum
	column *column
}

func (d *Data) frozenParts(s sum) []frozen {
	const share = 0.02
	var all []frozen
	freeze := func(e *formula.Expr, put func(p parts, c *column)) {
		if e.Bits(len(d.Inputs)) > 30 {
			return
		}
		if c := d.column(e); finite(c.most-c.least) && c.most > c.least && !slices.Contains(d.numbers, c) {
			shape := s.clone()
			put(partsOf(&shape), c)
			all = append(all, frozen{shape, c})
		}
	}
	p := partsOf(&s)
	for i, f := range p.factors {
		if f.inner != nil {
			freeze(f.inner.expr(share), func(p parts, c *column) { p.factors[i].column, p.factors[i].inner = c, nil })
		}
		if f.kind == logarithm {
			for _, radix := range []float64{2, 10} {
				other := *f
				other.radix = radix
				freeze(other.expr(share), func(p parts, c *column) { *p.factors[i] = plain(c) })
			}
		} else if !f.c.is(1) {
			freeze(f.expr(share), func(p parts, c *column) { *p.factors[i] = plain(c) })
		}
	}
	for i, t := range p.terms {
		// All of a product, or all but one factor.
		for kept := -1; kept < len(t.factors) && len(t.factors) > 1 && (kept < 0 || len(t.factors) > 2); kept++ {
			inside, outside := t.factors, []factor(nil)
			if kept >= 0 {
				inside, outside = slices.Delete(slices.Clone(inside), kept, kept+1), t.clone().factors[kept:kept+1]
			}
			freeze(product(whole(1), inside...).expr(share), func(p parts, c *column) { p.terms[i].factors = append(outside, plain(c)) })
		}
	}
	return all
}
