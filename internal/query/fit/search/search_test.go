package search

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/query/fit/formula"
)

func TestABandIsTheValuesThatRoundToAReading(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		x, reading := num.Frac(random.Int64N(161)-80, 32), num.Frac(random.Int64N(9)-4, 2)
		table := Table{Lo: []float64{reading.Float64()}, Hi: []float64{reading.Float64()}, Step: formula.Frac(1, 2)}
		for _, mode := range []num.Rounding{num.Floor, num.Ceil, num.Trunc, num.HalfAway} {
			band, want := table.band(mode), x.Mul(num.Int(2)).Round(mode).Cmp(reading.Mul(num.Int(2))) == 0
			if got := band.Lo[0] <= x.Float64() && x.Float64() <= band.Hi[0]; got != want {
				t.Fatalf("%v under %s is in the band of %v: %v", x, mode.Function(), reading, got)
			}
		}
	}
}

func TestALatticeGivesItsCountsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for _, factor := range []formula.Ratio{{N: 7, D: 6}, {N: 3, D: 2}, {N: 13, D: 10}} {
		s := solver{Table: Table{Step: formula.Whole(1)}}
		counts := make([]int64, 150)
		for i := range counts {
			counts[i] = random.Int64N(200)
			s.Lo = append(s.Lo, float64(counts[i]*factor.N/factor.D))
		}
		found := s.narrowLattice()
		for i, y := range s.Lo {
			if len(found) == 0 || math.Round((y-found[0].origin)/found[0].spacing) != float64(counts[i]) {
				t.Fatalf("%v: %v does not take %v back to %d", factor, found, y, counts[i])
			}
		}
	}
}

func TestAnInterpolationPassesThroughItsPoints(t *testing.T) {
	if got := polynomial(interpolate([]float64{1, 2, 4, 7}, []float64{2, 11, 47, 146})).String(); got != "3 * x0^2 - 1" {
		t.Errorf("got %s", got)
	}
}
