package plan

import (
	"fmt"
	"math"
	"testing"

	"github.com/savant/savant/internal/base/num"
)

// meanOfBetting returns the objective of a process whose better option rolls x.
func meanOfBetting(t *testing.T, roll, other string) num.Num {
	t.Helper()
	best, err := Find(t.Context(), requestFor(t, fmt.Sprintf(`process bet { state x = 0; until turns == 1
		turn { choose rolls in [false, true]; x = if rolls then %s else %s }
		maximize sign(x) * sqrt(abs(x)) }`, roll, other)))
	if err != nil {
		t.Fatal(err)
	}
	return best.means[0]
}

// The roots of 8 and 32 add up to twice that of 18.
func TestRoundingShowsNoDigitsWhereRootsCancel(t *testing.T) {
	mean := meanOfBetting(t, "pick([8, 32, -18, -18])", "-2")
	lo, hi := mean.FloatEnds()
	if mean.Compare(num.Num{})&num.Equal == 0 || hi-lo > 1e-20 {
		t.Errorf("the mean is from %g to %g, and not about 0", lo, hi)
	}
}

func TestAHugeLossThatIsAvoidedCostsNoDigits(t *testing.T) {
	lo, hi := meanOfBetting(t, "pick([2, 8])", "-2 * 10^80").FloatEnds()
	if want := 1.5 * math.Sqrt2; math.Abs(lo-want) > 1e-14 || math.Abs(hi-want) > 1e-14 {
		t.Errorf("the mean is from %g to %g, and not %g", lo, hi, want)
	}
}
