package eval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/engine/eval"
)

// ladder makes up a small process with two totals. It may have a plan, a trap, free cycles, and gains that are fractions or losses.
func (w gameWriter) ladder() string {
	gain := func() string {
		return w.one("cost += d3", "cost += at", "cost += 1/2", "cost += 0", "cost += 7 * (at == 2)", "falls += 1", "if at == 1 then cost += 2")
	}
	choice, objective := "bold = chance(1/2)", ""
	trap := w.one("", "", "if at == 1 and chance(1/50) then at = -1")
	if w.chooses {
		choice, objective, trap = "choose bold in [false, true]", w.one("minimize cost + turns", "minimize falls"), ""
	}
	text := fmt.Sprintf(`process p {
		state at = 0; state cost = %s; state falls = 0
		until at >= 3 %s
		turn { if at >= 0 then {
			%s; %s
			if chance(if bold then 1/2 else 2/3) then { at += 1 + bold; %s } else { at = max(0, at - 1); %s }
			%s } }
		%s }`, w.one("0", "-5", "d2"), w.one("", "", "or turns >= 6"), choice, gain(), gain(), gain(), trap, objective)
	if !w.chooses && w.IntN(4) == 0 {
		return strings.ReplaceAll(text, "cost +=", "cost -=")
	}
	return text
}

func TestBoundsOnTotalsHoldTheExactAnswer(t *testing.T) {
	questions := []string{"prob(p.cost <= 6)", "prob(p.cost == 3 or p.turns > 4)", "prob(not (2 * p.cost > 5) given p.falls == 0)",
		"prob(p.turns > 5 given p.turns > 2)", "prob(p.cost + p.turns < 9 and p.at == 3)", "prob(p.cost > -4 and chance(1/3))", "prob(p.turns < sqrt(20))",
		"quantile(p.turns, 77%)", "quantile(p.cost, 31%)", "quantile(3 - p.cost / 4 given p.at == 4, 61%)", "quantile(p.cost + 2 * p.falls + p.at given p.at > 0, 93%)",
		"quantile(floor(p.turns / 3), 83%)", "quantile(-p.turns, 41%)", "variance(p.cost - p.turns given p.at >= 3)", "stddev(p.turns)",
		"p.turns given p.at == 3", "p.cost given p.at > 0", "p.at given p.at > 0"}
	holdAgainstExact(t, gameWriter.ladder, questions, 6, false)
}

func TestEndsOfASpaceHoldTheExactAnswer(t *testing.T) {
	questions := []string{"quantile(p.turns, 77%)", "quantile(2 * p.turns + p.b given p.a == 0, 43%)", "quantile(p.b, 59%)", "variance(p.turns)",
		"stddev(3 - p.turns + p.b given p.c < 2)", "variance(p.b)", "p.b - p.a", "p.turns", "p.b > 2 given p.c > 0"}
	holdAgainstExact(t, gameWriter.process, questions, 2, true)
}

// holdAgainstExact asks each of some random processes some of the questions.
func holdAgainstExact(t *testing.T, write func(gameWriter) string, questions []string, each int, bySpace bool) {
	asked, close := 0, 0
	for seed := range uint64(*boundedModels) {
		w := gameWriter{Rand: rand.New(rand.NewPCG(seed, 15)), chooses: seed%3 == 0 && !bySpace}
		text := write(w)
		exact := machineFor(t, text, eval.Options{Limits: budget.Limits{Work: 2e6}}, questions...)
		bounded := machineFor(t, text, eval.Options{}, questions...)
		for _, i := range w.Perm(len(questions))[:each] {
			want, err := exact.Exactly(t.Context(), i)
			if err != nil {
				continue
			}
			got, ok, err := bounded.Bounded(t.Context(), i, bySpace)
			width := math.Inf(1)
			if ok {
				width = widthAround(got, want)
			}
			if err != nil || math.IsNaN(width) {
				t.Fatalf("seed %d: %s is %v, which is not within %v (%v)\n%s", seed, questions[i], want.Value, got.Value, err, text)
			}
			if asked++; width < 1e-7 {
				close++
			} else if testing.Verbose() {
				t.Logf("seed %d: %s is only within %v", seed, questions[i], width)
			}
		}
	}
	if 2*asked < each**boundedModels || 10*close < 8*asked {
		t.Errorf("only %d of %d bounds are close", close, asked)
	}
}

// widthAround returns that of the widest bounds in a result, or NaN if some do not hold the exact one.
func widthAround(got, want eval.Result) (width float64) {
	check := func(bounds, x num.Num) {
		lo, hi := bounds.FloatEnds()
		if width = max(width, hi-lo); bounds.Compare(x)&num.Equal == 0 {
			width = math.NaN()
		}
	}
	if want.Dist == nil {
		bounds, _ := got.Value.Num()
		x, _ := want.Value.Num()
		check(bounds, x)
		return width
	}
	next, upTo := 0, num.Num{}
	for i := range max(got.Dist.Len()-2, 1) {
		bin, _ := got.Dist.Value(i).Num()
		last, isClosed := bin.Upper()
		if !isClosed {
			break
		}
		for ; next < want.Dist.Len(); next++ {
			x, _ := want.Dist.Value(next).Num()
			if x.IsTail() {
				return width
			} else if x.Cmp(last) > 0 {
				break
			}
			upTo = upTo.Add(want.Dist.Probability(next))
		}
		check(got.Histogram.Chance(0, i+1), upTo)
	}
	return width
}

func TestTotalsAtTheirRealSize(t *testing.T) {
	const drop = "process p { state done = false; state gold = 0; until done; turn { done = chance(1 / %d); gold += %s } }"
	// n is the least number of turns in which a drop of 1 in some odds comes with chance 90%.
	n := func(odds float64) float64 { return math.Ceil(math.Log(0.1) / math.Log1p(-1/odds)) }
	for _, c := range []struct {
		model, question string
		want, within    float64
	}{
		{fmt.Sprintf(drop, 50_000, "1"), "quantile(p.turns, 90%)", n(5e4), 0},
		{fmt.Sprintf(drop, 1_000_000, "1"), "quantile(p.turns, 90%)", n(1e6), 0},
		{fmt.Sprintf(drop, 100_000_000, "1"), "quantile(p.turns, 90%)", n(1e8), 1e-3},
		{fmt.Sprintf(drop, 50_000, "1"), "prob(p.turns > 200000)", math.Exp(2e5 * math.Log1p(-2e-5)), 1e-9},
		{fmt.Sprintf(drop, 5000, "1"), "prob(p.turns > 500000)", math.Exp(5e5 * math.Log1p(-2e-4)), 1e-8},
		{fmt.Sprintf(drop, 50_000, "sqrt(2)"), "quantile(p.gold, 90%)", n(5e4) * math.Sqrt2, 1e-3},
		{fmt.Sprintf(drop, 50_000, "1"), "quantile(p.turns - 7 given p.turns > 100, 90%)", n(5e4) + 93, 0},
		{"process p { state done = false; until done; turn { done = turns == 149999 or chance(1/100000) } }", "quantile(p.turns, 90%)", 150_000, 0},
	} {
		got, _ := printed(t, c.model, c.question, false)
		lo, hi := got.FloatEnds()
		if lo > c.want*(1+1e-13) || hi < c.want*(1-1e-13) || hi-lo > c.within*c.want {
			t.Errorf("%s is from %v to %v, want %v within %v\n%s", c.question, lo, hi, c.want, c.within, c.model)
		}
	}
}
