package eval_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
)

func TestARefusalOffersOnlyMethodsThatWork(t *testing.T) {
	for text, want := range map[string][]string{
		"process g { state log = []; until len(log) == 30; turn { log += [d6] } }":                                  {diag.Sample},
		"process g { state x = 0; until x == -1; turn { x += d2 } }":                                                nil,
		"process g { state log = []; until len(log) == 30; turn { choose c in 1..6; log += [c] }; minimize turns }": nil,
	} {
		options := eval.Options{Printed: 10, Limits: budget.Limits{States: 2000, Depth: 500}}
		_, err := machineFor(t, text, options, "mean(g.turns)").Eval(t.Context(), 0)
		if err == nil || !strings.Contains(err.Error(), "`g` is too large") {
			t.Fatalf("got %v\n%s", err, text)
		}
		var offered []string
		for _, remedy := range diag.All(err)[0].Remedies {
			if remedy.Kind == diag.UseMethod {
				offered = remedy.Values
			}
		}
		if !slices.Equal(offered, want) {
			t.Errorf("got the methods %v, want %v\n%s", offered, want, text)
		}
	}
}

// Each of its millions of states would take a step for each of a hundred thousand outcomes.
func TestAHopelessProcessIsRefusedFromAForecast(t *testing.T) {
	const text = "process g { state hp = 10^7; until hp <= 0; turn { hp -= d100000 } }"
	m := machineFor(t, text, eval.Options{Printed: 10, Limits: budget.Limits{States: 2000, Work: 1e9}}, "prob(g.hp == 0)")
	if _, err := m.Eval(t.Context(), 0); err == nil || !strings.Contains(err.Error(), "`g` is too large") || m.Spent() > 1e8 {
		t.Errorf("got %v after %d steps", err, m.Spent())
	}
}

func TestAQuestionAboutTheFirstTurnsIsBoundedWithoutTheRest(t *testing.T) {
	// A fair walk stays off 0 for 2n steps with chance C(2n, n) / 4^n.
	const text = "process g { state x = 0; until x == 0 and turns > 0; turn { x += 2 * d2 - 3 } }"
	want := num.Int(1)
	for n := range int64(100) {
		want = want.Mul(num.Frac(2*n+1, 2*n+2))
	}
	wantDigits(t, "the chance", boundsOf(t, text, "prob(g.turns > 200)"), want, 10)
}
