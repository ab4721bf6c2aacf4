package eval_test

import (
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
)

const longFight = `process g { state hp = 900; state foe = 900; state dealt = 0; until hp == 0 or foe == 0
	turn { hit = min(foe, d40); foe -= hit; dealt += hit; if foe > 0 then hp = max(0, hp - d40) } }`

// workOf returns the answer to a query, and the steps that it took.
func workOf(t *testing.T, m *eval.Machine, query int) (num.Num, int64) {
	t.Helper()
	result, err := m.Eval(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	x, _ := result.Value.Num()
	return x, m.Spent()
}

func TestStatisticsOfOneProcessShareItsSpace(t *testing.T) {
	options := eval.Options{Printed: 10}
	alone, workAlone := workOf(t, machineFor(t, longFight, options, "mean(g.dealt)"), 0)
	m := machineFor(t, longFight, options, "mean(g.foe)", "mean(g.dealt)")
	left, _ := workOf(t, m, 0)
	dealt, work := workOf(t, m, 1)
	wantDigits(t, "what is dealt and what is left", dealt.Add(left), num.Int(900), 10)
	if dealt.Compare(alone)&num.Equal == 0 || work >= workAlone {
		t.Errorf("got %v in %d steps, but alone %v in %d", dealt, work, alone, workAlone)
	}
}

func TestAForecastCostsNoSmallProcessItsExactAnswer(t *testing.T) {
	for _, c := range [][2]string{
		// Its rows would cover a million columns that no run reaches.
		{`process g { state x = 0; state y = 0; until x == 1500 or y > 1500
			turn { x += 1; y = if chance(1/2) then 0 else x } }`, "prob(g.y == 0)"},
		// The exact engine needs no states for the turns.
		{"process g { state x = 750; until x <= 0 or x >= 1500 or turns >= 30; turn { x = clamp(x + d99 - 50, 0, 1500) } }", "prob(g.x >= 1500)"},
		// Nor any for the later ones.
		{"process g { state x = 0; until x == -1; turn { x = max(-1, x + d200 - 2) } }", "prob(g.turns <= 8)"},
	} {
		if _, accuracy := printed(t, c[0], c[1], false); accuracy != num.Exact {
			t.Errorf("%s is %v\n%s", c[1], accuracy, c[0])
		}
	}
}
