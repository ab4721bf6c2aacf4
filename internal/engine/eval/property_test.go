package eval_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/lang/resolve"
)

func mustCompile(t *testing.T, text string, request resolve.Request) *ir.Program {
	t.Helper()
	model, err := testSource.Parse("test.savant", text)
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	program, err := model.Compile(request)
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	return program
}

func mustEval(t *testing.T, m *eval.Machine, query int) eval.Result {
	t.Helper()
	result, err := m.Eval(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestEachEngineAgreesWithBruteForce(t *testing.T) {
	const samples = 2000
	engines := []struct {
		options eval.Options
		every   uint64
		allowed func(p float64) float64 // how far a chance may be from the truth
	}{
		{eval.Options{}, 1, nil},
		{eval.Options{Float: true}, 3, func(float64) float64 { return 1e-12 }},
		{eval.Options{Samples: samples}, 10, func(p float64) float64 { return 10*math.Sqrt(p*(1-p)/samples) + 10.0/samples }},
	}
	compared := 0
	for seed := range uint64(800) {
		p, ok := randomProgram(seed)
		if !ok {
			continue
		}
		compared++
		program := mustCompile(t, p.model, resolve.Request{Exprs: []string{p.question}})
		for _, engine := range engines {
			if seed%engine.every != 0 {
				continue
			}
			result, err := eval.New(program, engine.options).Eval(t.Context(), 0)
			if err == nil {
				err = compareChances(result, p.chances, engine.allowed)
			}
			if err != nil {
				t.Fatalf("seed %d, %+v: %v\n%s\n%s", seed, engine.options, err, p.model, p.question)
			}
		}
	}
	if compared < 450 {
		t.Errorf("only %d programs were small enough", compared)
	}
}

func TestMomentsAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(400) {
		p, ok := randomProgram(seed)
		if !ok {
			continue
		}
		var mean, square num.Num
		for outcome, chance := range p.chances {
			x := num.Int(int64(outcome))
			share := x.Mul(num.FromBig(chance.Num(), chance.Denom()))
			mean, square = mean.Add(share), square.Add(share.Mul(x))
		}
		m := eval.New(mustCompile(t, p.model, resolve.Request{Exprs: []string{"mean(" + p.question + ")", "variance(" + p.question + ")"}}), eval.Options{})
		for i, want := range []num.Num{mean, square.Sub(mean.Square())} {
			if got := mustEval(t, m, i).Value; !value.Same(got, value.Number(want)) {
				t.Fatalf("seed %d, moment %d: got %s, want %s\n%s\n%s", seed, i+1, got, want, p.model, p.question)
			}
		}
	}
}

func compareChances(result eval.Result, want map[int]*big.Rat, allowed func(float64) float64) error {
	got := map[int]num.Num{}
	for i := range result.Dist.Len() {
		outcome, _ := result.Dist.Value(i).Int()
		got[int(outcome)] = result.Dist.Probability(i)
		if want[int(outcome)] == nil {
			return fmt.Errorf("%s is impossible", result.Dist.Value(i))
		}
	}
	for outcome, chance := range want {
		p, _ := chance.Float64()
		if allowed == nil && got[outcome].Rat().Cmp(chance) != 0 || allowed != nil && math.Abs(got[outcome].Float64()-p) > allowed(p) {
			return fmt.Errorf("%d has chance %s, want %s", outcome, got[outcome], chance)
		}
	}
	return nil
}

// A Machine that has seen other settings must answer as a new one does.
func TestRememberedResultsFollowTheVariables(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for seed := range uint64(200) {
		p, ok := randomProgram(seed)
		if !ok {
			continue
		}
		model := "input a: 0..2 = 0\ninput b: 0..2 = a\n" + p.model
		request := resolve.Request{
			Exprs: []string{"mean(" + p.question + ") + floor(10 * sqrt(a + b))"},
			Set:   []resolve.Setting{{Name: "base", Value: "d2 + if a > 0 then 2 * b else 0"}},
			Vary:  []string{"a", "b"},
		}
		program := mustCompile(t, model, request)
		used := eval.New(program, eval.Options{})
		for range 8 {
			fresh := eval.New(program, eval.Options{})
			for i := range request.Vary {
				if v := rng.Int64N(4); v == 3 {
					used.Unset(i)
				} else {
					used.Set(i, value.Int(v))
					fresh.Set(i, value.Int(v))
				}
			}
			got, gotErr := used.Eval(t.Context(), 0)
			want, wantErr := fresh.Eval(t.Context(), 0)
			if !value.Same(got.Value, want.Value) || (gotErr == nil) != (wantErr == nil) {
				t.Fatalf("seed %d: got %s (%v), want %s (%v)\n%s\n%s", seed, got.Value, gotErr, want.Value, wantErr, model, p.question)
			}
		}
	}
}

func TestASweptFormulaFollowsItsVariables(t *testing.T) {
	const model = `
input a: 0..9 = 0
input b: 0..9 = a
input c: 0..9 = 0
blend(xs, y) = floor(sum([floor(x * 3 / 2) for x in xs]) / len(xs)) + y
points = floor(blend([a, a + 1], b) / 3)
base = 60 - 6 * points
raw = max(0, base)
shown = raw * raw`
	program := mustCompile(t, model, resolve.Request{Exprs: []string{"shown", "shown + c"}, Vary: []string{"a", "b", "c"}})
	m, rng := eval.New(program, eval.Options{}), rand.New(rand.NewPCG(4, 4))
	var v [3]int64
	for range 500 {
		i := rng.IntN(3)
		v[i] = rng.Int64N(10)
		for j, x := range v {
			m.Set(j, value.Int(x))
		}
		raw := max(0, 60-6*(((v[0]*3/2+(v[0]+1)*3/2)/2+v[1])/3))
		for query, want := range []int64{raw * raw, raw*raw + v[2]} {
			if got := mustEval(t, m, query).Value; got != value.Int(want) {
				t.Fatalf("query %d at %v is %s, want %d", query, v, got, want)
			}
		}
	}
}

func TestShortcutsAgreeWithThePrimitives(t *testing.T) {
	var numbers []value.Value
	for _, n := range []int64{0, 1, 2, 7, math.MaxInt32, math.MaxInt32 + 1, 1 << 62, math.MaxInt64} {
		for _, d := range []int64{1, 2, math.MaxInt32, math.MaxInt64} {
			numbers = append(numbers, value.Number(num.Frac(n, d)), value.Number(num.Frac(-n-1, d)))
		}
	}
	numbers = append(numbers, value.Bool(true), value.Bool(false))
	request := resolve.Request{Vary: []string{"a", "b"}, Exprs: []string{
		"a + b", "a - b", "a * b", "a / b", "a mod b", "min(a, b)", "max(a, b)", "a < b", "a >= b", "a == b", "a != b",
		"floor(a / b)", "ceil(a / b)", "trunc(a * b)", "round(a / b)", "round_even(a / b)", "round(a)", "round_even(b)",
		"-a", "abs(a)", "round(a, b)", "floor(a, b)", "clamp(a, b, 7/2)", "clamp(2, a, b)", "sum([a, b, a])", "min([a, b])", "max([b, a])",
		"count([a, b])", "any([a, b])", "all([a, b])", "[a, b][b]", "{x: a, y: b}.y", "len(a..a + 1 step 1/2)", "sum(a..a + 2)",
	}}
	program := mustCompile(t, "a = 0\nb = 0", request)
	m := eval.New(program, eval.Options{})
	primitives := prim.Context{Meter: budget.NewMeter(t.Context(), budget.Limits{}, nil)}
	for _, a := range numbers {
		for _, b := range numbers {
			var plain func(e *ir.Expr) (value.Value, error)
			plain = func(e *ir.Expr) (value.Value, error) {
				if e.Op == ir.OpConst {
					return e.Value, nil
				}
				if e.Op == ir.OpCall {
					return map[string]value.Value{"a": a, "b": b}[e.Def.Name], nil
				}
				args := make([]value.Value, len(e.Args))
				for i, arg := range e.Args {
					var err error
					args[i], err = plain(arg)
					if err != nil {
						return args[i], err
					}
				}
				return primitives.Apply(e, args)
			}
			m.Set(0, a)
			m.Set(1, b)
			for i, query := range program.Queries {
				got, gotErr := m.Eval(t.Context(), i)
				want, wantErr := plain(query.Body)
				if (gotErr == nil) != (wantErr == nil) || gotErr == nil && !value.Same(got.Value, want) {
					t.Fatalf("%s with %s and %s: got %s (%v), want %s (%v)", query.Name, a, b, got.Value, gotErr, want, wantErr)
				}
			}
		}
	}
}

func TestASampleIsTheSameOnAnyNumberOfCores(t *testing.T) {
	program := mustCompile(t, "", resolve.Request{Exprs: []string{"mean(explode(d6) * 4d6kh3)"}})
	sample := func(cores int, seed uint64) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return mustEval(t, eval.New(program, eval.Options{Samples: 5000, Seed: seed}), 0).Value.String()
	}
	if one, five, other := sample(1, 7), sample(5, 7), sample(5, 8); one != five || one == other {
		t.Errorf("one core %s, five cores %s, another seed %s", one, five, other)
	}
}

func TestConfidenceIntervalsHoldTheTruthAboutAsOftenAsTheySay(t *testing.T) {
	truths := map[string]num.Num{
		"prob(d20 == 20)": num.Frac(1, 20), "mean(explode(d6))": num.Frac(21, 5), "variance(2d6)": num.Frac(35, 6),
		"mean(roll given roll > 3)": num.Int(5), "quantile(d1000, 30%)": num.Int(300), "mean(reroll(d6, 1) + mean(d6))": num.Frac(89, 12),
	}
	for question, truth := range truths {
		program, held := mustCompile(t, "roll = d6", resolve.Request{Exprs: []string{question}}), 0
		for seed := range uint64(200) {
			result := mustEval(t, eval.New(program, eval.Options{Samples: 500, Seed: seed}), 0)
			if estimate, _ := result.Value.Num(); estimate.Compare(truth)&num.Equal != 0 && result.Accuracy == num.Sampled {
				held++
			}
		}
		if held < 180 || held > 198 {
			t.Errorf("%s: the interval held the truth %d times in 200", question, held)
		}
	}
}

func TestAccuracy(t *testing.T) {
	for _, c := range []struct {
		question, want string
		accuracy       num.Accuracy
	}{
		{"floor(ln(1000) / ln(10))", "2 to 3", num.Bounded},
		{"sqrt(2)^2 == 2", "undecided", num.Bounded},
		{"if sqrt(2)^2 == 2 then 5 else 7", "5 to 7", num.Bounded},
		{"{ x = 1; if sqrt(2)^2 < 2 then x = 4; x }", "1 to 4", num.Bounded},
		{"sqrt(2)^2 == 2 and false", "false", num.Exact},
		{"floor(sqrt(2)^2 + 1/2)", "2", num.Exact},
		{"prob(sqrt(d2)^2 >= 2)", "0 to 1/2", num.Bounded},
	} {
		result := mustEval(t, eval.New(mustCompile(t, "", resolve.Request{Exprs: []string{c.question}}), eval.Options{}), 0)
		if got := result.Value.String(); got != c.want || result.Accuracy != c.accuracy {
			t.Errorf("%s is %s (%s), want %s (%s)", c.question, got, result.Accuracy, c.want, c.accuracy)
		}
	}
}
