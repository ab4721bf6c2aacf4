package solve

import (
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
)

// The walk has too many states for fractions at the first try. Its mean is 11000 / p, which falls by far less than a float can show.
const closeCalls = `input x: 0..3 = 0
input y: 0..3 = 0
p = 1/3 + floor(x / 2) / 10^25
process walk { state left = 11000; until left <= 0; turn { if chance(p) then left -= 1 } }
length = mean(walk.turns)`

func askRoughly(expression, unknown string) Request {
	request := ask(expression, unknown)
	request.Options = eval.Options{Printed: 10}
	return request
}

func TestBreakpointsLookCloserWhereBoundsOverlap(t *testing.T) {
	model := load(t, closeCalls)
	rough, err := Breakpoints(t.Context(), model, askRoughly("length", "x=0..0"))
	if err != nil || rough.Accuracy() != num.Bounded {
		t.Fatalf("the walk must be bounded at the first try, but is %v (%v)", rough.Accuracy(), err)
	}
	for _, expression := range []string{"length", "[length, 1]"} {
		for _, isMonotone := range []bool{false, true} {
			request := askRoughly(expression, "x=0..2")
			request.Monotone = isMonotone
			steps, err := Breakpoints(t.Context(), model, request)
			if err != nil {
				t.Fatal(err)
			}
			if len(steps.Stretches) != 2 || steps.Stretches[1].From.String() != "2" || steps.TooClose {
				t.Errorf("%s, monotone %v: got %v, want a change at 2", expression, isMonotone, steps)
			}
		}
	}
}

func TestSearchesLookCloserWhereBoundsOverlap(t *testing.T) {
	model := load(t, closeCalls)
	shortest := askRoughly("true", "x=1..2")
	shortest.Objective = "length"
	for _, c := range []struct {
		request Request
		want    string
	}{{shortest, "[2]"}, {askRoughly("length < 33000", "x=1..2"), "2"}} {
		answer, err := Solve(t.Context(), model, c.request)
		if err != nil {
			t.Fatal(err)
		}
		if got := spans(answer.Solutions); got != c.want || answer.TooClose || answer.Undecided != nil {
			t.Errorf("got %q, too close %v, undecided %v; want %q", got, answer.TooClose, answer.Undecided, c.want)
		}
	}
	weights, err := Weigh(t.Context(), model, askRoughly("length", "x"), Ranking{})
	if err != nil {
		t.Fatal(err)
	}
	if w := weights.Weights[0]; w.To.String() != "2" || !w.Gain.IsNegative() {
		t.Errorf("got a gain of %v at %v, want a fall at 2", w.Gain, w.To)
	}
}

func TestASearchSaysWhenItCannotTellSolutionsApart(t *testing.T) {
	model := load(t, closeCalls)
	for _, c := range []struct {
		objective, cost string
		top             int
		isTooClose      bool
	}{
		{"sqrt(2 + y)^2 - y", "", 0, true}, // always 2, so no bounds can rank it
		{"sqrt(2 + y)^2 - y", "", 1, true},
		{"sqrt(2 + y)^2 - y", "y", 0, true},
		{"sqrt(2 + y)^2 - y", "-y", 0, true},
		{"y", "sqrt(2 + y)^2 - y", 0, true},
		{"sqrt(2 + y)", "", 1, false},
		{"sqrt(2 + y)", "-y", 0, false},
	} {
		request := askRoughly("true", "y=0..1")
		request.Objective, request.Frontier, request.Top = c.objective, c.cost, c.top
		answer, err := Solve(t.Context(), model, request)
		if err != nil {
			t.Fatal(err)
		}
		if answer.TooClose != c.isTooClose {
			t.Errorf("%+v: too close is %v", c, answer.TooClose)
		}
	}
}

func TestIrrationalResultsAreToldApartByMoreDigits(t *testing.T) {
	model := load(t, "input k: 0..100 = 70")
	const rising = "1 - exp(-3 * k)"
	request := ask("true", "k=40..100")
	request.Objective, request.Maximize, request.Top = rising, true, 2
	answer, err := Solve(t.Context(), model, request)
	if err != nil || spans(answer.Solutions) != "[100], [99]" || answer.TooClose {
		t.Errorf("got %+v, %v", answer, err)
	}
	steps, err := Breakpoints(t.Context(), model, ask(rising, "k"))
	if err != nil || len(steps.Stretches) != 101 {
		t.Errorf("got %d stretches, %v", len(steps.Stretches), err)
	}
	weights, err := Weigh(t.Context(), model, ask(rising), Ranking{})
	if err != nil || weights.Weights[0].To.String() != "71" {
		t.Errorf("got %+v, %v", weights, err)
	}
}

func TestAnUndecidedRoundingIsNoPartOfAStretch(t *testing.T) {
	steps, err := Breakpoints(t.Context(), load(t, "input n: 1..20 = 1"), ask("floor(ln(n) / ln(10))", "n"))
	if err != nil {
		t.Fatal(err)
	}
	var starts []string
	for _, stretch := range steps.Stretches {
		starts = append(starts, stretch.From.String())
	}
	if !slices.Equal(starts, []string{"1", "10", "11"}) {
		t.Errorf("got stretches from %v", starts)
	}
}
