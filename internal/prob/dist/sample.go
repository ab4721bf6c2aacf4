package dist

import (
	"math"

	"github.com/savant/savant/internal/base/num"
)

// Sample is the outcomes of independent plays. Its estimates come with 95% confidence intervals.
type Sample struct {
	*Dist
	Size  int64
	Range Range
}

// Range is what is known of the outcomes that have not come up.
type Range struct {
	Ends  num.Tail // hold every outcome, as far as they are known
	Reach num.Tail // where an end is not known: how far some rare outcome may well lie
}

// IsClosed reports whether both ends are known.
func (r Range) IsClosed() bool { return r.Ends.HasLo && r.Ends.HasHi }

// z95 is how many standard deviations hold the middle 95% of a normal distribution.
const z95 = 1.959963984540054

// Chance estimates the chance of something that came up in that share of the
// plays. It uses Wilson's interval, which is still wide enough near 0 and 1.
func (s Sample) Chance(share num.Num) num.Num {
	n := float64(s.Size)
	end := func(share num.Num, side float64) float64 {
		p := share.Float64()
		reach := z95 * math.Sqrt(p*(1-p)/n+z95*z95/(4*n*n))
		return (p + z95*z95/(2*n) + side*reach) / (1 + z95*z95/n)
	}
	lo, _ := share.Lower()
	hi, _ := share.Upper()
	return num.Estimate(share.Float64(), max(0, min(end(lo, -1), lo.Float64())), min(1, max(end(hi, 1), hi.Float64())))
}

// EstimateMean needs numeric outcomes from at least two plays, as the other estimates do.
// Student's interval is widened by what outcomes that have not come up could add.
func (s Sample) EstimateMean() num.Num {
	mean, second, _ := s.centralMoments()
	reach := s.student() * math.Sqrt(second/float64(s.Size-1))
	below, above := s.unseen()
	return around(mean, reach+s.unseenShare()*below, reach+s.unseenShare()*above)
}

// EstimateVariance takes the spread of the sample's variance from its fourth moment.
func (s Sample) EstimateVariance() num.Num {
	_, second, fourth := s.centralMoments()
	n := float64(s.Size)
	reach := s.student() * math.Sqrt(max(0, fourth-second*second*(n-3)/(n-1))/n)
	below, above := s.unseen()
	variance, _ := s.Variance()
	variance = variance.Mul(num.Frac(s.Size, s.Size-1))
	return around(variance, min(reach, variance.Float64()), reach+s.unseenShare()*max(below*below, above*above))
}

// around returns the estimate that reaches so far to each side of a number, however large that is.
func around(x num.Num, below, above float64) num.Num {
	return x.Add(num.Estimate(0, -below, above))
}

// unseenShare is the most that the outcomes which have not come up are likely to hold together: the rule of three.
func (s Sample) unseenShare() float64 { return min(1, 3/float64(s.Size)) }

// unseen returns how far below and above the plays an outcome may lie. On a side with
// no known end, the reach and the plays' own spread have to speak for the rest; with no spread, nothing does.
func (s Sample) unseen() (below, above float64) {
	if s.Len() == 1 {
		below, above = math.Inf(1), math.Inf(1)
	}
	least, _ := s.Least()
	most, _ := s.Most()
	if ends, reach := s.Range.Ends, s.Range.Reach; ends.HasLo {
		below = max(0, least.Sub(ends.Lo).Float64())
	} else if reach.HasLo {
		below = max(below, least.Sub(reach.Lo).Float64())
	}
	if ends, reach := s.Range.Ends, s.Range.Reach; ends.HasHi {
		above = max(0, ends.Hi.Sub(most).Float64())
	} else if reach.HasHi {
		above = max(above, reach.Hi.Sub(most).Float64())
	}
	return below, above
}

// EstimateQuantile reads its interval off the ranks that the true quantile is likely to fall between.
func (s Sample) EstimateQuantile(q num.Num) num.Num {
	at := func(share num.Num) num.Num {
		x, _ := s.Quantile(share.Max(num.Int(0)).Min(num.Int(1)))
		return x
	}
	p, n := q.Float64(), float64(s.Size)
	reach := num.FromFloat(z95*math.Sqrt(p*(1-p)/n) + 1/n)
	guess := at(q)
	below, above := guess.Sub(at(q.Sub(reach))).Float64(), at(q.Add(reach)).Sub(guess).Float64()
	// So near an end, the true quantile may well lie beyond every play.
	const tailChance = 0.025
	if math.Pow(1-p, n) > tailChance {
		below = math.Inf(1)
	}
	if math.Pow(p, n) > tailChance {
		above = math.Inf(1)
	}
	return around(guess, below, above)
}

func (s Sample) centralMoments() (mean num.Num, second, fourth float64) {
	mean, _ = s.Mean()
	for i := range s.Len() {
		x, _ := s.Value(i).Num()
		offset, p := x.Sub(mean).Float64(), s.Weight(i).Float64()/s.Total().Float64()
		second += p * offset * offset
		fourth += p * offset * offset * offset * offset
	}
	return mean, second, fourth
}

// student is z95 for Student's t distribution, by the Cornish-Fisher expansion.
func (s Sample) student() float64 {
	freedom := float64(s.Size - 1)
	if freedom < 3 {
		return []float64{12.706, 4.303}[s.Size-2]
	}
	return z95 + 2.3723/freedom + 2.8225/(freedom*freedom) + 2.5558/(freedom*freedom*freedom)
}
