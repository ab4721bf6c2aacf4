package dist

import (
	"cmp"
	"context"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// numbers returns the division of d for a statistic, whose cost is no more than that of making d.
func (d *Dist) numbers() split {
	if d.values == nil {
		return split{exact: d}
	}
	return d.split(budget.NewMeter(context.Background(), budget.Limits{Time: -1}, nil))
}

// prob, mean and variance take float weights for exact.
func (d *Dist) prob() num.Num {
	if d.values == nil {
		if d.boolean && d.last() == 1 {
			return d.Probability(d.n - 1)
		}
		return num.Num{}
	}
	var sure, open Weight
	var reason string
	for i, v := range d.values {
		switch {
		case v.IsTrue():
			sure = d.Weight(i)
		case v.Kind() == value.KindMaybe || v.Kind() == value.KindUnknown:
			open, reason = open.Add(d.Weight(i)), v.Reason()
		}
	}
	return between(Ratio(sure, d.total), Ratio(sure.Add(open), d.total), reason)
}

func between(lo, hi num.Num, reason string) num.Num {
	if lo.Cmp(hi) == 0 {
		return lo
	}
	return num.Between(lo, hi).Because(reason)
}

func (d *Dist) mean() (num.Num, bool) {
	s := d.numbers()
	if s.unknown {
		return num.Num{}, false
	}
	if len(s.inexact) == 0 {
		return s.exact.exactMean(), true
	}
	lumps := s.lumps()
	if slices.ContainsFunc(lumps, func(l lump) bool { return !l.HasMean }) {
		return num.Num{}, false
	}
	return meanOf(lumps, d.total), true
}

func (d *Dist) variance() (num.Num, bool) {
	s := d.numbers()
	if !s.unknown && len(s.inexact) == 0 {
		return s.exact.exactVariance(), true
	}
	mean, ok := d.Mean()
	if !ok {
		return num.Num{}, false
	}
	// The variance within each group of outcomes, plus the variance between the groups.
	var sum num.Num
	add := func(w Weight, within, centre num.Num) {
		sum = sum.Add(within.Add(centre.Sub(mean).Square()).Mul(Ratio(w, d.total)))
	}
	if s.exact != nil {
		add(s.exact.total, s.exact.exactVariance(), s.exact.exactMean())
	}
	for _, o := range s.inexact {
		t := o.number.Tail()
		if t.HasVariance {
			add(o.weight, t.Variance, t.Mean)
			continue
		}
		spread, bounded := t.Spread.Upper()
		if !t.HasSpread || !bounded {
			return num.Num{}, false
		}
		add(o.weight, between(num.Num{}, spread.Square(), o.number.Reason()), t.Mean)
	}
	return sum, true
}

// exactMean returns the mean of exact numbers.
func (d *Dist) exactMean() num.Num {
	switch {
	case d.n == 1:
		return d.number(0)
	case d.values != nil:
		return d.expect(d.number)
	}
	mean := d.number(0).Add(d.meanOffset().Mul(num.Frac(d.step, d.den)))
	if d.isFloat() {
		return shorten(mean)
	}
	return mean
}

// exactVariance returns the variance of exact numbers.
func (d *Dist) exactVariance() num.Num {
	if d.values == nil {
		return d.offsetVariance().Mul(num.Frac(d.step, d.den).Square())
	}
	mean := d.exactMean()
	if d.isFloat() {
		return d.expect(func(i int) num.Num { return d.number(i).Sub(mean).Square() })
	}
	return d.expect(func(i int) num.Num { return d.number(i).Square() }).Sub(mean.Square())
}

// expect returns the mean of a function of the outcome's index.
func (d *Dist) expect(f func(int) num.Num) num.Num {
	lumps := make([]lump, d.n)
	for i := range lumps {
		lumps[i].weight, lumps[i].Mean = d.Weight(i), f(i)
	}
	return meanOf(lumps, d.total)
}

func (d *Dist) meanOffset() num.Num {
	if d.isRange() {
		return num.Frac(int64(d.n-1), 2)
	}
	var sum Accumulator
	for i := range d.n {
		sum.AddMul(d.Weight(i), W(uint64(d.offset(i))))
	}
	return Ratio(sum.peek(), d.total)
}

func (d *Dist) offsetVariance() num.Num {
	if d.isRange() {
		return num.Frac(int64(d.n-1), 12).Mul(num.Int(int64(d.n + 1)))
	}
	mean := d.meanOffset()
	if d.isFloat() { // squares are taken about the mean, where nothing cancels
		centre, sum := mean.Float64(), 0.0
		for i := range d.n {
			away := float64(d.offset(i)) - centre
			sum += share(d.Weight(i), d.total) * away * away
		}
		return num.FromFloat(sum)
	}
	var squares Accumulator
	for i := range d.n {
		offset := W(uint64(d.offset(i)))
		squares.AddMul(d.Weight(i), offset.Mul(offset))
	}
	return Ratio(squares.peek(), d.total).Sub(mean.Square())
}

// Least returns the least possible outcome, exactly or as a proved interval. It reports false if there is no bound.
func (d *Dist) Least() (num.Num, bool) { return d.Quantile(num.Int(0)) }

// Most returns the greatest possible outcome, exactly or as a proved interval. It reports false if there is no bound.
func (d *Dist) Most() (num.Num, bool) { return d.Quantile(num.Int(1)) }

// Quantile returns the least outcome x for which the chance of x or less is at
// least q, exactly or as a proved interval. It reports false if there is no proved bound.
func (d *Dist) Quantile(q num.Num) (num.Num, bool) {
	s, q := d.numbers(), d.shareBounds(q)
	qLo, hasLo := q.Lower()
	qHi, hasHi := q.Upper()
	if s.unknown || !hasLo || !hasHi {
		return num.Num{}, false
	}
	// A quantile rises with every outcome, so it lies between that of the lower ends and that of the upper ends.
	lo := s.quantileOfEnds(d.total, qLo, false)
	hi := lo
	if len(s.inexact) > 0 || !q.IsExact() {
		hi = s.quantileOfEnds(d.total, qHi, true)
	}
	if lo.beyond != 0 || hi.beyond != 0 {
		return num.Num{}, false
	}
	return between(lo.at, hi.at, cmp.Or(lo.reason, hi.reason, q.Reason())), true
}

// An end is one bound of an outcome.
type end struct {
	at     num.Num
	beyond int // -1 or 1 for an infinite end
	weight Weight
	reason string
}

// quantileOfEnds returns the quantile when each outcome is taken at its lower or its upper end.
func (s split) quantileOfEnds(total Weight, q num.Num, upper bool) end {
	if len(s.inexact) == 0 {
		return end{at: s.exact.number(s.exact.quantileIndex(q))}
	}
	var ends []end
	for i := 0; s.exact != nil && i < s.exact.n; i++ {
		ends = append(ends, end{at: s.exact.number(i), weight: s.exact.Weight(i)})
	}
	for _, o := range s.inexact {
		at, bounded := o.number.Lower()
		beyond := -1
		if upper {
			at, bounded = o.number.Upper()
			beyond = 1
		}
		if bounded {
			beyond = 0
		}
		ends = append(ends, end{at, beyond, o.weight, o.number.Reason()})
	}
	slices.SortFunc(ends, func(a, b end) int {
		if a.beyond != 0 || b.beyond != 0 {
			return a.beyond - b.beyond
		}
		return a.at.Cmp(b.at)
	})
	ranks := Dist{lattice: lattice{n: len(ends)}, weights: make([]Weight, len(ends)), total: total}
	for i := range ends {
		ranks.weights[i] = ends[i].weight
	}
	return ends[ranks.quantileIndex(q)]
}

// quantileIndex returns the first index at which the running sum of the weights reaches the share q.
func (d *Dist) quantileIndex(q num.Num) int {
	switch {
	case q.Cmp(num.Int(0)) <= 0:
		return 0
	case q.Cmp(num.Int(1)) >= 0:
		return d.n - 1
	case d.weights == nil:
		rank, _ := q.Mul(num.Int(int64(d.n))).Round(num.Ceil).Int64()
		return int(rank) - 1
	case d.isFloat():
		return d.floatQuantileIndex(q)
	}
	needed, _ := fraction(q.Mul(d.total.number()).Round(num.Ceil))
	var sum Accumulator
	return slices.IndexFunc(d.weights, func(w Weight) bool {
		sum.Add(w)
		return sum.peek().Cmp(needed) >= 0
	})
}

const tieSlack = 1e-12

// floatQuantileIndex sums from the nearer end, and lets rounding not break a tie.
func (d *Dist) floatQuantileIndex(q num.Num) int {
	total, sum := d.total.Float64(), 0.0
	if below := q.Float64(); below <= 0.5 {
		for i, w := range d.weights {
			sum += w.Float64()
			if sum >= below*total*(1-tieSlack) {
				return i
			}
		}
	}
	above := num.Int(1).Sub(q).Float64()
	for i := d.n - 1; i > 0; i-- {
		sum += d.weights[i].Float64()
		if sum > above*total*(1+tieSlack) {
			return i
		}
	}
	return 0
}
