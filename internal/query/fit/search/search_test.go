package search

import (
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
