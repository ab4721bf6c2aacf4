package eval_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// The rest of the block is remembered by `x` and `b`, and must be forgotten when `bonus` changes.
func TestABlockWithAPlainStartAgreesWithListingItsRolls(t *testing.T) {
	const model = `input bonus: integer = 0
input a: integer = 1
input b: integer = 1
damage(attack, defence) = {
  x = floor(attack / defence) + 2
  if chance(1/3) then x = 2 * x + bonus
  x = floor(x * d4 / 2)
  if chance(1/2) then x + min(defence, 2) else x
}`
	program := mustCompile(t, model, resolve.Request{
		Exprs: []string{"mean(damage(a, b))", "prob(damage(a, b) >= 7)"},
		Vary:  []string{"a", "b", "bonus"},
	})
	r, m := rand.New(rand.NewPCG(4, 4)), eval.New(program, eval.Options{})
	for range 200 {
		a, b, bonus := 1+r.Int64N(12), 1+r.Int64N(4), r.Int64N(8)/6
		for i, setting := range []int64{a, b, bonus} {
			m.Set(i, value.Int(setting))
		}
		var sum, high int64
		for _, x := range []int64{a/b + 2, a/b + 2, 2*(a/b+2) + bonus} {
			for _, die := range []int64{1, 2, 3, 4} {
				for _, extra := range []int64{0, min(b, 2)} {
					damage := x*die/2 + extra
					sum += damage
					high += int64(truth(damage >= 7))
				}
			}
		}
		for i, total := range []int64{sum, high} {
			result, err := m.Eval(t.Context(), i)
			if want := value.Number(num.Frac(total, 24)); err != nil || !value.Same(result.Value, want) {
				t.Fatalf("question %d at %s: got %s (%v), want %s", i, fmt.Sprint(a, b, bonus), result.Value, err, want)
			}
		}
	}
}
