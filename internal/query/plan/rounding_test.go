package plan

import (
	"fmt"
	"math"
	"testing"

	"github.com/savant/savant/internal/base/num"
)

// meansOfBetting returns the objective of a process whose better option rolls x, and that of the same as a game.
func meansOfBetting(t *testing.T, roll, other string) (means []num.Num) {
	t.Helper()
	const model = `process bet { %s state x = 0; until turns == 1
		turn { %s rolls in [false, true]; x = if rolls then %s else %s }
		maximize sign(x) * sqrt(abs(x)) }`
	for players, chooses := range map[string]string{"": "choose", `players "me", "rival";`: `"me" chooses`} {
		best, err := Find(t.Context(), requestFor(t, fmt.Sprintf(model, players, chooses, roll, other)))
		if err != nil {
			t.Fatal(err)
		}
		means = append(means, best.means[0])
	}
	return means
}

// The roots of 8 and 32 add up to twice that of 18.
func TestRoundingShowsNoDigitsWhereRootsCancel(t *testing.T) {
	for _, mean := range meansOfBetting(t, "pick([8, 32, -18, -18])", "-2") {
		lo, hi := mean.FloatEnds()
		if mean.Compare(num.Num{})&num.Equal == 0 || hi-lo > 1e-20 {
			t.Errorf("the mean is from %g to %g, and not about 0", lo, hi)
		}
	}
}

func TestAHugeLossThatIsAvoidedCostsNoDigits(t *testing.T) {
	const want = 1.5 * math.Sqrt2
	for _, mean := range meansOfBetting(t, "pick([2, 8])", "-2 * 10^80") {
		lo, hi := mean.FloatEnds()
		if math.Abs(lo-want) > 1e-14 || math.Abs(hi-want) > 1e-14 {
			t.Errorf("the mean is from %g to %g, and not %g", lo, hi, want)
		}
	}
}
