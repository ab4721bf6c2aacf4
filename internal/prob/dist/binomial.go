package dist

import (
	"math"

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
