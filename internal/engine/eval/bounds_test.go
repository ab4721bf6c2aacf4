package eval_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

var boundedModels = flag.Int("bounded", 30, "how many random processes to hold the bounds against")

func machineFor(t *testing.T, text string, options eval.Options, questions ...string) *eval.Machine {
	t.Helper()
	model, err := resolve.Source{}.Parse("test.savant", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	program, err := model.Compile(resolve.Request{Exprs: questions})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return eval.New(program, options)
}

// gameWriter makes up a process. a and b have many values and c few, log and seen are lists, and cost and luck are only added to.
type gameWriter struct {
	*rand.Rand
	chooses, hasRival bool
}

func (w gameWriter) one(texts ...string) string { return texts[w.IntN(len(texts))] }

func (w gameWriter) chooser() string {
	if !w.hasRival {
		return "choose"
	}
	return w.one(`"me" chooses`, `"rival" chooses`, `(if c == 1 then "rival" else "me") chooses`)
}

func (w gameWriter) condition() string {
	return w.one("chance(1/3)", "chance(70%)", "a > b", "b > 0", "a < 5 and chance(1/2)", "d6 > c", "turns < 2", "turns mod 3 == 1",
		"c in [0, 2]", "not (a + b > 9 or c == 1)", "chance(max(a, 0) / 20)", "log[c + 1]", "any(log)", "count(log) + c > 2", "a + 6 / (c + b) > 7", "len(seen) > 1", "c in seen", "cost mod 2 == 0", "chance(1e-40)")
}

func (w gameWriter) statement(depth int) string {
	switch kind := w.IntN(9); {
	case depth > 0 && kind < 4:
		return fmt.Sprintf("if %s then { %s } else { %s }", w.condition(), w.statement(depth-1), w.statement(depth-1))
	case depth > 0 && kind == 4:
		return fmt.Sprintf("for i%d in 1..%s { %s }", depth, w.one("2", "c"), w.statement(depth-1))
	case depth > 0 && kind == 5 && w.chooses:
		return w.chooser() + fmt.Sprintf(" m%[1]d in [1, 2, 3] if m%[1]d != 2 or b > 3; case { m%[1]d == 1: { %[2]s }, m%[1]d == 2: { %[3]s }, else: c = 0 }",
			depth, w.statement(depth-1), w.statement(depth-1))
	}
	return w.one("a = max(0, a - d6)", "a = max(0, a - d2 - d2)", "b = clamp(b - d(c + 1) + d2, 0, 8)", "b = max(0, b - d4)", "b = min(8, b + 2)", "a = min(9, a + d2)", "b = max(0, b - c)",
		"c = d3 - 1", "c = (a + c) mod 3", "hit = min(d3, b); b -= hit; cost += hit", "swap = a; a = min(9, b); b = min(8, swap)",
		"b = if a > 4 then max(0, b - d2) else min(8, b + 1)", "a = max(0, a - 1/2 * (d2 == 1 and a == 3))", "a = floor(a / 2)",
		"cost += d2", "cost += 2 * c", "luck += pick([-1, 1/2])", "luck -= b", "log[d4] = true", "k = d4; if not log[k] then log[k] = chance(1/2)",
		"for x, y in [[1, 2], [c, 0]] { luck += x * y }", "c = count_of(1, pool(2, d3))",
		"luck = 0; luck += 2 * min(turns, 3)", "luck = cost mod 3", "c = min(2, floor(cost / 2))", "cost += turns < 2",
		"x = max(d4, d4); if x not in seen then seen = seen + [x]", "y = d5; if len(seen) < 2 then seen = sort([y] + seen)", "z = d2 + 1; seen = [s for s in seen if s != z]",
		"hit = d3; if chance(c / 4) then b = max(0, b - hit) else luck += hit", "luck += a - 4",
		"u = d2; v = d3; seen = [u] + [v]")
}

func (w gameWriter) process() string {
	turn, objective := w.statement(2)+"; "+w.statement(2)+"; "+w.statement(0), ""
	if w.chooses {
		turn = w.chooser() + " move in [0, 1]; if move == 1 then { " + w.statement(0) + " }; " + turn
		objective = w.one("maximize b == 0", "minimize turns", "minimize cost + 2 * turns", "maximize a - b", "maximize cost", "maximize -cost - a, b", "maximize cost <= 3",
			"maximize luck", "minimize luck + b", "maximize 3 * cost - 2 * turns")
	}
	if w.hasRival {
		objective = `players "me", "rival"; ` + w.one("maximize b == 0", "minimize b == 0", "maximize a - b", "minimize turns", "maximize luck", "maximize not (a > b)")
	}
	wear := fmt.Sprintf("if chance(%s) then a = max(0, a - d3 - 3)", w.one("1/2", "1/20"))
	if w.chooses && w.IntN(3) == 0 {
		wear = "if move == 0 then { " + wear + " }" // so a plan may stall
	}
	return fmt.Sprintf(`process p {
		state a = %s; state b = 8; state c = 1; state log = [false, false, false, false]; state seen = [2]; state cost = 1; state luck = -2
		until a <= 0 or b == 0 %s
		turn { %s; %s }
		%s }`, w.one("9", "6 + d3"), w.one("", "", "or all(log)", "or turns >= 4", "or len(seen) == 3"), turn, wear, objective)
}

func TestBoundsHoldTheExactAnswer(t *testing.T) {
	questions := []string{"prob(p.b == 0)", "prob(p.a > p.b or p.log[2])", "prob(p.turns > 3)", "prob(p.b < d6)", "prob(p.luck <= 2)", "prob(p.cost <= 3 given p.a == 0)",
		"mean(p.turns)", "mean(p.cost + 2 * p.turns)", "mean(p.luck - p.a)", "mean(p.a - p.b)", "mean(p.cost given p.b > 0)", "mean(p.luck * (p.b - 3))",
		"mean(len(p.seen))", "prob(3 in p.seen)", "prob(not (p.b != 0))", "mean(p.luck)"}
	asked, close := 0, 0
	for seed := range uint64(*boundedModels) {
		w := gameWriter{rand.New(rand.NewPCG(seed, 14)), seed%2 == 0, seed%4 == 0}
		text := w.process()
		exact := machineFor(t, text, eval.Options{Limits: budget.Limits{Work: 2e6}}, questions...)
		bounded := machineFor(t, text, eval.Options{Limits: budget.Limits{States: 20_000}}, questions...)
		for _, i := range append(w.Perm(len(questions))[:3], 0) {
			result, err := exact.Eval(t.Context(), i)
			if err != nil || result.Accuracy != num.Exact {
				continue
			}
			want, _ := result.Value.Num()
			got, err := bounded.Bounds(t.Context(), i)
			if err != nil || got.Compare(want)&num.Equal == 0 {
				t.Fatalf("seed %d: %s is %v, which is not within %v (%v)\n%s", seed, questions[i], want.Float64(), got, err, text)
			}
			asked++
			lo, hasLo := got.Lower()
			hi, _ := got.Upper()
			if hasLo && hi.Sub(lo).Float64() < 1e-10*(1+math.Abs(want.Float64())) {
				close++
			} else if testing.Verbose() {
				t.Logf("seed %d: %s is only within %v", seed, questions[i], got)
			}
		}
	}
	if asked < 2**boundedModels || 4*close < 3*asked {
		t.Errorf("only %d of %d bounds are close", close, asked)
	}
}

// printed returns what someone who reads ten digits is answered.
func printed(t *testing.T, text, question string, float bool) (num.Num, num.Accuracy) {
	t.Helper()
	result, err := machineFor(t, text, eval.Options{Printed: 10, Float: float}, question).Eval(t.Context(), 0)
	if err != nil {
		t.Fatalf("%s: %v", question, err)
	}
	x, _ := result.Value.Num()
	return x, result.Accuracy
}

func wantDigits(t *testing.T, name string, got, want num.Num, digits int) {
	t.Helper()
	lo, hasLo := got.Lower()
	hi, hasHi := got.Upper()
	if !hasLo || !hasHi || got.Compare(want)&num.Equal == 0 || hi.Sub(lo).Float64() > math.Pow10(-digits)*want.Float64() {
		t.Errorf("%s: got %v to %v, want %d digits of %v", name, lo.Float64(), hi.Float64(), digits, want.Float64())
	}
}

func power(x num.Num, n int64) num.Num {
	y, _ := x.Pow(num.Int(n), 0)
	return y
}

func ratio(x, y num.Num) num.Num {
	z, _ := x.Div(y)
	return z
}

func TestLargeProcessesGetTheDigitsOfTheirClosedForms(t *testing.T) {
	one, odds := num.Int(1), num.Frac(3, 2)
	harmonic := num.Int(0)
	for n := range int64(14) {
		harmonic = harmonic.Add(num.Frac(14, n+1))
	}
	for _, c := range []struct {
		name, model, question string
		want                  num.Num
	}{
		{"tennis has no end of states", `process g { state a = 0; state b = 0; until max(a, b) >= 4 and abs(a - b) >= 2
			turn { if chance(0.6) then a += 1 else b += 1 } }`, "prob(g.a > g.b)", num.Frac(29889, 40625)},
		{"the gambler's ruin on a strip", `process g { state x = 3; state y = 20; until x <= 0 or x >= 120
			turn { if chance(1/2) then x += (if chance(40%) then 1 else -1) else y = clamp(y + d3 - 2, 0, 40); if y == 500 then x = 0 } }`,
			"prob(g.x >= 120)", ratio(power(odds, 3).Sub(one), power(odds, 120).Sub(one))},
		{"a log of drops", "process g { state log = [false for _ in 1..14]; until count(log) == 14; turn { log[d14] = true } }", "mean(g.turns)", harmonic},
		{"a log that is a list of what has dropped", "process g { state log = []; until len(log) == 14; turn { x = d14; if x not in log then log += [x] } }", "mean(g.turns)", harmonic},
		{"a fair walk on a long line", "process g { state x = 20000; until x <= 0 or x >= 50000; turn { x += 2 * d2 - 3 } }", "prob(g.x > 0)", num.Frac(2, 5)},
		// After the first day, half the coins are heavy. Only those are worth a stake, which gains 1/2 on average.
		{"a profit", `process g { state days = 9000; state isHeavy = false; state gold = 0; until days == 0
			turn { choose stake in [0, 1]; gold += stake * (if chance(if isHeavy then 3/4 else 1/4) then 1 else -1); isHeavy = chance(1/2); days -= 1 }
			maximize gold }`, "mean(g.gold)", num.Frac(8999, 4)},
		{"a game that is fair by symmetry", `process g { players "a", "b"; state mover = pick(["a", "b"]); state a = 150; state b = 150; until a <= 0 or b <= 0
			turn { mover chooses risky in [false, true]; hit = if risky then 24 * chance(1/3) else d15
				if mover == "a" then { b -= hit; mover = "b" } else { a -= hit; mover = "a" } }
			maximize b <= 0 }`, "prob(g.b <= 0)", num.Frac(1, 2)},
		{"a walk with long steps", "process g { state x = 3000; until x <= 0 or x >= 6000; turn { x += d41 - 21 } }", "prob(g.x > 0)", num.Frac(1, 2)},
		{"an even fight with healing", `process g { state a = 140; state b = 140; until a <= 0 or b <= 0
			turn { if chance(1/2) then { if chance(80%) then b -= d6 else a = min(140, a + 2) } else if chance(80%) then a -= d6 else b = min(140, b + 2) } }`,
			"prob(g.b <= 0)", num.Frac(1, 2)},
	} {
		got, accuracy := printed(t, c.model, c.question, false)
		if wantDigits(t, c.name, got, c.want, 7); accuracy > num.Bounded {
			t.Errorf("%s is %v", c.name, accuracy)
		}
	}
}

// Haddad and Monmege (2014) built this chain so that value iteration seems to have converged when it is far from the answer.
func TestTheTrapOfHaddadAndMonmege(t *testing.T) {
	const trap = `process g { state x = 0; until abs(x) == N
		turn { if x == 0 then x = (if chance(70%) then 1 else -1) else if chance(1/2) then x += sign(x) else x = 0 } }`
	for _, n := range []string{"20", "100", "300"} {
		text := strings.ReplaceAll(trap, "N", n)
		bounds, err := machineFor(t, text, eval.Options{}, "prob(g.x > 0)").Bounds(t.Context(), 0)
		if err != nil {
			t.Fatal(err)
		}
		wantDigits(t, n, bounds, num.Frac(7, 10), 10)
		inFloats, _ := printed(t, text, "prob(g.x > 0)", true)
		wantDigits(t, n+" in floats", inFloats, num.Frac(7, 10), 10)
	}
}

func TestBoundsGiveWayToFractionsWhereThoseAreWanted(t *testing.T) {
	const text = "process g { state hp = 400; state foe = 30; until hp <= 0 or foe <= 0; turn { foe -= d2 - 1; hp -= d12 } }\nwins = prob(g.foe <= 0)"
	if _, accuracy := printed(t, text, "wins", false); accuracy != num.Bounded {
		t.Errorf("a printed chance is %v, want bounded", accuracy)
	}
	if x, accuracy := printed(t, text, "wins + prob(g.foe > 0) == 1", false); accuracy != num.Exact || x.IsZero() {
		t.Errorf("a comparison that bounds leave open is %v (%v), want true", x, accuracy)
	}
	if result, err := machineFor(t, text, eval.Options{}, "wins").Eval(t.Context(), 0); err != nil || result.Accuracy != num.Exact {
		t.Errorf("a fraction is %v (%v), want exact", result.Accuracy, err)
	}
}

func TestBoundsHideNoMistakeThatARunCanMeet(t *testing.T) {
	const text = "process g { state hp = 900; state foe = 40; until hp <= 0 or foe <= 0; turn { foe -= d2; hp -= d6 + 0 / (hp - FAULT) } }"
	_, err := machineFor(t, strings.ReplaceAll(text, "FAULT", "690"), eval.Options{Printed: 10}, "prob(g.foe <= 0)").Eval(t.Context(), 0)
	if err == nil || !strings.Contains(err.Error(), "zero") {
		t.Errorf("got %v, want a division by zero", err)
	}
	// At most 240 hp can be lost.
	got, _ := printed(t, strings.ReplaceAll(text, "FAULT", "600"), "prob(g.foe <= 0)", false)
	wantDigits(t, "out of reach", got, num.Int(1), 10)
}

func TestAStateThatIsSetAfreshKeepsWhatItIsSetFrom(t *testing.T) {
	// The last turn is the first with chance 1/2, and the second with chance 1/4.
	const text = "process g { state last = 0; state done = false; until done; turn { last = 0; last += 4 * turns; done = chance(1/2) } }"
	got, _ := printed(t, text, "prob(g.last <= 4)", false)
	wantDigits(t, "the chance", got, num.Frac(3, 4), 10)
}

func TestBoundsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	const text = `process g { state hp = 160; state foe = 800; state rounds = 3; until rounds == 0 or hp <= 0
		turn { foe = max(0, foe - d280); hp -= d80; rounds -= 1 } }`
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var bounds []num.Num
	for _, cores := range []int{1, 5} {
		runtime.GOMAXPROCS(cores)
		x, err := machineFor(t, text, eval.Options{}, "mean(g.turns given g.foe > 360)").Bounds(t.Context(), 0)
		if _, hasBound := x.Upper(); err != nil || !hasBound {
			t.Fatal(x, err)
		}
		bounds = append(bounds, x)
	}
	if bounds[0].Cmp(bounds[1]) != 0 {
		t.Errorf("got %v", bounds)
	}
}

// The figure is that of bench/scale/byhand/angel. It fits these limits only if each roll is shared by all the states that do not affect it.
func TestAngelsFightIsBoundedInLittleMemory(t *testing.T) {
	model, err := resolve.Source{Files: os.DirFS("../../../models")}.Load("adventurequest/angel.savant")
	if err != nil {
		t.Fatal(err)
	}
	program, err := model.Compile(resolve.Request{Exprs: []string{"win_chance(level = 50)"}})
	if err != nil {
		t.Fatal(err)
	}
	result, err := eval.New(program, eval.Options{Printed: 10, Limits: budget.Limits{Memory: 64 << 20}}).Eval(t.Context(), 0)
	if got, _ := result.Value.Num(); err != nil || got.Decimal(8) != "0.74055133" {
		t.Errorf("got %v (%v)", got, err)
	}
}

func TestAStateWhoseValuesSpreadOutTakesNoRoomForTheGaps(t *testing.T) {
	const text = "process g { state x = 0; until turns == 30 or x < 0; turn { x += (if turns < 29 then d2 else 5e8) * (if chance(1e-9) then 1e6 else 1) } }"
	x, err := machineFor(t, text, eval.Options{Limits: budget.Limits{Memory: 32 << 20}}, "prob(g.x^2 > 1e17)").Bounds(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	wantDigits(t, "the chance", x, num.Int(1), 10)
}
