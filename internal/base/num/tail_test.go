package num

import (
	"math/rand/v2"
	"testing"
)

func atLeast(n int64) Num { return FromTail(Tail{Lo: Int(n), HasLo: true}) }

// A standIn is a short list of equally likely outcomes, and a Num that describes
// them. Operations pair the lists by position, so the operands are dependent.
type standIn struct {
	outcomes []Num
	summary  Num
}

const standInSize = 5

func meanAndVariance(outcomes []Num) (mean, variance Num) {
	share := Frac(1, int64(len(outcomes)))
	for _, x := range outcomes {
		mean, variance = mean.Add(x.Mul(share)), variance.Add(x.Mul(x).Mul(share))
	}
	return mean, variance.Sub(mean.Mul(mean))
}

func newStandIn(r *rand.Rand) standIn {
	first := smallFraction(r)
	outcomes, hull, isConstant := []Num{first}, first, r.IntN(5) == 0
	for len(outcomes) < standInSize {
		next := first
		if !isConstant && r.IntN(3) != 0 {
			next = first.Add(smallFraction(r))
		}
		outcomes, hull = append(outcomes, next), hull.Hull(next)
	}
	if isConstant || r.IntN(4) == 0 {
		return standIn{outcomes, hull}
	}
	mean, variance := meanAndVariance(outcomes)
	return standIn{outcomes, FromTail(Tail{
		Lo: hull, HasLo: r.IntN(3) != 0, Hi: hull, HasHi: r.IntN(3) == 0,
		Mean: mean, HasMean: r.IntN(8) != 0, Spread: must(variance.Sqrt(32)), HasSpread: r.IntN(8) != 0,
	})}
}

// combine applies op to both views, and reports false where it is undefined.
func (a standIn) combine(op operation, b standIn) (standIn, bool) {
	summary, err := op(a.summary, b.summary)
	if err != nil {
		return standIn{}, false
	}
	result := standIn{summary: summary}
	for i, x := range a.outcomes {
		result.outcomes = append(result.outcomes, must(op(x, b.outcomes[i])))
	}
	return result, true
}

func (a standIn) isSound() bool {
	for _, x := range a.outcomes {
		if !holds(a.summary, x) {
			return false
		}
	}
	mean, variance := meanAndVariance(a.outcomes)
	tail := a.summary.Tail()
	return (!tail.HasMean || holds(tail.Mean, mean)) &&
		(!tail.HasSpread || tail.Spread.Mul(tail.Spread).Cmp(variance) >= 0)
}

func TestTailsMatchBruteForce(t *testing.T) {
	r := newRand()
	for range 10_000 {
		a := newStandIn(r)
		for range 3 {
			op, b := rationalOperations[r.IntN(len(rationalOperations))], newStandIn(r)
			if r.IntN(2) == 0 {
				a, b = b, a
			}
			result, defined := a.combine(op.do, b)
			if !defined {
				break
			}
			if !result.isSound() {
				t.Fatalf("%s(%+v, %+v) = %+v, but the outcomes are %v",
					op.name, a.summary.Tail(), b.summary.Tail(), result.summary.Tail(), result.outcomes)
			}
			a = result
		}
	}
}

func TestWhatTailsKeep(t *testing.T) {
	x := FromTail(Tail{Lo: Int(25), HasLo: true, Mean: Int(28), HasMean: true, Spread: Int(3), HasSpread: true})
	for name, c := range map[string]struct {
		got          Num
		bounds, mean string
	}{
		"linear":   {must(x.Mul(Int(2)).Add(x).Div(Int(9))), "at least 25/3", "28/3"},
		"negated":  {one.Sub(x), "at most -24", "-27"},
		"opposed":  {x.Sub(x), "any number", "0"},
		"floor":    {x.Mul(half).Round(Floor), "at least 12", "13 to 14"},
		"abs":      {x.Neg().Abs(), "at least 25", "28"},
		"max":      {x.Max(Int(26)), "at least 26", "28 to 29"},
		"min":      {x.Min(Int(26)), "25 to 26", "25 to 26"},
		"interval": {x.Mul(Between(one, Int(2))), "at least 25", "28 to 56"},
		"flipped":  {Between(one, Int(2)).Mul(x), "at least 25", "28 to 56"},
		"inverse":  {must(one.Div(x)), "0 to 1/25", "0 to 1/25"},
		"product":  {x.Mul(x), "at least 625", "775 to 793"},
		"power":    {must(x.Pow(Int(2), 96)), "at least 625", "775 to 793"},
		"root":     {must(x.Mul(Int(7)).Sub(Int(75)).Sqrt(96)), "at least 10", "10 to 11"},
		"cube":     {must(x.Pow(Int(3), 96)), "at least 15625", "none"},
	} {
		mean := "none"
		if tail := c.got.Tail(); tail.HasMean {
			mean = tail.Mean.String()
		}
		if !c.got.IsTail() || c.got.String() != c.bounds || mean != c.mean {
			t.Errorf("%s = %v with mean %s, want %s with mean %s", name, c.got, mean, c.bounds, c.mean)
		}
	}
}
