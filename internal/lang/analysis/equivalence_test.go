package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// solved returns the answer to a question, and the least power of two that is enough as a limit on states.
func solved(t *testing.T, text, question string) (answer string, states int) {
	t.Helper()
	const mostStates = 1 << 12
	model, err := resolve.Source{}.Parse("test.savant", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{question}})
	if err != nil {
		t.Fatalf("%s: %v\n%s", question, err, text)
	}
	for states = 2; ; states *= 2 {
		result, err := eval.New(program, eval.Options{Limits: budget.Limits{States: states}}).Eval(t.Context(), 0)
		if err == nil && result.Accuracy == num.Exact {
			return result.Value.String(), states
		}
		if states == mostStates {
			t.Fatalf("%s gives %v (%v)\n%s", question, result.Value, err, text)
		}
	}
}

type spelling struct{ model, question string }

func treatedAlike(t *testing.T, a, b spelling) (answer string) {
	t.Helper()
	answer, states := solved(t, a.model, a.question)
	other, otherStates := solved(t, b.model, b.question)
	if answer != other || states > 2*otherStates || otherStates > 2*states {
		t.Fatalf("%s is %s within %d states in\n%s\nbut %s is %s within %d states in\n%s", a.question, answer, states, a.model, b.question, other, otherStates, b.model)
	}
	return answer
}

func TestEquivalentPairsGetTheSameTreatment(t *testing.T) {
	ending := func(turn string) spelling {
		return spelling{"process w { state done = false; state n = 0; until done; turn { " + turn + "; n += 1 } }", "mean(w.turns)"}
	}
	drift := func(question string) spelling {
		return spelling{"process w { state x = 0; state n = 0; until x == 1; turn { x += pick([-1, 1]); n += 1 } }", question}
	}
	// The walk first comes to 1 after 2k + 1 steps in Catalan(k) ways, so it has within 19 or 20 steps with chance 1 - C(20, 10) / 2^20.
	const within20 = "215955/262144"
	for _, c := range []struct {
		a, b spelling
		want string
	}{
		{ending("done = turns >= 3 and chance(1/2)"), ending("t = turns; done = not (t < 3) and chance(1/2)"), "5"},
		{ending("done = turns mod 2 == 1 and chance(1/2)"), ending("done = n mod 2 == 1 and chance(1/2)"), "4"},
		{ending("done = turns >= 3 and chance(1/2)"), ending("done = n * n > 8 and chance(1/2)"), "5"},
		{ending("done = turns >= 3 and chance(1/2)"), ending("done = 0.5^turns < 0.2 and chance(1/2)"), "5"},
		{ending("done = chance([0, 1/2, 1/4][min(turns, 2) + 1])"), ending("p = 1/4; if n < 2 then p = [0, 1/2][n + 1]; done = chance(p)"), "4"},
		{ending("done = turns >= 4 and chance(1/2)"), ending("done = sqrt(turns) >= 2 and chance(1/2)"), "6"},
		{ending("done = turns >= 3 and chance(1/2)"), ending("t = turns; t += 1; done = t > 3 and chance(1/2)"), "5"},
		{ending("done = d2 + turns >= 3 and chance(1/2)"), ending("roll = d2; done = 3 - n <= roll and chance(1/2)"), "7/2"},
		{ending("done = turns >= 3 and chance(1/2)"), ending("done = min([turns, 3]) == 3 and chance(1/2)"), "5"},
		{ending("done = turns >= 3 and chance(1/2)"), ending("done = sum([n, 1, 2]) > 5 and chance(1/2)"), "5"},
		{drift("prob(w.turns <= 20)"), drift("prob(w.turns + 1 <= 21)"), within20},
		{drift("prob(w.turns <= 20)"), drift("1 - prob(w.turns > 20)"), within20},
		{drift("prob(w.turns <= 20)"), drift("prob(2 * w.n <= 40)"), within20},
		{drift("prob(w.turns <= 20)"), drift("mean(if w.turns in 0..20 then 1 else 0)"), within20},
		{drift("prob(w.turns <= 20)"), drift("21 + mean(min(w.turns, 20)) - 20 - mean(min(w.turns, 21))"), within20},
	} {
		if got := treatedAlike(t, c.a, c.b); got != c.want {
			t.Errorf("%v gives %s, want %s", c.b, got, c.want)
		}
	}
}

// Numbering the faces backward turns the one question into the other.
func TestEitherEndOfAPoolGetsTheSameTreatment(t *testing.T) {
	const model = "p = pool(30, d20)"
	treatedAlike(t, spelling{model, "mean(count_of(max(p), p))"}, spelling{model, "mean(count_of(min(p), p))"})
}

// author writes one model, which its rules decide, in one of many spellings, which its style decides.
type author struct {
	rules, style *rand.Rand
	clock        string // `turns`, or a state that counts them
}

const helpers = `
below(x, k) = x < k
plus(x, y) = x + y
three = 3
`

func (a author) rule(texts ...string) string  { return texts[a.rules.IntN(len(texts))] }
func (a author) spell(texts ...string) string { return texts[a.style.IntN(len(texts))] }

func fill(text string, holes ...string) string { return strings.NewReplacer(holes...).Replace(text) }

// less writes x < k.
func (a author) less(x string, k int, more ...string) string {
	forms := append([]string{"X < K", "K > X", "X + 2 < K + 2", "-3 * X > -3 * K", "not (X >= K)", "(X - three) / 2 < (K - three) / 2", "below(X, K)", "K - X > 0"}, more...)
	return "(" + fill(a.spell(forms...), "X", x, "K", fmt.Sprint(k)) + ")"
}

func (a author) least(x string, k int) string {
	return "(" + fill(a.spell("min(X, K)", "min(K, X)", "-max(-X, -K)", "if X < K then X else K", "K - max(0, K - X)", "clamp(X, 0, K)"), "X", x, "K", fmt.Sprint(k)) + ")"
}

func (a author) subject() string {
	if a.rule("clock", "clock", "cost") == "cost" {
		return "cost"
	}
	return a.spell(a.clock, "now")
}

func (a author) condition() string {
	x, k := a.subject(), 1+a.rules.IntN(4)
	switch a.rules.IntN(5) {
	case 0:
		return fill(a.spell("X mod 3 == 1", "(X + 2) mod 3 == 0", "(2 * X) mod 6 == 2", "-X mod 3 == 2"), "X", "("+x+")")
	case 1:
		return a.least(x, k) + " > level"
	case 2:
		return a.rule("chance(1/3)", "level > 0")
	}
	return a.less(x, k, "{ copy = X; copy < K }", "min(X, K) != K", "floor(X / K) == 0", "X in 0..(K - 1)", "X * X < K * K")
}

func (a author) statement(name string) string {
	condition, amount := a.condition(), a.rule("1", "d2", "level")
	if a.rules.IntN(2) == 0 {
		return fill(a.spell("if C then level = min(2, level + 1)", "level = if C then -max(-2, -level - 1) else level"), "C", condition)
	}
	update := a.spell("cost += A", "cost = A + cost", "cost -= -A", "cost = plus(cost, A)", "N = cost; cost = N + A", "N = cost + A; cost = N", "cost = (2 * cost + 2 * A) / 2")
	return fill(a.spell("if C then { "+update+" }", "cost = if C then cost + A else cost", "cost += if C then A else 0"), "C", condition, "A", amount, "N", name)
}

func (a author) write() spelling {
	a.clock = a.spell("turns", "n")
	until, early := "done", a.less("w.turns", 4, "{ t = w.turns; t < K }", "min(w.turns, K) < K")
	if a.rules.IntN(3) == 0 {
		until = fill(a.spell("done or not E", "not (E and not done)"), "E", a.less(a.clock, 12))
	}
	turn := []string{"now = " + a.clock, a.statement("one"), a.statement("two"), "done = chance((1 + level) / 4)", "n += 1"}
	model := fmt.Sprintf("process w {\nstate level = 0; state cost = 0; state n = 0; state done = false\nuntil %s\nturn {\n%s\n}\n}", until, strings.Join(turn, "\n"))
	question := a.rule("mean(w.cost)", "variance(w.turns)", "prob"+early, "mean(w.level given "+early+")", "prob"+a.less("w.cost", 3), "mean"+a.least("w.turns", 3))
	return spelling{helpers + model, question}
}

func TestEquivalentModelsGetTheSameTreatment(t *testing.T) {
	for seed := range uint64(120) {
		write := func(style uint64) spelling {
			return author{rules: rand.New(rand.NewPCG(seed, 0)), style: rand.New(rand.NewPCG(seed, style))}.write()
		}
		treatedAlike(t, write(1), write(2))
	}
}
