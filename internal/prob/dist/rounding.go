package dist

// Every float weight counts the roundings behind it. Weights are only added and
// multiplied, so a product has those of both factors and a sum those of its worst term.
//
// Dividing by a distribution's own total does not add the total's count. That
// total is off by a mean of the errors since the weights were last made to add up,
// so over a whole computation it costs no more than those errors once again. The
// same holds for a ratio that is read at the end. A chance is therefore within
// four times its count.

import (
	"math"
	"math/big"
	"sync/atomic"

	"github.com/savant/savant/internal/base/num"
)

// Unproved is the count of a float of whose error nothing is known.
const Unproved = 1 << 52

const roundoff = 0x1p-53

// marks holds recent ones, as many weights have the same count.
var marks [1 << 10]atomic.Pointer[big.Int]

// markOf returns what a float has in place of a big number: the complement of its count, which is negative.
func markOf(roundings int64) *big.Int {
	roundings = min(roundings, Unproved)
	slot := &marks[roundings%int64(len(marks))]
	mark := slot.Load()
	if mark == nil || mark.Int64() != ^roundings {
		mark = big.NewInt(^roundings)
		slot.Store(mark)
	}
	return mark
}

// FloatWeight returns the weight f for the float engine, which is within that many roundings of the truth.
func FloatWeight(f float64, roundings int64) Weight {
	return Weight{math.Float64bits(f), markOf(roundings)}
}

// Roundings returns those of a float, or those of making any other weight one.
func (w Weight) Roundings() int64 {
	const ofLongNumber = 4
	switch {
	case w.IsFloat():
		return ^w.wide.Int64()
	case w.wide == nil && w.word < 1<<53:
		return 0
	}
	return ofLongNumber
}

// Roundings returns a count that has been worked out in floats, which may be too large to mean anything.
func Roundings(count float64) int64 {
	if count < Unproved {
		return int64(math.Ceil(count))
	}
	return Unproved
}

// roundings returns the most of any of d's weights.
func (d *Dist) roundings() int64 {
	most := d.total.Roundings() + 1
	for i, w := range d.weights {
		if i == 0 || w.wide != d.weights[i-1].wide {
			most = max(most, w.Roundings())
		}
	}
	return most
}

// IsProved reports whether d is exact, or in floats with a bound on their errors.
func (d *Dist) IsProved() bool { return !d.isFloat() || d.roundings() < Unproved }

func relativeError(roundings int64) float64 { return math.Expm1(4 * float64(roundings+2) * roundoff) }

// widened returns x with room for an error, unless that has no bound.
func widened(x num.Num, roundings int64, size float64) num.Num {
	if roundings >= Unproved {
		return x
	}
	err := num.FromFloat(relativeError(roundings)*size + faint)
	return x.Add(err.Neg().Hull(err))
}

// Bounds is Ratio with room for the errors of floats.
func Bounds(w, total Weight) num.Num {
	x := Ratio(w, total)
	if !w.IsFloat() && !total.IsFloat() || w.IsZero() {
		return x
	}
	return widened(x, max(w.Roundings(), total.Roundings()), x.Float64()).Max(num.Num{})
}

// ChanceBounds returns Probability with room for the errors of floats.
func (d *Dist) ChanceBounds(i int) num.Num {
	if d.n == 1 {
		return num.Int(1)
	}
	return Bounds(d.Weight(i), d.total).Min(num.Int(1))
}

// Prob returns the chance of true, as an interval if some outcomes are undecided or the weights are floats.
func (d *Dist) Prob() num.Num {
	p := d.prob()
	if !d.isFloat() || d.n == 1 {
		return p
	}
	_, most := p.FloatEnds()
	return widened(p, d.roundings(), most).Max(num.Num{}).Min(num.Int(1)).Because(p.Reason())
}

// Mean returns the mean, exactly or as a proved interval. It reports false if there is no proved bound.
func (d *Dist) Mean() (num.Num, bool) {
	mean, ok := d.mean()
	if !ok || !d.isFloat() || d.n == 1 {
		return mean, ok
	}
	return widened(mean, d.statisticRoundings(), d.meanSize(mean)), true
}

// statisticRoundings adds those of a sum over the outcomes, which is compensated only on a lattice.
func (d *Dist) statisticRoundings() int64 {
	if d.values == nil {
		return d.roundings() + 2
	}
	return d.roundings() + int64(d.n)
}

// meanSize bounds the mean size of the terms of d's mean. On a lattice they are counted from its first outcome.
func (d *Dist) meanSize(mean num.Num) (size float64) {
	if d.values == nil {
		return math.Abs(mean.Float64()) + 2*max(0, -d.number(0).Float64())
	}
	for i := range d.n {
		_, most := d.number(i).Tail().Mean.Abs().FloatEnds()
		size += share(d.Weight(i), d.total) * most
	}
	return size
}

// Variance returns the variance, exactly or as a proved interval. It reports false if there is no proved bound.
func (d *Dist) Variance() (num.Num, bool) {
	variance, ok := d.variance()
	if !ok || !d.isFloat() || d.n == 1 {
		return variance, ok
	}
	// The squares are taken about a mean that is itself a little off.
	mean, _ := d.mean()
	roundings, size := d.statisticRoundings()+int64(d.n), d.meanSize(mean)
	_, most := variance.FloatEnds()
	return widened(variance, roundings, most+relativeError(roundings)*size*size).Max(num.Num{}), true
}

// shareBounds widens the share of a quantile by as much as the chances of d's nearer end may be off.
func (d *Dist) shareBounds(q num.Num) num.Num {
	nearer := q.Min(num.Int(1).Sub(q)).Guess().Float64()
	if !d.isFloat() || nearer <= 0 {
		return q
	}
	return widened(q, d.roundings()+int64(d.n)+Roundings(tieSlack/roundoff), nearer)
}
