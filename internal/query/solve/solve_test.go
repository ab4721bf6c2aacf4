package solve

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/savant/savant/internal/lang/resolve"
	"github.com/savant/savant/internal/query/sweep"
)

func load(t *testing.T, text string) *resolve.Model {
	t.Helper()
	model, err := resolve.Source{}.Parse("test.savant", text)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func ask(expression string, unknowns ...string) Request {
	return Request{Query: sweep.Query{Expressions: []string{expression}}, For: unknowns}
}

func spans(solutions []Solution) string {
	var parts []string
	for _, s := range solutions {
		if s.Values != nil {
			parts = append(parts, fmt.Sprint(s.Values))
		} else {
			parts = append(parts, Span(new(sweep.Axis), s.From, s.To))
		}
	}
	return strings.Join(parts, ", ")
}

func TestSolve(t *testing.T) {
	model := load(t, `
input x: 0..27 = 0
input skill: 0..27 step 0.1 = 0
input kills: 1..10^12 = 1
input size: ["small", "medium", "large"] = "small"
process fight { state foe = 3; until foe <= 0; turn { if chance((x + 1) / 28) then foe -= 1 } }`)
	for _, c := range []struct{ condition, unknown, want, undecided string }{
		{"floor(x * 20 / 10) >= 30", "x", "15 to 27", ""},
		{"(x - 5) * (x - 20) > 0 or x == 9", "x", "0 to 4, 9, 21 to 27", ""},
		{"skill * 7 >= 100", "skill=10..20", "14.3 to 20", ""},
		{"skill * 7 >= 100", "skill=10..20 step 1", "15 to 20", ""},
		{"x > 1", "x=1..3,7..9", "2 to 3, 7 to 9", ""},
		{"x > 27", "x", "", ""},
		{`size != "large"`, "size", "small, medium", ""},
		{"sqrt(x)^2 >= 26", "x", "27", "26"},
		{"mean(fight.turns) <= 6", "x", "13 to 27", ""}, // the mean is 84 / (x + 1)
		{"1 - (1 - 1/150)^kills >= 90%", "kills=1..100000", "345 to 100000", ""},
		{"abs(kills - 10^9) <= 1 or kills == 77", "kills", "77, 999999999 to 1000000001", ""},
	} {
		answer, err := Solve(t.Context(), model, ask(c.condition, c.unknown))
		if err != nil {
			t.Fatal(err)
		}
		if got, undecided := spans(answer.Solutions), spans(answer.Undecided); got != c.want || undecided != c.undecided {
			t.Errorf("%s: got %q, undecided %q; want %q, undecided %q", c.condition, got, undecided, c.want, c.undecided)
		}
	}
}

// Halving by intervals, and bisection, must find what trying each value finds.
func TestTheOrderOfFieldsMakesNoBreakpoint(t *testing.T) {
	const text = "if x < 5 then {a: 1, b: 2} else if x < 8 then {b: 2, a: 1} else {b: 1, a: 2}"
	steps, err := Breakpoints(t.Context(), load(t, "input x: 1..9"), ask(text, "x"))
	if err != nil || len(steps.Stretches) != 2 || fmt.Sprint(steps.Stretches[1].From) != "8" {
		t.Errorf("got %+v, %v", steps, err)
	}
}

func TestBreakpointsAgreeWithAPlainLoop(t *testing.T) {
	const last = 3000
	rng := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		peak, width, period := rng.IntN(last), 1+rng.IntN(400_000), 1+rng.IntN(2*last)
		for _, monotone := range []bool{false, true} {
			text := fmt.Sprintf("floor((x - %d)^2 / %d) + (x mod %d == 0)", peak, width, period)
			plain := func(x int) int { return (x-peak)*(x-peak)/width + 1 - min(1, x%period) }
			if monotone {
				text, plain = fmt.Sprintf("floor(x^2 / %d)", width), func(x int) int { return x * x / width }
			}
			var want, got []string
			for x := range last + 1 {
				if x == 0 || plain(x) != plain(x-1) {
					want = append(want, fmt.Sprint(x, ":", plain(x)))
				}
			}
			request := ask(text, "x")
			request.Monotone = monotone
			steps, err := Breakpoints(t.Context(), load(t, fmt.Sprintf("input x: 0..%d", last)), request)
			if err != nil {
				t.Fatal(err)
			}
			for _, stretch := range steps.Stretches {
				got = append(got, fmt.Sprint(stretch.From, ":", stretch.Results[0].Value))
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", text, got, want)
			}
		}
	}
}

func TestTheCheapestInputsAgreeWithAPlainLoop(t *testing.T) {
	model := load(t, "input a: 0..30\ninput b: 0..30")
	rng := rand.New(rand.NewPCG(2, 2))
	for range 40 {
		priceA, priceB, need, sign := 1+rng.IntN(4), 1+rng.IntN(4), rng.IntN(200), 1-2*rng.IntN(2)
		request := ask(fmt.Sprintf("floor(a * b / 4) - 5 * (a mod 3) >= %d", need), "a", "b")
		request.Objective, request.Maximize = fmt.Sprintf("%d * (%d * a + %d * b)", sign, priceA, priceB), sign < 0
		var want []string
		least := 1000
		for a := range 31 {
			for b := range 31 {
				if cost := priceA*a + priceB*b; a*b/4-5*(a%3) >= need && cost <= least {
					if cost < least {
						least, want = cost, nil
					}
					want = append(want, fmt.Sprint([]int{a, b}))
				}
			}
		}
		answer, err := Solve(t.Context(), model, request)
		if err != nil {
			t.Fatal(err)
		}
		if got := spans(answer.Solutions); got != strings.Join(want, ", ") {
			t.Fatalf("%+v: got %s, want %s", request, got, want)
		}
	}
}

// A probe of a whole span must meet the mistake, or find the answer, that trying each value does.
func TestProbesAgreeWithTryingEachValue(t *testing.T) {
	model := load(t, `
input x: 0..1200 = 0
input level: 0..2000 = 0
twice = 2 * level
atLeastTwo(n, p) = prob(binomial(n, p) >= 2)
drop(p) = pick { p: 1; 50%: 2; else: 3 }
split(p, q) = pick { p: 1; q: 2 }
total(n) = { t = 0; for i in 1..3 { if n == 777 then t += 1 / (n - 777) }; t }
process fight { state foe = 2; until foe <= 0; turn { if chance((x + 100) / 1000) then foe -= 1 } }
process climb { state at = 0; until at >= 2; turn { at += 1 + x / 1100 } }`)
	results := []string{
		"atLeastTwo(x / 2 + 300, 1/50)", "atLeastTwo(floor(x / 2) + 300, 1/50)", "atLeastTwo(300, x / 1000)", "atLeastTwo(x, 1/150)",
		"atLeastTwo(300, abs(x - 700) / 2000 - 1/1000)", "prob(binomial(x, 0.99) > 900)", "prob(binomial(x, 1/3) == 100)",
		"prob(chance(x / 1000))", "mean(chance(x / 1000))", "mean(binomial(3, x / 1000))", "prob(chance(d2 * x / 2000))",
		"mean(drop(x / 2000))", "mean(split(x / 1200, 1 - x / 1300))", "mean(pick([1, 2], weights = [1, 900 - x]))",
		"clamp(1, x, 900)", "round(1, step = 900 - x)", "1 / (x - 777)", "len([1 / (x - 777), 1])", "total(x)", "sqrt(900 - x)",
		"prob(d20 > 1 or 1 / (x - 777) > 0)", "prob(d20 > 1 or d(900 - x) > 0)", "prob(if d20 * x == 777 then d(x - 777) > 0 else true)",
		"twice(level = x / 2)", "[1, 2][1 + (x == 777) * 2]", "mean(fight.turns)", "mean(climb.turns)", "mean(d(1 + x / 1200))",
	}
	outcome := func(condition, axis string) string {
		answer, err := Solve(t.Context(), model, ask(condition, axis))
		if err != nil {
			return err.Error()
		}
		return spans(answer.Solutions) + "; " + spans(answer.Undecided)
	}
	for _, result := range results {
		for _, form := range []string{"%s >= 0", "%s >= 0.6", "%s > 1.9 or x >= 0", "0 * %s == 0"} {
			condition := fmt.Sprintf(form, result)
			probed, plain := outcome(condition, "x"), outcome(condition, "x=[i for i in 0..1200]")
			if probed != plain {
				t.Errorf("%s: got %q, but trying each value gives %q", condition, probed, plain)
			}
		}
	}
}

// The least counts come from the sums of the first terms, in Python's fractions or to 80 digits.
func TestAChanceIsSolvedForAnyNumberOfTrials(t *testing.T) {
	model := load(t, "input n: 1..10^12 = 1")
	for condition, want := range map[string]string{
		"prob(binomial(n, 1/150) >= 2) >= 90%":   "583 to 1000000000000",
		"prob(binomial(n, 1/5000) >= 3) >= 1/2":  "13370 to 1000000000000",
		"prob(binomial(n, 1e-6) >= 5) >= 90%":    "7993588 to 1000000000000",
		"prob(binomial(2 * n, 1/20) < 100) > 1%": "1 to 1240",
	} {
		request := ask(condition, "n")
		request.MaxCases = 100
		answer, err := Solve(t.Context(), model, request)
		if err != nil {
			t.Fatalf("%s: %v", condition, err)
		}
		if got := spans(answer.Solutions); got != want {
			t.Errorf("%s: got %s, want %s", condition, got, want)
		}
	}
}

// By Python's fractions, 583 is the least count with a chance of 90%.
func TestACountIsKnownToBeWholeThroughFractions(t *testing.T) {
	model := load(t, "input n: number = 0")
	for _, c := range []struct{ count, axis, want string }{
		{"60 * n", "n=0..10^9 step 0.25", "9.75 to 1000000000"},
		{"n / 2", "n=0..10^9 step 2", "1166 to 1000000000"},
		{"n^2", "n=0..10^9 step 1", "25 to 1000000000"},
	} {
		request := ask("prob(binomial("+c.count+", 1/150) >= 2) >= 90%", c.axis)
		request.MaxCases = 100
		answer, err := Solve(t.Context(), model, request)
		if err != nil || spans(answer.Solutions) != c.want {
			t.Errorf("%s: got %+v, %v, want %s", c.count, answer, err, c.want)
		}
	}
}

// Fewer than two heads in n tosses have the chance (n + 1) / 2^n, which for 64 is a hair above 2^-58.
func TestAProbeRoundsAShortChanceOutwards(t *testing.T) {
	answer, err := Solve(t.Context(), load(t, "input n: 64..2000 = 64"), ask("prob(binomial(n, 1/2) < 2) <= 2^-58", "n"))
	if err != nil || spans(answer.Solutions) != "65 to 2000" {
		t.Errorf("got %+v, %v", answer, err)
	}
}

func TestTheGreatestCountNeedsNoTryOfThoseBeyondIt(t *testing.T) {
	request := ask("prob(binomial(n, 1/150) >= 2) < 90%", "n")
	request.Objective, request.Maximize = "n", true
	request.Options.Limits.Work = 200_000 // far too little for the exact chance of 100,000 trials
	answer, err := Solve(t.Context(), load(t, "input n: 1..100000 = 1"), request)
	if err != nil || spans(answer.Solutions) != "[582]" {
		t.Errorf("got %+v, %v", answer, err)
	}
}
