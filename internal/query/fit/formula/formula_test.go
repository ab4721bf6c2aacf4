package formula_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/bench/fit/sample"
	"github.com/savant/savant/internal/base/num"
	f "github.com/savant/savant/internal/query/fit/formula"
)

func TestTidiestFindsWhatADesignerWouldType(t *testing.T) {
	for _, c := range []struct {
		lo, hi float64
		want   string
	}{
		{0.33, 0.34, "1/3"}, {1.0699, 1.0702, "1.07"}, {-0.2, 0.7, "0"}, {97, 104, "100"}, {-40.51, -40.49, "-40.5"},
		{0.0078, 0.00783, "1/128"}, {16.666, 16.667, "50/3"}, {2.33749, 2.33751, "2.3375"}, {1.2e9, 1.6e9, "1500000000"},
	} {
		if got := f.Tidiest(c.lo, c.hi, 3); len(got) == 0 || got[0].String() != c.want {
			t.Errorf("from %v to %v: got %v, want %s first", c.lo, c.hi, got, c.want)
		}
	}
}

func TestTidiestStaysInRangeAndInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		lo := random.NormFloat64() * math.Pow10(random.IntN(12)-5)
		hi := lo + math.Abs(lo)*math.Pow10(-random.IntN(8))
		found := f.Tidiest(lo, hi, 5)
		if len(found) == 0 {
			t.Fatalf("nothing from %v to %v", lo, hi)
		}
		for i, r := range found {
			if blur := 1e-14 * math.Abs(lo); r.Float() < lo-blur || r.Float() > hi+blur || i > 0 && r.Bits() < found[i-1].Bits() {
				t.Fatalf("from %v to %v: %v", lo, hi, found)
			}
		}
	}
}

func randomExpr(random *rand.Rand, depth int) *f.Expr {
	constant := f.Frac(random.Int64N(19)-9, 1+random.Int64N(6))
	if depth == 0 {
		return []*f.Expr{f.Input(0), f.Constant(constant)}[random.IntN(2)]
	}
	a, b := randomExpr(random, depth-1), randomExpr(random, depth-1)
	positive := f.Add(f.Call("abs", b), f.Int(1))
	return []*f.Expr{
		f.Add(a, b), f.Mul(a, b), f.Scale(a, constant), f.Pow(a, f.Int(2)), f.Mul(a, f.Pow(positive, f.Int(-1))),
		f.Call("max", f.Call("min", a, f.Int(5)), f.Int(-1)), f.Round(a, num.Rounding(random.IntN(5)), f.Frac(1, 1+random.Int64N(4))),
		f.Cases(f.Input(0), []f.Ratio{f.Whole(2)}, []*f.Expr{a, b}), f.Series(randomExpr(random, 0), 1, f.Add(f.Input(0), f.Int(-1))),
		f.Lookup(f.Input(0), []f.Ratio{f.Whole(1), f.Whole(2), f.Whole(3)}, []*f.Expr{a, b, f.Int(7)}),
		f.Lookup(f.Mul(f.Int(2), f.Input(0)), []f.Ratio{f.Whole(2), f.Whole(4), f.Whole(6)}, []*f.Expr{a, b, f.Int(7)}),
		f.Recurrence(f.Constant(constant), f.Add(f.Mul(f.Int(2), f.Input(0)), f.Input(1)), 2, f.Input(0)),
		f.Call("mod", f.Round(a, num.Floor, f.Whole(1)), f.Int(3)), f.Steps(f.Round(f.Scale(f.Input(0), constant), num.Ceil, f.Whole(1))),
		f.Mul(f.Add(f.Input(0), f.Int(2)), f.Add(a, f.Input(0)), f.Int(3)),
		f.BrokenLine(a, []f.Point{{X: f.Whole(-1), Y: constant}, {X: f.Whole(2), Y: f.Whole(5)}, {X: f.Frac(9, 2), Y: constant}}),
	}[random.IntN(16)]
}

func TestTheExactEngineReadsEverySpellingAsItsTreeIsEvaluated(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		e := randomExpr(random, 3)
		for _, spelling := range []*f.Expr{e, e.Normal(1).Familiar(), e.MultipliedOut(), e.Factored()} {
			exact, err := sample.Evaluate("input x0: integer = 1\ny = "+spelling.String(), "y", []string{"x0"}, [][]int64{{1}, {2}, {3}})
			if err != nil {
				t.Fatalf("%v: %v", spelling, err)
			}
			for i, got := range e.Values([][]float64{{1, 2, 3}}) {
				if want := exact[i].Float64(); math.Abs(got-want) > 1e-9*(1+math.Abs(want)) {
					t.Fatalf("%v, as %v, at %d: got %v, want %v", e, spelling, i+1, got, want)
				}
			}
		}
	}
}

func TestTheSumOfAPolynomialIsWrittenAsOne(t *testing.T) {
	k := f.Input(0)
	sum := f.Series(f.Add(f.Mul(f.Int(6), k, k), f.Scale(k, f.Whole(2)), f.Int(5)), 2, k) // 2n^3 + 4n^2 + 7n, less its first term
	if got := sum.Familiar().String(); got != "2 * x0^3 + 4 * x0^2 + 7 * x0 - 13" {
		t.Errorf("got %s", got)
	}
}
