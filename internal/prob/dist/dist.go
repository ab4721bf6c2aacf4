// Package dist holds finite probability distributions and the arithmetic of independent ones.
//
// A distribution is a list of outcomes with whole weights over one total, so
// that no fraction is reduced until an answer is read. The float engine uses
// the same types with float64 weights.
//
// An outcome may be an interval, or the tail of an endless distribution. Every
// operation stays sound on those: it gives an exact answer or a proved bound.
//
// Functions that take a *budget.Meter refuse work that is too large, and stop
// when its context ends, by the Meter's panic.
package dist

import (
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// Dist is a distribution: distinct outcomes in value.Cmp order, with positive
// weights over a total that need not be reduced. It never changes, but it
// caches what is asked of it, and so belongs to one goroutine.
type Dist struct {
	lattice               // the outcomes; only its length counts if there are values
	values  []value.Value // the outcomes, if they fit no lattice
	weights []Weight      // nil when they are all alike: 1, or an equal share of a float total
	total   Weight
	memo    *memo
}

// memo holds what is worth working out only once.
type memo struct {
	below, above []Weight // running sums of the weights, from either end
	split        *split
	normalized   *Dist
}

func (d *Dist) cache() *memo {
	if d.memo == nil {
		d.memo = new(memo)
	}
	return d.memo
}

// Len returns the number of outcomes.
func (d *Dist) Len() int { return d.n }

// Value returns outcome i.
func (d *Dist) Value(i int) value.Value {
	if d.values != nil {
		return d.values[i]
	}
	return d.value(d.key(i))
}

// number returns outcome i of a numeric distribution.
func (d *Dist) number(i int) num.Num {
	x, _ := d.Value(i).Num()
	return x
}

// Last returns the last outcome.
func (d *Dist) Last() value.Value { return d.Value(d.Len() - 1) }

// Weight returns the weight of outcome i.
func (d *Dist) Weight(i int) Weight {
	if d.weights != nil {
		return d.weights[i]
	}
	if d.total.IsFloat() {
		return d.floatWeight()
	}
	return Weight{word: 1}
}

func (d *Dist) floatWeight() Weight { return d.total.Quo(W(uint64(d.n))) }

// Total returns the sum of the weights.
func (d *Dist) Total() Weight { return d.total }

// Probability returns the chance of outcome i.
func (d *Dist) Probability(i int) num.Num { return Ratio(d.Weight(i), d.total) }

// IsNumeric reports whether every outcome is a number or a plain boolean, as arithmetic requires.
func (d *Dist) IsNumeric() bool {
	return !slices.ContainsFunc(d.values, func(v value.Value) bool {
		return v.Kind() != value.KindNumber && v.Kind() != value.KindBool
	})
}

func (d *Dist) isFloat() bool { return d.total.IsFloat() }

// isRange reports whether the outcomes are evenly spaced and equally likely.
func (d *Dist) isRange() bool { return d.values == nil && d.offsets == nil && d.weights == nil }

// on returns d's weights on other outcomes.
func (d *Dist) on(l lattice) *Dist { return &Dist{lattice: l, weights: d.weights, total: d.total} }

// Float returns d with float weights. Whatever is combined with it has them too.
func (d *Dist) Float() *Dist {
	if d.isFloat() {
		return d
	}
	return d.normalized()
}

// normalized returns d with float weights that sum to 1.
func (d *Dist) normalized() *Dist {
	if d.isFloat() && d.total.Float64() == 1 {
		return d
	}
	if d.memo != nil && d.memo.normalized != nil {
		return d.memo.normalized
	}
	out := &Dist{lattice: d.lattice, values: d.values, total: FloatWeight(1, 0)}
	if d.weights != nil {
		out.weights = make([]Weight, d.n)
		for i, w := range d.weights {
			out.weights[i] = shareWeight(w, d.total)
		}
		d.cache().normalized = out
	}
	return out
}

// alike returns a and b in one engine. Floats are normalized, so that products of totals stay in range.
func alike(a, b *Dist) (*Dist, *Dist) {
	if a.isFloat() || b.isFloat() {
		return a.normalized(), b.normalized()
	}
	return a, b
}

// like returns d in the engine of model.
func (d *Dist) like(model *Dist) *Dist {
	if model.isFloat() {
		return d.Float()
	}
	return d
}

// reduced returns d without any factor common to its weights.
func (d *Dist) reduced(m *budget.Meter) *Dist {
	if d.weights == nil || d.isFloat() {
		return d
	}
	common, steps := d.total, 1+productSteps(d.total, d.total)
	for i := 0; i < d.n; i++ {
		// Neighbours share factors more often than the two ends do, so take from each end in turn.
		from := i / 2
		if i%2 == 1 {
			from = d.n - 1 - from
		}
		common = GCD(common, d.weights[from])
		if common.isOne() {
			return d
		}
		m.Spend(steps)
	}
	out := &Dist{lattice: d.lattice, values: d.values, total: d.total.Quo(common)}
	if out.total != W(uint64(d.n)) {
		out.weights = make([]Weight, d.n)
		for i, w := range d.weights {
			out.weights[i] = w.Quo(common)
			m.Spend(steps)
		}
	}
	return out
}

// subset returns the outcomes with the given ascending indexes at their present
// weights, or nil if there are none. It takes over the slice.
func (d *Dist) subset(indexes []int64) *Dist {
	switch len(indexes) {
	case 0:
		return nil
	case d.n:
		return d
	}
	var total Accumulator
	var weights []Weight
	for _, i := range indexes {
		total.Add(d.Weight(int(i)))
	}
	if d.weights != nil {
		weights = gather(d.weights, indexes)
	}
	if d.values != nil {
		return listed(gather(d.values, indexes), weights, total.peek())
	}
	return &Dist{lattice: d.pick(indexes), weights: weights, total: total.peek()}
}

func gather[T any](items []T, indexes []int64) []T {
	out := make([]T, len(indexes))
	for i, index := range indexes {
		out[i] = items[index]
	}
	return out
}

// slice returns the outcomes from index lo up to hi at their present weights, or nil if there are none.
func (d *Dist) slice(lo, hi int) *Dist {
	if lo < hi && d.isRange() {
		return &Dist{lattice: span(d.key(lo), d.key(hi-1), d.step, d.notation), total: d.sum(lo, hi)}
	}
	indexes := make([]int64, hi-lo)
	for i := range indexes {
		indexes[i] = int64(lo + i)
	}
	return d.subset(indexes)
}

// sum returns the weight of the outcomes from index lo up to hi.
func (d *Dist) sum(lo, hi int) Weight {
	if d.weights == nil {
		return d.Weight(0).Mul(W(uint64(hi - lo)))
	}
	var sum Accumulator
	for _, w := range d.weights[lo:hi] {
		sum.Add(w)
	}
	return sum.peek()
}

// listed returns the distribution of distinct, ordered values, on a lattice if they fit one.
func listed(values []value.Value, weights []Weight, total Weight) *Dist {
	keys := make([]int64, len(values))
	if t, ok := toKeys(keys, notation{}, func(i int) value.Value { return values[i] }); ok {
		return &Dist{lattice: latticeOf(keys, t), weights: weights, total: total}
	}
	return &Dist{lattice: lattice{n: len(values)}, values: values, weights: weights, total: total}
}

// toKeys fills keys from the values, in a notation that also serves for t.
func toKeys(keys []int64, t notation, at func(int) value.Value) (notation, bool) {
	mixed := false
	for i := range keys {
		key, own, ok := keyOf(at(i))
		if ok && own != t {
			mixed = mixed || t.den != 0
			t, ok = t.join(own)
		}
		if !ok {
			return t, false
		}
		keys[i] = key
	}
	for i := 0; mixed && i < len(keys); i++ {
		key, own, _ := keyOf(at(i))
		var fits bool
		keys[i], fits = scaleKey(key, t.den/own.den)
		if !fits {
			return t, false
		}
	}
	return t, true
}

// Point returns the distribution that is always v.
func Point(v value.Value) *Dist {
	if key, t, ok := keyOf(v); ok {
		return &Dist{lattice: lattice{n: 1, first: key, notation: t}, total: W(1)}
	}
	return &Dist{lattice: lattice{n: 1}, values: []value.Value{v}, total: W(1)}
}

func pointAt(x num.Num) *Dist { return Point(value.Number(x)) }

// Uniform returns the whole numbers from lo to hi, equally likely. hi must be at least lo.
func Uniform(m *budget.Meter, lo, hi int64) *Dist {
	width := uint64(hi - lo)
	m.NeedOutcomes(float64(width) + 1)
	if inRange(lo) && inRange(hi) {
		return &Dist{lattice: span(lo, hi, 1, wholeNumbers), total: W(width + 1)}
	}
	needTable(m, float64(width)+1, 0)
	values := make([]value.Value, width+1)
	for i := range values {
		values[i] = value.Int(lo + int64(i))
	}
	return listed(values, nil, W(width+1))
}

// Chance returns true with probability p, an exact number from 0 to 1, and otherwise false.
func Chance(p num.Num) *Dist {
	yes, total := fraction(p)
	return boolean(total.Sub(yes), yes, total)
}

// fraction returns the numerator and denominator of an exact number that is not negative.
func fraction(x num.Num) (top, bottom Weight) {
	if n, d, ok := x.Small(); ok {
		return W(uint64(n)), W(uint64(d))
	}
	r := x.Rat()
	return WeightOf(new(big.Int).Set(r.Num())), WeightOf(new(big.Int).Set(r.Denom()))
}

// boolean returns false and true with the given weights, in one allocation.
func boolean(no, yes, total Weight) *Dist {
	if no.IsZero() || yes.IsZero() {
		certain := Point(value.Bool(no.IsZero()))
		if total.IsFloat() {
			certain.total = FloatWeight(1, 0)
		}
		return certain
	}
	both := &struct {
		dist    Dist
		weights [2]Weight
	}{Dist{lattice: span(0, 1, 1, booleans), total: total}, [2]Weight{no, yes}}
	both.dist.weights = both.weights[:]
	return &both.dist
}

// Map returns the distribution of f applied to each outcome.
func Map(m *budget.Meter, d *Dist, f func(value.Value) value.Value) *Dist {
	mixer := BorrowMixer(m)
	mixer.folded = d.size() // the points only share d's weights
	for i := range d.n {
		mixer.AddValue(d.Weight(i), f(d.Value(i)))
	}
	out := mixer.Finish()
	if out.n < d.n && !out.total.isWord() {
		return out.reduced(m)
	}
	return out
}

// Filter returns d given that keep holds, or nil if it never does.
// In floats, a chance too small to have any digits counts as never.
func Filter(m *budget.Meter, d *Dist, keep func(value.Value) bool) *Dist {
	kept, _ := d.partition(m, keep)
	switch {
	case kept == nil || d.isFloat() && share(kept.total, d.total) < faint:
		return nil
	case kept == d && d.isFloat():
		return d
	case kept.isFloat():
		// What is left has the errors of all the rest of d, and those of its own total as well.
		given := &Dist{lattice: kept.lattice, values: kept.values, weights: make([]Weight, kept.n), total: FloatWeight(1, 0)}
		roundings := d.roundings() + kept.total.Roundings() + 1
		for i := range given.weights {
			given.weights[i] = FloatWeight(share(kept.Weight(i), kept.total), roundings)
		}
		return given
	}
	return kept.reduced(m)
}

// partition returns the outcomes that pass a test and those that fail it, at
// their present weights. Either may be nil.
func (d *Dist) partition(m *budget.Meter, test func(value.Value) bool) (passed, failed *Dist) {
	var yes, no []int64
	for i := range d.n {
		m.Spend(d.total.words())
		if test(d.Value(i)) {
			yes = append(yes, int64(i))
		} else {
			no = append(no, int64(i))
		}
	}
	return d.subset(yes), d.subset(no)
}
