package dist

import (
	"math"
	"math/big"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
)

// BinomialAround is Binomial with the outcomes below k merged into k - 1, and those
// above it into k + 1. It works out only the terms from the nearer end up to k.
func BinomialAround(m *budget.Meter, n int64, p num.Num, k int64) *Dist {
	exact := p.Rat()
	success, each := WeightOf(exact.Num()), WeightOf(exact.Denom())
	failure := each.Sub(success)
	outcome := func(offset int64) value.Value { return value.Number(num.Int(k).Add(num.Int(offset))) }
	switch {
	case k < 0:
		return Point(outcome(1))
	case k > n:
		return Point(outcome(-1))
	case success.IsZero() || failure.IsZero():
		return Point(value.Number(p.Mul(num.Int(n)).Max(num.Int(k - 1)).Min(num.Int(k).Add(num.Int(1)))))
	}
	steps, onward := k, int64(1)
	if k > n/2 {
		steps, onward, success, failure = n-k, -1, failure, success
	}
	m.NeedBits(float64(n) * each.log2())
	var passed Accumulator
	term := failure.Pow(n)
	pace := m.Pace(steps)
	for i := range steps {
		pace.Reach(i)
		m.Spend(4 + term.words()*each.words())
		passed.Add(term)
		term = term.Mul(success.Mul(W(uint64(n - i)))).Quo(failure.Mul(W(uint64(i + 1))))
	}
	before, mixer := passed.Weight(), NewMixer(m)
	mixer.AddValue(before, outcome(-onward))
	mixer.AddValue(term, outcome(0))
	mixer.AddValue(each.Pow(n).Sub(before).Sub(term), outcome(onward))
	return mixer.Dist()
}

// AroundBetween returns a roll that holds any which is never below one roll nor above another, for no more than how it
// compares with k. Both are as BinomialAround gives them. What they leave open has an interval for its outcome.
func AroundBetween(m *budget.Meter, low, high *Dist, k int64) *Dist {
	const bits = 62
	// share rounds down the chance of the outcomes that stand in some order to k.
	share := func(d *Dist, wanted num.Order) uint64 {
		sum := new(big.Int)
		for i := range d.Len() {
			if x, _ := d.Value(i).Num(); x.Compare(num.Int(k))&wanted != 0 {
				sum.Add(sum, d.Weight(i).Big())
			}
		}
		return sum.Quo(sum.Lsh(sum, bits), d.Total().Big()).Uint64()
	}
	below, notAbove := share(high, num.Less), share(high, num.Less|num.Equal)
	above, notBelow := share(low, num.Greater), share(low, num.Greater|num.Equal)
	// The two rolls are coupled by their quantiles, so each stretch between these cuts has one range of outcomes.
	cuts := []uint64{0, below, notAbove, 1<<bits - notBelow, 1<<bits - above, 1 << bits}
	slices.Sort(cuts)
	passed := func(at uint64, edges ...uint64) num.Num {
		return num.Int(k - 1 + int64(len(slices.DeleteFunc(edges, func(edge uint64) bool { return edge > at }))))
	}
	mixer := NewMixer(m)
	for i, from := range cuts[:len(cuts)-1] {
		if cuts[i+1] > from {
			outcome := num.Between(passed(from, 1<<bits-notBelow, 1<<bits-above), passed(from, below, notAbove))
			mixer.AddValue(W(cuts[i+1]-from), value.Number(outcome))
		}
	}
	return mixer.Dist()
}

// Streak weighs whether n trials, each with the chance success / total, all succeed or not.
func Streak(m *budget.Meter, success, total Weight, n int64) (all, notAll Weight) {
	if total.IsFloat() {
		logarithm := float64(n) * math.Log(share(success, total))
		roundings := float64(n)*float64(success.Roundings()+total.Roundings()+1) + 4*(1-logarithm)
		return FloatWeight(max(math.Exp(logarithm), trace), Roundings(roundings)),
			FloatWeight(-math.Expm1(logarithm), Roundings(2*roundings/min(1, max(-logarithm, roundoff))))
	}
	m.NeedBits(float64(n) * total.log2())
	all = success.Pow(n)
	return all, total.Pow(n).Sub(all)
}
