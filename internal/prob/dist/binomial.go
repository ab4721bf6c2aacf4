package dist

import (
	"math"
	"math/big"
	"math/bits"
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

// Trials are the operands of a binomial.
type Trials struct {
	Count  int64
	Chance num.Num // exact
}

// shareBits is the precision of the chances of a range of binomials.
const shareBits = 62

// shareBelow bounds the chance of fewer than k successes, in units of 2^-shareBits. Every step rounds
// the same way, down or up, so its cost does not grow with the digits of the exact fraction.
func (t Trials) shareBelow(m *budget.Meter, k int64, up bool) uint64 {
	const all, precision, leastExponent = 1 << shareBits, 192, -1 << 29
	switch {
	case k <= 0:
		return 0
	case k > t.Count || t.Chance.IsZero():
		return all
	case t.Chance == num.Int(1):
		return 0
	case k-1 > t.Count/2:
		return all - Trials{t.Count, num.Int(1).Sub(t.Chance)}.shareBelow(m, t.Count-k+1, !up)
	}
	mode := big.ToZero
	if up {
		mode = big.AwayFromZero
	}
	rounded := func() *big.Float { return new(big.Float).SetPrec(precision).SetMode(mode) }
	failure := num.Int(1).Sub(t.Chance).Rat()
	base := rounded().SetRat(failure)
	odds := rounded().SetRat(new(big.Rat).Quo(t.Chance.Rat(), failure))
	term := rounded().SetInt64(1)
	for bit := bits.Len64(uint64(t.Count)) - 1; bit >= 0; bit-- {
		term.Mul(term, term)
		if t.Count>>bit&1 == 1 {
			term.Mul(term, base)
		}
		if up && term.MantExp(nil) < leastExponent { // an underflow would round down
			term.SetMantExp(rounded().SetInt64(1), leastExponent)
		}
	}
	sum, factor := rounded(), new(big.Float)
	for i := range k {
		m.Spend(40 + max(0, sum.MantExp(nil)-term.MantExp(nil))/256)
		sum.Add(sum, term)
		term.Mul(term, odds)
		term.Mul(term, factor.SetInt64(t.Count-i))
		term.Quo(term, factor.SetInt64(i+1))
	}
	share, _ := sum.SetMantExp(sum, shareBits).Uint64() // it calls a short fraction exact, even as it cuts it off
	if up && !sum.IsInt() && share < all {
		share++
	}
	return min(share, all)
}

// BinomialBetween returns a roll that holds any which is never below one binomial nor above another, for no more
// than how it compares with k, as BinomialAround does. What the two leave open has an interval for its outcome.
func BinomialBetween(m *budget.Meter, low, high Trials, k int64) *Dist {
	const all = 1 << shareBits
	if k < 0 || k > high.Count || k == math.MaxInt64 {
		return Point(value.Number(num.Between(num.Int(0), num.Int(high.Count))))
	}
	below, notAbove := high.shareBelow(m, k, false), high.shareBelow(m, k+1, false)
	mayBeBelow, mayNotBeAbove := low.shareBelow(m, k, true), low.shareBelow(m, k+1, true)
	// The two rolls are coupled by their quantiles, so each stretch between these cuts has one range of outcomes.
	cuts := []uint64{0, below, notAbove, mayBeBelow, mayNotBeAbove, all}
	slices.Sort(cuts)
	passed := func(at uint64, edges ...uint64) num.Num {
		return num.Int(k - 1 + int64(len(slices.DeleteFunc(edges, func(edge uint64) bool { return edge > at }))))
	}
	mixer := NewMixer(m)
	for i, from := range cuts[:len(cuts)-1] {
		if cuts[i+1] > from {
			outcome := num.Between(passed(from, mayBeBelow, mayNotBeAbove), passed(from, below, notAbove))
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
