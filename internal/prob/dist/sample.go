package dist

import (
	"math"

	"github.com/savant/savant/internal/base/num"
)

// Sample is the outcomes of independent plays. Its estimates come with 95% confidence intervals.
type Sample struct {
	*Dist
	Size int64
}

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
func (s Sample) EstimateMean() num.Num {
	mean, second, _ := s.centralMoments()
	reach := s.student() * math.Sqrt(second/float64(s.Size-1))
	return num.Estimate(mean, mean-reach, mean+reach)
}

// EstimateVariance takes the spread of the sample's variance from its fourth moment.
func (s Sample) EstimateVariance() num.Num {
	_, second, fourth := s.centralMoments()
	n := float64(s.Size)
	variance := second * n / (n - 1)
	reach := s.student() * math.Sqrt(max(0, fourth-second*second*(n-3)/(n-1))/n)
	return num.Estimate(variance, max(0, variance-reach), variance+reach)
}

// EstimateQuantile reads its interval off the ranks that the true quantile is likely to fall between.
func (s Sample) EstimateQuantile(q num.Num) num.Num {
	at := func(share num.Num) num.Num {
		x, _ := s.Quantile(share.Max(num.Int(0)).Min(num.Int(1)))
		return x.Guess()
	}
	p, n := q.Float64(), float64(s.Size)
	reach := num.FromFloat(z95*math.Sqrt(p*(1-p)/n) + 1/n)
	lo, hi := at(q.Sub(reach)), at(q.Add(reach))
	least, most := lo.Float64(), hi.Float64()
	// So near an end, the true quantile may well lie beyond every play.
	const tailChance = 0.025
	if math.Pow(1-p, n) > tailChance {
		least = math.Inf(-1)
	}
	if math.Pow(p, n) > tailChance {
		most = math.Inf(1)
	}
	if lo.Cmp(hi) == 0 && least == most {
		return lo
	}
	return num.Estimate(at(q).Float64(), least, most)
}

func (s Sample) centralMoments() (mean, second, fourth float64) {
	exact, _ := s.Mean()
	mean = exact.Float64()
	for i := range s.Len() {
		x, _ := s.Value(i).Num()
		offset, p := x.Sub(exact).Float64(), s.Weight(i).Float64()/s.Total().Float64()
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
