package num

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

type operation func(x, y Num) (Num, error)

func total(f func(x, y Num) Num) operation {
	return func(x, y Num) (Num, error) { return f(x, y), nil }
}

func unary(f func(Num) Num) operation { return total(func(x, _ Num) Num { return f(x) }) }

func rounding(mode Rounding) operation { return unary(func(x Num) Num { return x.Round(mode) }) }

func function(f func(Num, int) (Num, error)) operation {
	return func(x, _ Num) (Num, error) { return f(x, 64) }
}

type namedOperation struct {
	name string
	do   operation
}

// rationalOperations give exact results for exact operands.
var rationalOperations = []namedOperation{
	{"add", total(Num.Add)}, {"sub", total(Num.Sub)}, {"mul", total(Num.Mul)}, {"div", Num.Div}, {"mod", Num.Mod},
	{"min", total(Num.Min)}, {"max", total(Num.Max)}, {"neg", unary(Num.Neg)}, {"abs", unary(Num.Abs)},
	{"floor", rounding(Floor)}, {"ceil", rounding(Ceil)}, {"trunc", rounding(Trunc)},
	{"round", rounding(HalfAway)}, {"round_even", rounding(HalfEven)},
}

var allOperations = slices.Concat(rationalOperations, []namedOperation{
	{"sqrt", function(Num.Sqrt)}, {"ln", function(Num.Ln)}, {"log2", function(Num.Log2)}, {"exp", function(Num.Exp)},
	{"pow", func(x, y Num) (Num, error) { return x.Pow(y, 64) }}, {"hull", total(Num.Hull)},
})

func smallFraction(r *rand.Rand) Num { return Frac(r.Int64N(25)-10, 1+r.Int64N(3)) }

// around returns x itself, or an interval that holds it and may be endless.
func around(r *rand.Rand, x Num) Num {
	if r.IntN(4) == 0 {
		return x
	}
	v := interval{lo: x.Sub(Frac(r.Int64N(4), 2)), hi: x.Add(Frac(r.Int64N(4), 2))}
	if r.IntN(6) == 0 {
		v.lo = minusInf
	}
	if r.IntN(6) == 0 {
		v.hi = plusInf
	}
	return v.num()
}

func TestIntervalsHoldEveryResult(t *testing.T) {
	r := newRand()
	for range 4000 {
		x, y := smallFraction(r), smallFraction(r)
		wideX, wideY := around(r, x), around(r, y)
		if wideX.Compare(wideY)&x.Compare(y) == 0 {
			t.Fatalf("%v against %v rules out the order of %v and %v", wideX, wideY, x, y)
		}
		for _, op := range allOperations {
			got, wideErr := op.do(wideX, wideY)
			want, err := op.do(x, y)
			switch {
			case wideErr == nil && (err != nil || !holds(got, want)):
				t.Fatalf("%s(%v, %v) = %v, but at (%v, %v) it is %v, %v", op.name, wideX, wideY, got, x, y, want, err)
			case wideErr != nil && !errors.Is(wideErr, ErrUndecided) && err == nil:
				t.Fatalf("%s(%v, %v): %v, but it is defined at (%v, %v)", op.name, wideX, wideY, wideErr, x, y)
			}
		}
	}
}

func TestShortenRoundsOutwards(t *testing.T) {
	r := newRand()
	for range 2000 {
		x := wholePower(fromRat(edgyRat(r)), Int(5))
		got := Between(shorten(x, 32, Floor), shorten(x, 32, Ceil))
		if !holds(got, x) || !isGoodTo(got, 60) {
			t.Fatalf("%v was shortened to %v", x, got)
		}
	}
}

func TestEndsStayShort(t *testing.T) {
	for limit, x := range map[int]Num{200: must(Int(2).Sqrt(96)), exactEndBits: Between(one, Int(2))} {
		for i := range int64(2000) {
			x = must(x.Add(Frac(1, 1009+i)).Div(Frac(100_003+i, 100_000+i)))
		}
		if x.Bits() > limit {
			t.Errorf("the ends grew to %d bits, past %d", x.Bits(), limit)
		}
	}
	for _, start := range []Num{Between(Int(2), Int(3)), Between(Frac(1, 3), half)} {
		x := start
		for range 40 {
			x = x.Mul(x)
		}
		if x.Bits() > 2*maxExponent || x.IsExact() || x.Compare(one) != start.Compare(one) {
			t.Errorf("squaring %v led to %v, of %d bits", start, x, x.Bits())
		}
	}
}

func TestDecidedResults(t *testing.T) {
	root := must(Int(2).Sqrt(96))
	for name, c := range map[string][2]Num{
		"floor":        {root.Mul(Int(100)).Round(Floor), Int(141)},
		"times zero":   {root.Mul(Num{}), {}},
		"zero times":   {Num{}.Mul(atLeast(25)), {}},
		"min":          {root.Min(Int(2)), root},
		"max":          {root.Max(Int(2)), Int(2)},
		"touching min": {atLeast(25).Min(Int(25)), Int(25)},
		"power 0":      {must(root.Pow(Num{}, 96)), one},
		"ends meet":    {Between(half, half), half},
	} {
		if c[0] != c[1] {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
	if got := atLeast(25).Compare(Int(25)); got != Equal|Greater {
		t.Errorf("at least 25 against 25: %b", got)
	}
}

func TestReasons(t *testing.T) {
	root := must(Int(2).Sqrt(96))
	undecided := root.Mul(root).Round(Floor)
	if undecided.String() != "1 to 2" || undecided.Reason() == "" || root.Reason() != "" {
		t.Errorf("floor(sqrt(2)^2) = %v because %q", undecided, undecided.Reason())
	}
	got := root.Add(root.Because("first")).Mul(root.Because("second")).Reason()
	if got != "first" || one.Because("none") != one {
		t.Errorf("the reason kept is %q", got)
	}
}

func TestEstimatesCarryTheirGuess(t *testing.T) {
	x, y := Estimate(2.375, 2, 4), Estimate(0.5, 0.25, 3)
	for _, op := range allOperations {
		got, want := must(op.do(x, y)), must(op.do(Frac(19, 8), half))
		if math.Abs(got.Float64()-want.Float64()) > 1e-12 {
			t.Errorf("%s guesses %v, want %v", op.name, got.Guess(), want)
		}
	}
	if _, bounded := Estimate(1, 0, math.Inf(1)).Upper(); bounded {
		t.Error("an infinite end became a bound")
	}
}

func TestCmpIsATotalOrder(t *testing.T) {
	build := func() []Num {
		return []Num{
			FromTail(Tail{Hi: one, HasHi: true}), parse(t, "-1e30"), one,
			Between(one, Int(2)), Between(one, Int(2)).Because("why"), Estimate(1.25, 1, 2), Estimate(1.5, 1, 2),
			atLeast(1), FromTail(Tail{Lo: one, HasLo: true, Mean: Int(2), HasMean: true}),
			FromTail(Tail{Lo: one, HasLo: true, Mean: Int(3), HasMean: true}), must(Int(2).Sqrt(96)), Int(2),
		}
	}
	for i, x := range build() {
		for j, y := range build() {
			if x.Cmp(y) != Int(int64(i)).Cmp(Int(int64(j))) || i == j && x.Hash() != y.Hash() {
				t.Errorf("%v (%d) against %v (%d) gives %d", x, i, y, j, x.Cmp(y))
			}
		}
	}
}
