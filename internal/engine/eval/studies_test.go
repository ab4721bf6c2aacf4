package eval_test

import (
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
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

func leadAt(i int) value.Value { return value.Int(100 * int64(i)) }

// sweepingLead returns a machine that foresees five values of the input `lead`.
func sweepingLead(t *testing.T, text, question string) *eval.Machine {
	t.Helper()
	model, err := resolve.Source{}.Parse("test.savant", text)
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{question}, Vary: []string{"lead"}})
	if err != nil {
		t.Fatal(err)
	}
	m := eval.New(program, eval.Options{Printed: 10})
	m.Foresee(0, 5, leadAt)
	return m
}

func TestEachStartOfASweepHoldsItsOwnExactAnswer(t *testing.T) {
	const model = `input lead: 0..500 = 0
		process g { STARTS; until x <= 0 or x >= 12
			turn { CHOICE; x += if chance(bold / 3) then 2 else -1; spare = (spare + 1) mod 7; cost += bold - d2 }
			OBJECTIVE }`
	for _, starts := range []string{
		"state x = 2 + lead / 100; state spare = 0; state cost = 0",
		"state x = d2 + lead / 100; state spare = x; state cost = lead",
		"state x = 3; state spare = lead; state cost = 0", // no question reads it
		"state x = 3; state spare = 0; state cost = 50 - lead",
	} {
		for _, plan := range [][2]string{{"bold = 1", ""}, {"choose bold in [1, 2]", "minimize cost"}} {
			text := strings.NewReplacer("STARTS", starts, "CHOICE", plan[0], "OBJECTIVE", plan[1]).Replace(model)
			for _, question := range []string{"prob(g.x > lead / 40)", "mean(g.cost)"} {
				m, exact := sweepingLead(t, text, question), sweepingLead(t, text, question)
				for _, i := range []int{3, 0, 4} {
					m.Set(0, leadAt(i))
					exact.Set(0, leadAt(i))
					got, err := m.Bounds(t.Context(), 0)
					result, mistake := exact.Exactly(t.Context(), 0)
					want, _ := result.Value.Num()
					if _, hasBound := got.Upper(); err != nil || mistake != nil || !hasBound || got.Compare(want)&num.Equal == 0 {
						t.Fatalf("case %d: %s is %v (%v), but is bounded by %v (%v)\n%s", i, question, want, mistake, got, err, text)
					}
				}
			}
		}
	}
}

func TestASweepAlongAStartingValueSolvesOnce(t *testing.T) {
	const text = `input lead: 0..500 = 0
		process walk(first) { state x = first; state y = 0; until x <= 0 or x >= 600
			turn { x += 2 * d2 - 3; y = (y + d3) mod 50; if y == 99 then x = 0 } }`
	m := sweepingLead(t, text, "prob(walk(lead + 1).x > 0)")
	var first int64
	for _, i := range []int{2, 0, 4, 5} { // the last was not foreseen
		m.Set(0, leadAt(i))
		got, work := workOf(t, m, 0)
		wantDigits(t, "the gambler's ruin", got, num.Frac(100*int64(i)+1, 600), 8)
		if i == 2 {
			first = work
		} else if i < 5 && work > first/4 {
			t.Errorf("case %d took %d steps, and the first %d", i, work, first)
		}
	}
}

func TestTheVarianceOfAnyTotalIsBounded(t *testing.T) {
	const text = `process g { state hp = 30; state gold = 5; until hp <= 0
		turn { hit = min(hp, d6); hp -= hit; if chance(1/3) then { gold += hit * d2; hp = min(30, hp + 1) } } }`
	for _, question := range []string{"variance(g.gold)", "variance(2 * g.gold + 1)", "variance(g.turns)"} {
		m := machineFor(t, text, eval.Options{}, question)
		exact, err := m.Exactly(t.Context(), 0)
		bounded, ok, _ := machineFor(t, text, eval.Options{}, question).Bounded(t.Context(), 0, true)
		if err != nil || !ok {
			t.Fatalf("%s has no bounds (%v)", question, err)
		}
		want, _ := exact.Value.Num()
		got, _ := bounded.Value.Num()
		wantDigits(t, question, got, want, 9)
	}
}
