package eval_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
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

// Only (2/3)^5000 of the runs get to the mistake, so whatever the rule was meant to do there, the walk takes 5 turns.
func TestAMistakeBeyondTheFrontierChangesNoDigit(t *testing.T) {
	const text = `process g { state x = 1; state paid = 0; until x == 0
		turn { x += if chance(60%) then -1 else 1; RULE } }`
	wantDigits(t, "the turns", boundsOf(t, strings.ReplaceAll(text, "RULE", "if 1 / (x - 5000) == 7 then x = 0"), "mean(g.turns)"), num.Int(5), 10)
	got := boundsOf(t, strings.ReplaceAll(text, "RULE", "paid += 1 / (x - 5000)"), "mean(g.paid)")
	if _, hasBound := got.Upper(); hasBound {
		t.Errorf("got %v, though the payment there could be any amount", got)
	}
}

// Farming for ever is never worse on the first objective, and always better on the second.
func TestALaterObjectiveThatGainsForEverHasNoBounds(t *testing.T) {
	const text = `process g { state x = 0; state gold = 0; state done = false; until done or x == 3
		turn { choose farms in [false, true]; if farms then gold += 1 else { x += 1; done = chance(1/2) } }
		maximize x == 3, gold }`
	wantDigits(t, "the first objective", boundsOf(t, text, "prob(g.x == 3)"), num.Frac(1, 4), 10)
	for _, question := range []string{"mean(g.gold)", "mean(g.turns)"} {
		if _, hasBound := boundsOf(t, text, question).Upper(); hasBound {
			t.Errorf("%s has a bound", question)
		}
	}
}

// The fee is far more than any one loss, so it looks like enough to rule the way out whatever lies behind it.
func TestALeastCostPassesByNoRefundThatHasNoBounds(t *testing.T) {
	const model = `process g { state n = 0; state cost = 0; state done = false; until done or n == 400
		turn { if n > 0 then { INSIDE } else { choose enters in [false, true]; if enters then { n = 1; cost += 200 } else done = true } }
		minimize cost }`
	for inside, want := range map[string]num.Num{
		"choose goes in [false, true]; if goes then { n += 1; cost -= 1 }": num.Int(200 - 399),
		"cost -= 1; done = chance(1e-25)":                                  num.Int(200).Sub(num.PowerOfTen(25)),
	} {
		if got := boundsOf(t, strings.ReplaceAll(model, "INSIDE", inside), "mean(g.cost)"); got.Compare(want)&num.Equal == 0 {
			t.Errorf("%s: got %v, want %v", inside, got, want)
		}
	}
	got := boundsOf(t, strings.ReplaceAll(model, "INSIDE", "choose stops in [false, true]; done = stops; cost -= 1"), "mean(g.cost)")
	if _, hasBound := got.Upper(); hasBound {
		t.Errorf("got %v, though a cycle gains for ever", got)
	}
}

// mazeWriter makes up a few rooms, with doors that cost or pay. Its plans may stall, be trapped or gain for ever.
type mazeWriter struct{ gameWriter }

const mazeRooms = 5

func (w mazeWriter) door(costs []string) string {
	room := func() int { return 1 + w.IntN(mazeRooms+1) }
	chance := w.one("1", "1", "1/2", "1/3", "99%", "1e-25")
	return fmt.Sprintf("{ cost += %s; room = if chance(%s) then %d else %d }", w.one(costs...), chance, room(), room())
}

func (w mazeWriter) process() string {
	costs := [][]string{{"0", "0", "1", "3"}, {"0", "0", "-1", "-2"}, {"0", "-1", "1", "500"}, {"1", "2", "-1", "d3 - 2"}}[w.IntN(4)]
	turn := "if chance(1/2) then room = 0 else room = -1"
	for room := 1; room <= mazeRooms; room++ {
		choice := fmt.Sprintf(`%s m%d in [1, 2]; if m%[2]d == 1 then %s else %s`, w.chooser(), room, w.door(costs), w.door(costs))
		inRoom := w.one(choice, choice, choice, strings.Trim(w.door(costs), "{}"))
		turn = fmt.Sprintf("if room == %d then { %s } else { %s }", room, inRoom, turn)
	}
	players := ""
	if w.hasRival {
		players = `players "me", "rival";`
	}
	objective := w.one("minimize ", "maximize ") + w.one("cost", "cost", "cost + 5 * room", "room == 0", "room")
	return fmt.Sprintf(`process g { %s state room = 1; state cost = 0; state c = 1; until room <= 0
		turn { %s %[3]s }
		%s }`, players, w.chooser()+" rests in [false];", turn, objective)
}

func TestBoundsKeepTheRulesOfRunsThatMayNeverEnd(t *testing.T) {
	questions := []string{"mean(g.cost)", "prob(g.room == 0)", "prob(g.room != 0)", "mean(g.turns)", "mean(g.room)"}
	bounded := 0
	for seed := range 2 * uint64(*boundedModels) {
		w := mazeWriter{gameWriter{rand.New(rand.NewPCG(seed, 16)), true, seed%3 == 0}}
		text := w.process()
		exact := machineFor(t, text, eval.Options{}, questions...)
		m := machineFor(t, text, eval.Options{Limits: budget.Limits{Work: 1e5}}, questions...) // a cycle that gains for ever would be swept for long
		for _, i := range w.Perm(len(questions)) {
			got, err := m.Bounds(t.Context(), i)
			_, isStopped := errors.AsType[*budget.Stop](err)
			if _, hasBound := got.Upper(); isStopped || err == nil && !hasBound {
				continue
			}
			bounded++
			result, mistake := exact.Exactly(t.Context(), i)
			want, _ := result.Value.Num()
			if err != nil || mistake != nil || got.Compare(want)&num.Equal == 0 {
				t.Errorf("seed %d: %s is %v (%v), but is bounded by %v (%v)\n%s", seed, questions[i], want.Float64(), mistake, got, err, text)
				break
			}
		}
	}
	if bounded < *boundedModels {
		t.Errorf("only %d have bounds", bounded)
	}
}

func TestEveryMeasureOfAGameKeepsToTheBestPlans(t *testing.T) {
	// Each player does best to push, so the walk is fair.
	const text = `process g { players "a", "b"; state x = 2; until x == 0 or x == 6
		turn { "a" chooses up in [0, 1]; "b" chooses down in [0, 1]; x += if chance(1/2 + (up - down) / 4) then 1 else -1 }
		maximize x }`
	m := machineFor(t, text, eval.Options{}, "prob(g.x == 6)", "prob(g.x == 0)", "mean(g.turns)")
	for i, want := range []num.Num{num.Frac(1, 3), num.Frac(2, 3), num.Int(8)} {
		got, err := m.Bounds(t.Context(), i)
		if err != nil {
			t.Fatal(err)
		}
		wantDigits(t, "the gambler's ruin", got, want, 10)
	}
}

func TestAListThatIsMadeAfreshIsNoLog(t *testing.T) {
	const text = "process g { state hand = [1]; until 4 in hand; turn { x = d6; y = d6; hand = [x] + [y] } }"
	wantDigits(t, "the turns", boundsOf(t, text, "mean(g.turns)"), num.Frac(36, 11), 10)
}
