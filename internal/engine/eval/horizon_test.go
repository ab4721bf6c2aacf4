package eval_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
)

const (
	walkTo   = "process g { state x = 0; until x == 20; turn { x += if chance(60%) then 1 else -1 } }"
	deuce    = "process g { state a = 3; state b = 3; until max(a, b) >= 4 and abs(a - b) >= 2; turn { if chance(%s) then a += 1 else b += 1 } }"
	busyTime = `process g { state queue = 1; state waited = 0; until queue == 0
		turn { waited += queue; queue = max(0, queue + (if chance(1/4) then 1 else -1)) } }`
	busts = "process g { state gold = 0; state left = false; until left; turn { if chance(1/4) then gold = 0 else gold += d3; left = chance(1/%d) } }"
)

func TestMeansOverEndlessStatesHaveTheirClosedForms(t *testing.T) {
	for _, c := range []struct {
		name, model, question string
		want                  num.Num
	}{
		{"Wald's identity: 20 / 0.2", walkTo, "mean(g.turns)", num.Int(100)},
		{"the variance of a first passage: 20 × 4pq / (p - q)^3", walkTo, "variance(g.turns)", num.Int(2400)},
		{"deuce: 2 / (p² + q²)", fmt.Sprintf(deuce, "60%"), "mean(g.turns)", num.Frac(50, 13)},
		{"an even deuce", fmt.Sprintf(deuce, "50%"), "mean(g.a + g.b)", num.Int(10)},
		// From n, the wait is n² + 2n: that solves w(n) = n + w(n + 1) / 4 + 3 w(n - 1) / 4.
		{"a queue", busyTime, "mean(g.waited)", num.Int(3)},
		// With s the chance of going on, the mean is 3/2 / (1 - 3s/4).
		{"a total that resets", fmt.Sprintf(busts, 10), "mean(g.gold)", num.Frac(60, 13)},
		// Each step is 22 or -19, so the last overshoots. Wald gives the turns from where it ends.
		{"a ladder with no floor", "process g { state x = 0; until x >= 400; turn { x += if chance(55%) then 22 else -19 } }", "mean(g.x) / mean(g.turns)", num.Frac(71, 20)},
		{"and a long horizon", fmt.Sprintf(busts, 50_000), "mean(g.gold)", num.Frac(300_000, 50_003)},
		{"a prize far out", "process g { state x = 0; state done = false; until done; turn { done = chance(1/2); x = x + 1 + (x == -5) } }",
			"mean(2^100 * (g.x * g.x > 10000))", num.Int(1)},
	} {
		got, _ := printed(t, c.model, c.question, false)
		wantDigits(t, c.name, got, c.want, 8)
	}
}

func TestAMeanThatMayBeInfiniteGetsNoBounds(t *testing.T) {
	for name, c := range map[string][2]string{
		"a fair walk":    {"process g { state x = 1; until x == 0; turn { x += 2 * d2 - 3 } }", "mean(g.turns)"},
		"St Petersburg":  {"process g { state x = 1; state done = false; until done; turn { x = 2 * x; done = chance(1/2) } }", "mean(g.x)"},
		"a growing gain": {"process g { state x = 1; state done = false; until done or x < 0; turn { x += 1; done = chance(1/2) } }", "mean(3^g.x)"},
		"a far trap":     {"process g { state x = 1; until x == 0; turn { x += if x > 10^6 or chance(1/4) then 1 else -1 } }", "mean(g.turns)"},
		"a step past":    {"process g { state x = 1; until x == 0; turn { x += if x > 10^6 then -2 * x else if chance(1/4) then 1 else -1 } }", "mean(g.turns)"},
		"a fading end":   {"process g { state x = 1; until chance(if x > 10^6 then 1 / x else 1/2); turn { x += 1 } }", "mean(g.turns)"},
	} {
		got, err := machineFor(t, c[0], eval.Options{Limits: budget.Limits{States: 5000}}, c[1]).Bounds(t.Context(), 0)
		if _, hasBound := got.Upper(); hasBound || err != nil {
			t.Errorf("%s: got %v (%v)", name, got, err)
		}
	}
}

// Walls that a run all but never meets make the twin finite, and change no digit that is compared.
func TestBoundsOverEndlessStatesHoldThoseBetweenWalls(t *testing.T) {
	const model = `process g { state x = 4; state y = 0; state cost = 0; state done = false; until done or x <= 0 %s
		turn { %s; %s; %s } }`
	questions := []string{"mean(g.turns)", "mean(g.cost - g.x)", "mean(g.y * g.turns)", "mean(g.cost given g.x <= 0)"}
	bounded := 0
	for seed := range uint64(*boundedModels) {
		w := gameWriter{Rand: rand.New(rand.NewPCG(seed, 15))}
		step := w.one("x += if chance(1/10) then 1 else -1", "x = max(0, x + d2 - d4 - d2)", "x -= d4 - 1; if chance(1/9) then x += 2",
			"x += 1; if chance(3/4) then x = d2; done = chance(1/2)", "for i in 1..2 { x += chance(1/8) - chance(3/4) }")
		other := w.one("y = 1 - y", "y = (y + x) mod 3", "y = min(x, 3)", "if x > 6 then y = 1")
		gain := w.one("cost += x", "cost += d2 * y", "cost -= abs(x - 5)", "cost += floor(x / 2)")
		i := w.IntN(len(questions))
		endless := fmt.Sprintf(model, "", step, other, gain)
		want := boundsOf(t, fmt.Sprintf(model, "or x > 100", step, other, gain), questions[i])
		got, err := machineFor(t, endless, eval.Options{Limits: budget.Limits{States: 20_000}}, questions[i]).Bounds(t.Context(), 0)
		if slack := num.PowerOfTen(-20); err != nil || got.Compare(want.Add(slack.Hull(slack.Neg())))&num.Equal == 0 {
			t.Fatalf("seed %d: %s is %v, which is not within %v (%v)\n%s", seed, questions[i], want, got, err, endless)
		}
		if _, hasBound := got.Upper(); hasBound {
			bounded++
		}
	}
	if 10*bounded < 9**boundedModels {
		t.Errorf("only %d of %d have bounds", bounded, *boundedModels)
	}
}
