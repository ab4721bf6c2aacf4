package eval_test

import (
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
)

const stopOrGo = `process g { state x = 0; state cost = 0; state done = false; until done or x == 3000
	turn { choose go in [false, true]; cost += STEP; if go then x += 1 else done = true }
	OBJECTIVE }`

func boundsOf(t *testing.T, text, question string) num.Num {
	t.Helper()
	x, err := machineFor(t, text, eval.Options{}, question).Bounds(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func TestBoundsAllowForAPrizeBeyondTheFrontier(t *testing.T) {
	for _, c := range [][2]string{
		{"1", "maximize (if x == 3000 then 10000 else 5) - turns"},
		{"1", "minimize cost - 10000 * (x == 3000)"},
		{"(if x == 2999 then -10000 else 1)", "minimize cost"},
	} {
		text := strings.NewReplacer("STEP", c[0], "OBJECTIVE", c[1]).Replace(stopOrGo)
		if got := boundsOf(t, text, "mean(g.turns)"); got.Compare(num.Int(3000))&num.Equal == 0 {
			t.Errorf("%v: got %v, want 3000", c, got)
		}
	}
}

func TestAQuestionMayPartFromTheObjectiveBeyondTheFrontier(t *testing.T) {
	text := strings.NewReplacer("STEP", "1", "OBJECTIVE", "minimize x * x == 7, -x").Replace(stopOrGo)
	if got := boundsOf(t, text, "prob(g.x == 3000)"); got.Compare(num.Int(1))&num.Equal == 0 {
		t.Errorf("got %v, want 1", got)
	}
}

func TestALeastCostIsBoundedWithNoEndOfStates(t *testing.T) {
	text := strings.NewReplacer("STEP", "d3", "OBJECTIVE", "minimize cost + 2 * turns", "3000", "-1").Replace(stopOrGo)
	wantDigits(t, "the cost", boundsOf(t, text, "mean(g.cost)"), num.Int(2), 10)
}

func TestBoundsHideNoMistakeBehindACostlyOption(t *testing.T) {
	text := strings.NewReplacer("STEP", "1 + 1 / (x - 5)^2", "OBJECTIVE", "minimize cost").Replace(stopOrGo)
	got := boundsOf(t, text, "mean(g.cost)")
	if _, hasBound := got.Upper(); hasBound {
		t.Errorf("got %v, though a plan can divide by zero", got)
	}
}

func TestBoundsHideNoItemThatCannotBeUnpacked(t *testing.T) {
	const text = "process g { state x = 0; until x >= 9; turn { for a, b in (if x == 3 then ITEMS else [[1, 2]]) { x += a } } }"
	got := boundsOf(t, strings.ReplaceAll(text, "ITEMS", "[[1, 2, 3]]"), "mean(g.turns)")
	if _, hasBound := got.Upper(); hasBound {
		t.Errorf("got %v, though three parts go to two names", got)
	}
	wantDigits(t, "the turns", boundsOf(t, strings.ReplaceAll(text, "ITEMS", "[[2, 3]]"), "mean(g.turns)"), num.Int(8), 10)
}

func TestBoundsDropNoTotalWhoseFactorIsOutOfRange(t *testing.T) {
	const text = "process g { state done = false; until done; turn { done = chance(1/2) } }"
	want := power(num.Int(10), 100).Mul(num.Int(2)).Add(num.Int(1))
	if got := boundsOf(t, text, "mean(1 + g.turns * 10^100)"); got.Compare(want)&num.Equal == 0 {
		t.Errorf("got %v", got)
	}
}

func TestBoundsHideNoMistakeInALaterObjective(t *testing.T) {
	text := strings.NewReplacer("STEP", "1", "OBJECTIVE", "minimize cost, 1 / (x - FAULT)").Replace(stopOrGo)
	got := boundsOf(t, strings.ReplaceAll(text, "FAULT", "25"), "mean(g.cost)")
	if _, hasBound := got.Upper(); hasBound {
		t.Errorf("got %v, though an end divides by zero", got)
	}
	wantDigits(t, "the cost", boundsOf(t, strings.ReplaceAll(text, "FAULT", "4000"), "mean(g.cost)"), num.Int(1), 10)
}
