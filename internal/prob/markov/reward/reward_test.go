package reward

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
)

// randomChain has whole gains from least to most, chances in eighths, and two ends, which every node can reach at once.
func randomChain(r *rand.Rand, least, most int) *Chain {
	c, n := &Chain{First: []int32{0}}, 2+r.IntN(5)
	for gain := least; gain <= most; gain++ {
		c.Gains = append(c.Gains, num.Int(int64(gain)))
	}
	gain := func() int32 {
		if r.IntN(3) == 0 {
			return int32(-least)
		}
		return int32(r.IntN(len(c.Gains)))
	}
	for range n {
		c.Edges = append(c.Edges, Edge{^0, gain(), 2.0 / 8}, Edge{^int32(r.IntN(2)), gain(), 1.0 / 8})
		for _, eighths := range []float64{1, 1, 3} {
			c.Edges = append(c.Edges, Edge{1 + int32(r.IntN(n-1)), gain(), eighths / 8})
		}
		c.First = append(c.First, int32(len(c.Edges)))
	}
	return c
}

// played is the plain twin: it follows every run for so many moves that under 1e-24 is left, and returns the chance of each total at end 0.
func played(c *Chain) map[int64]*big.Float {
	type state struct {
		node  int32
		total int64
	}
	ended, now := map[int64]*big.Float{}, map[state]*big.Float{{}: big.NewFloat(1).SetPrec(100)}
	for range 120 {
		next := map[state]*big.Float{}
		for at, chance := range now {
			for _, e := range c.edgesOf(at.node) {
				gain, _ := c.Gains[e.Gain].Int64()
				to, share := state{e.To, at.total + gain}, new(big.Float).Mul(chance, big.NewFloat(e.Chance))
				if e.To == ^0 {
					ended[to.total] = plus(ended[to.total], share)
				} else if e.To >= 0 && share.MantExp(nil) > -100 {
					next[to] = plus(next[to], share)
				}
			}
		}
		now = next
	}
	return ended
}

func plus(sum, more *big.Float) *big.Float {
	if sum == nil {
		return more
	}
	return sum.Add(sum, more)
}

func upTo(chances map[int64]*big.Float, last int64) float64 {
	sum := new(big.Float).SetPrec(100)
	for total, chance := range chances {
		if total <= last {
			sum.Add(sum, chance)
		}
	}
	f, _ := sum.Float64()
	return f
}

func TestEveryMethodHoldsTheTruth(t *testing.T) {
	const work = 1e7
	for seed := range uint64(9) {
		r := rand.New(rand.NewPCG(seed, 1))
		ranges := [][2]int{{0, 3}, {-3, 0}, {-1, 2}}[seed%3]
		c := randomChain(r, ranges[0], ranges[1])
		truth := played(c)
		d := New(budget.NewMeter(t.Context(), budget.Limits{}, nil), c, []bool{true, false})
		last := int64(ranges[0]+ranges[1]) * int64(r.IntN(5))
		cuts, want := []Cut{{num.Int(last), true}}, upTo(truth, last)
		check := func(method string, b bounds, widest float64) {
			t.Helper()
			if b.Lo > want+1e-22 || b.Hi < want || b.Hi-b.Lo > widest {
				t.Errorf("seed %d: %s gives %v for %v", seed, method, b, want)
			}
		}
		degree, _ := d.spectrum().degreeFor(work, 1)
		check("the whole spectrum", d.spectral.invert(degree).below(cuts[0]), 1e-9)
		check("a part of it", d.spectral.invert(degree/7).below(cuts[0]), 1)
		if d.direction != 0 {
			check("the lattice", d.lattice(cuts[0].At, cuts[0].At, work).gaps(cuts, work)[0], 1e-12)
			for _, step := range []num.Num{num.Frac(3, 100), num.Frac(7, 5)} {
				down, up := d.newGrid(step, num.Floor, cuts[0].At, work), d.newGrid(step, num.Ceil, cuts[0].At, work)
				if down != nil && up != nil {
					check("a rounded grid", bounds{Lo: up.gaps(cuts, work)[0].Lo, Hi: down.gaps(cuts, work)[0].Hi}, 1)
				}
			}
		}

		mass := upTo(truth, math.MaxInt64)
		var mean, square float64
		for total, chance := range truth {
			p, _ := chance.Float64()
			mean, square = mean+p*float64(total)/mass, square+p*float64(total*total)/mass
		}
		gotMean, gotVariance := d.Moments()
		if math.Abs(gotMean.Float64()-mean) > 1e-10 || math.Abs(gotVariance.Float64()-square+mean*mean) > 1e-10 {
			t.Errorf("seed %d: the moments are %v and %v, not %v and %v", seed, gotMean, gotVariance, mean, square-mean*mean)
		}
		for _, share := range []float64{0.0123, 0.5432, 0.9876} {
			got, isExact := d.Quantiles([]num.Num{num.FromFloat(share * mass)})[0].Int64()
			if !isExact || upTo(truth, got) < share*mass || upTo(truth, got-1) >= share*mass {
				t.Errorf("seed %d: the quantile at %v is not %v (exact: %v)", seed, share, got, isExact)
			}
		}
	}
}
