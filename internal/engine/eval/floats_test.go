package eval_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
)

// roll makes up one that goes through the float engine's sums, mixtures, pools and loops.
func (w gameWriter) roll(depth int) string {
	n := 2 + w.IntN(9)
	if depth == 0 {
		return w.one(fmt.Sprintf("%dd7", 20*n), fmt.Sprintf("%dd6kh2", n+2), fmt.Sprintf("binomial(%d, 1/7)", 30*n), "min(explode(1d6), 20)",
			fmt.Sprintf("sum(highest(3, pool(%d, 1d9)))", n+3), fmt.Sprintf("count_of(1, pool(%d, 2d3 - 1))", 5*n), fmt.Sprintf("walk(%d)", 3*n),
			fmt.Sprintf("nested(%d)", 10*n), "sum(draw(3, [1, 1, 2, 3, 5, 8, 13]))")
	}
	form := w.one("(%s) + (%s)", "(%s) - (%s)", "max(%s, %s)", "if (%s) mod 3 == 0 then %s else 2", "(%s) mod 5 * (%s)")
	return fmt.Sprintf(form, w.roll(depth-1), w.roll(0))
}

func TestFloatsHoldTheExactAnswer(t *testing.T) {
	const model = `
		walk(n) = { x = 0; for i in 1..n { if x mod 2 == 0 then x += 1d3 else x -= 2d2 }; x }
		nested(n) = if n == 0 then 1d3 else { x = nested(n - 1); (x + 1d3) mod 7 }`
	for seed := range uint64(2 * *boundedModels) {
		w := gameWriter{Rand: rand.New(rand.NewPCG(seed, 16))}
		roll := w.roll(w.IntN(2))
		question := fmt.Sprintf(w.one("prob((%s) mod 4 == 1)", "prob((%s) > 3)", "mean(abs(%s))", "mean(%s)", "variance(abs(%s))", "quantile(%s, 50%%)",
			"mean({ x = %s; x * x })"), roll)
		want, err := machineFor(t, model, eval.Options{}, question).Exactly(t.Context(), 0)
		if err != nil {
			t.Fatalf("%s: %v", question, err)
		}
		got, err := machineFor(t, model, eval.Options{Float: true}, question).Exactly(t.Context(), 0)
		bounds, _ := got.Value.Num()
		x, _ := want.Value.Num()
		lo, hi := bounds.FloatEnds()
		isTie := question[0] == 'q'
		if err != nil || bounds.Compare(x)&num.Equal == 0 || !isTie && hi-lo > 1e-9*(1+x.Abs().Float64()) {
			t.Errorf("%s is %v, but floats give %v to %v (%v)", question, x.Float64(), lo, hi, err)
		}
	}
}
