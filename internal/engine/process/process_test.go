package process_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

func answers(t testing.TB, text string, options eval.Options, questions ...string) (numbers []num.Num) {
	t.Helper()
	model, err := resolve.Source{}.Parse("test.savant", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	program, err := model.Compile(resolve.Request{Exprs: questions})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	machine := eval.New(program, options)
	for i := range questions {
		result, err := machine.Eval(t.Context(), i)
		if err != nil {
			t.Fatalf("%s: %v\n%s", questions[i], err, text)
		}
		x, _ := result.Value.Num()
		numbers = append(numbers, x)
	}
	return numbers
}

// writer makes up rules. a and b are bounded states, and cost and luck are only added to.
type writer struct{ *rand.Rand }

func (w writer) one(texts ...string) string { return texts[w.IntN(len(texts))] }

func (w writer) condition() string {
	return w.one("chance(1/3)", "a > b", "a < 2 and chance(1/2)", "d4 > b", "turns < 2", "turns mod 2 == 1", "cost >= 3", "b in [0, 2]",
		"max(0, 2 - turns) > b", "floor(cost / 2) == 1", "turns in 1..2", "clamp(cost, 1, 3) > a",
		"cost + d3 > 4", "d3 - cost == 0", "cost mod 2 == 0", "abs(cost - 2) >= 1", "turns < 2 and [1, 0][turns + 1] == a", "cost * cost > 3")
}

func (w writer) statement(depth int) string {
	if depth > 0 && w.IntN(2) == 0 {
		if w.IntN(4) == 0 {
			return fmt.Sprintf("for i%d in 1..%s { %s }", depth, w.one("2", "b"), w.statement(depth-1))
		}
		return fmt.Sprintf("if %s then { %s } else { %s }", w.condition(), w.statement(depth-1), w.statement(depth-1))
	}
	return w.one("a = min(3, a + d2)", "a = clamp(a + d2 - d2, 0, 3)", "b = (a + b + d2) mod 3", "b = d3 - 1", "a = max(0, a - b)",
		"cost += d2", "cost += a", "cost = cost + d2 + d2 - 2", "luck += pick([-1, 1/2])", "luck -= b", "roll = d2; cost += roll; b = roll")
}

// rules returns a process, and the same as a block that plays at most the given number of turns.
func (w writer) rules(until, limit string, turns int) string {
	start, turn := w.one("0", "d2"), w.statement(2)+"; "+w.statement(1)+"; "+w.statement(0)+"; if chance(1/4) then a = 4"
	return fmt.Sprintf(`process p { state a = %[1]s; state b = 1; state cost = a; state luck = -2
		until %[2]s %[3]s
		turn { %[4]s } }
	plain = { a = %[1]s; b = 1; cost = a; luck = -2; turns = 0
		for step in 1..%[5]d { if not (%[2]s) then { %[4]s; turns += 1 } }
		{a: a, b: b, cost: cost, luck: luck, turns: turns} }`, start, until, limit, turn, turns)
}

func agree(t *testing.T, text string, questions ...string) {
	t.Helper()
	var ofProcess, ofBlock []string
	for _, question := range questions {
		ofProcess, ofBlock = append(ofProcess, strings.ReplaceAll(question, "X", "p")), append(ofBlock, strings.ReplaceAll(question, "X", "plain"))
	}
	want := answers(t, text, eval.Options{}, ofBlock...)
	exact, float := answers(t, text, eval.Options{}, ofProcess...), answers(t, text, eval.Options{Float: true}, ofProcess...)
	for i, question := range ofProcess {
		if exact[i].Cmp(want[i]) != 0 || math.Abs(float[i].Float64()-want[i].Float64()) > 1e-10 {
			t.Fatalf("%s is %v, and %v in floats, want %v\n%s", question, exact[i], float[i].Float64(), want[i], text)
		}
	}
}

func TestAProcessWithALimitMatchesALoop(t *testing.T) {
	w := writer{rand.New(rand.NewPCG(1, 1))}
	for range 60 {
		text := w.rules(w.one("a == 4", "a >= 3", "a == 4 or cost > 4"), w.one("or turns >= 3", "or turns > 2", "or 3 == turns"), 3)
		agree(t, text, "mean(X.cost)", "mean(X.turns - X.luck)", "variance(X.cost)", "prob(X.luck < -2)", "prob(X.cost == 3 or X.b == 0)",
			"most(X.cost)", "least(X.luck)", "mean(X.cost * X.turns)", "quantile(X.cost, 60%)")
	}
}

func TestTotalsThatFeedOneAnotherMatchALoop(t *testing.T) {
	w := writer{rand.New(rand.NewPCG(4, 4))}
	for range 60 {
		feed := w.one("luck += turns * a", "luck -= cost / 2 + turns", "if chance(1/2) then luck += (turns + 1) * d2", "cost += turns",
			"price = turns + cost; if a > 0 then cost += 1; luck += price", "price = 2 * turns - b; for i in 1..2 { luck += price; b = d2 }", "luck += b * cost + d2")
		text := strings.ReplaceAll(w.rules("a == 4", "or turns >= 3", 3), "; if chance(1/4)", "; "+feed+"; if chance(1/4)")
		agree(t, text, "mean(X.luck)", "variance(X.luck)", "mean(X.luck * X.cost given X.b == 1 or X.a > 0)", "variance(X.cost - 2 * X.turns + X.luck)",
			"mean((X.turns - X.b)^2)", "mean(X.luck^3)")
	}
}

func TestTheFirstTurnsOfAnEndlessProcessMatchALoop(t *testing.T) {
	w := writer{rand.New(rand.NewPCG(2, 2))}
	for range 60 {
		agree(t, w.rules("a == 4", "", 3), "prob(X.turns == 2)", "prob(X.turns <= 2 and X.b == 1)",
			"prob(X.turns <= 2 and X.cost <= 3)", "mean(X.cost given X.turns <= 2)", "mean(X.luck given X.turns == 2)",
			"prob(X.turns == 1 or X.turns in 2..2)", "prob(X.turns < 2 or X.turns < 1 + d2)", "sum([prob(n > X.turns) for n in 0..3])")
	}
}

func TestMeansOfAnEndlessProcessMatchSampling(t *testing.T) {
	w := writer{rand.New(rand.NewPCG(3, 3))}
	for range 15 {
		const samples = 4000
		text := w.rules("a == 4", "", 0)
		exact := answers(t, text, eval.Options{}, "mean(p.cost + p.luck)", "variance(p.cost)", "variance(p.luck)")
		sampled := answers(t, text, eval.Options{Samples: samples, Seed: 1}, "mean(p.cost + p.luck)")[0]
		spread := (math.Sqrt(exact[1].Float64()) + math.Sqrt(exact[2].Float64())) / math.Sqrt(samples)
		if !exact[0].IsExact() || math.Abs(exact[0].Float64()-sampled.Float64()) > 4*spread {
			t.Fatalf("the mean is %v, but samples give %v\n%s", exact[0], sampled, text)
		}
	}
}

// No plan of these goes near 150, so a rule that ends the game there changes nothing but the method.
func TestAStakeWithNoLimitMatchesOneWithALimit(t *testing.T) {
	w := writer{rand.New(rand.NewPCG(5, 5))}
	for range 12 {
		game := fmt.Sprintf(`{ state gold = d2; state out = false; state dead = false; state wounds = 0
			until out or dead LIMIT
			turn { choose go in 0..2; out = go == 0; gold += go * %s; if chance(go / %s) then { %s } }
			%s }`, w.one("d4", "(d6 - 1)", "3"), w.one("4", "5"), w.one("dead = true", "wounds = min(2, wounds + 1); dead = d3 <= wounds", "gold = 1; dead = d2 == 1"),
			w.one("maximize gold * out", "maximize (if out then gold else -3) - turns / 4", "minimize -2 * (out * gold), wounds", "maximize gold * out * (2 - wounds / 2)"))
		text := "process p " + strings.Replace(game, "LIMIT", "", 1) + "\nprocess plain " + strings.Replace(game, "LIMIT", "or abs(gold) >= 150", 1)
		agree(t, text, "mean(X.gold)", "prob(X.out)", "mean(X.turns)")
	}
}

func TestReportsProgress(t *testing.T) {
	stages := map[string]bool{}
	options := eval.Options{Float: true, Progress: func(stage string, _, _ int64) { stages[stage] = true }}
	answers(t, millions, options, "prob(duel(200, 0).foe <= 0)")
	if !stages["finding states"] || !stages["solving"] {
		t.Errorf("heard of %v", stages)
	}
}

const millions = `
process duel(most, healing) {
  state hp = most
  state foe = most
  until hp <= 0 or foe <= 0
  turn {
    if chance(65%) then foe -= d8 + 2
    if foe > 0 and chance(55%) then hp -= 2d6
    if healing > 0 and hp > 0 and foe > 0 and chance(10%) then {
      hp = min(most, hp + healing)
      foe = min(most, foe + healing)
    }
  }
}

process walk {
  state x = 500
  state y = 500
  until x == 0 or y == 0 or x == 1000 or y == 1000
  turn { pick { 25%: x += 1, 25%: x -= 1, 25%: y += 1, 25%: y -= 1 } }
}

process ruin {
  state purse = 500_000
  until purse == 0 or purse == 1_000_000
  turn { purse += pick([-1, 1]) }
}`

// Each chain has a million states. In all but the first, they form one strongly connected part.
func BenchmarkMillionStates(b *testing.B) {
	for _, c := range []struct{ name, question string }{
		{"fight", "prob(duel(1000, 0).foe <= 0)"},
		{"ladder", "mean(ruin.turns)"},
		{"walk", "mean(walk.turns)"},
		{"healing", "prob(duel(1000, 5).foe <= 0)"},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				answers(b, millions, eval.Options{Float: true}, c.question)
			}
		})
	}
}
