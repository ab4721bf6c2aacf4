package num

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func parse(t testing.TB, text string) Num {
	t.Helper()
	x, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func must(x Num, err error) Num {
	if err != nil {
		panic(err)
	}
	return x
}

// edgyInt favours the places where int64 arithmetic overflows.
func edgyInt(r *rand.Rand) int64 {
	edges := []int64{0, 0, math.MaxInt64, math.MinInt64, 1 << 62, 1 << 32, -1 << 31, 3037000500, 1 << 53}
	if r.IntN(4) == 0 {
		return int64(r.Uint64()) >> r.IntN(64)
	}
	return edges[r.IntN(len(edges))] + r.Int64N(7) - 3
}

func edgyRat(r *rand.Rand) *big.Rat {
	d := edgyInt(r)
	if d == 0 || r.IntN(3) == 0 {
		d = 1
	}
	x := big.NewRat(edgyInt(r), d)
	if r.IntN(6) == 0 {
		x.Mul(x, edgyRat(r))
	}
	return x
}

// expectRat also requires lowest terms and the narrowest form.
func expectRat(t *testing.T, what string, got Num, want *big.Rat, operands ...any) {
	t.Helper()
	_, _, small := got.Small()
	fits := want.Num().IsInt64() && want.Denom().IsInt64()
	if got.String() != want.RatString() || small != fits || got.Hash() != fromRat(want).Hash() {
		t.Fatalf("%s%v = %v (small: %v), want %v", what, operands, got, small, want.RatString())
	}
}

func floorRat(x *big.Rat) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom()))
}

func TestArithmeticMatchesBigRat(t *testing.T) {
	r := newRand()
	for range 20_000 {
		a, b := edgyRat(r), edgyRat(r)
		x, y := fromRat(a), FromBig(b.Num(), b.Denom())
		expectRat(t, "add", x.Add(y), new(big.Rat).Add(a, b), a, b)
		expectRat(t, "sub", x.Sub(y), new(big.Rat).Sub(a, b), a, b)
		expectRat(t, "sub", x.Sub(fromRat(a)), new(big.Rat), a, a)
		expectRat(t, "mul", x.Mul(y), new(big.Rat).Mul(a, b), a, b)
		expectRat(t, "neg", x.Neg(), new(big.Rat).Neg(a), a)
		expectRat(t, "abs", x.Abs(), new(big.Rat).Abs(a), a)
		expectRat(t, "min+max", x.Min(y).Add(x.Max(y)), new(big.Rat).Add(a, b), a, b)
		if x.Cmp(y) != a.Cmp(b) || x.Compare(y) != []Order{Less, Equal, Greater}[a.Cmp(b)+1] {
			t.Fatalf("%v and %v compare as %d, %b", a, b, x.Cmp(y), x.Compare(y))
		}
		if want, _ := a.Float64(); x.Float64() != want {
			t.Fatalf("float of %v = %v, want %v", a, x.Float64(), want)
		}
		if x.IsWhole() != a.IsInt() || x.Bits() != max(a.Num().BitLen(), a.Denom().BitLen()) {
			t.Fatalf("%v: whole %v, %d bits", a, x.IsWhole(), x.Bits())
		}
		if b.Sign() == 0 {
			continue
		}
		quotient := new(big.Rat).Quo(a, b)
		expectRat(t, "div", must(x.Div(y)), quotient, a, b)
		multiple := new(big.Rat).Mul(b, floorRat(quotient))
		expectRat(t, "mod", must(x.Mod(y)), multiple.Sub(a, multiple), a, b)
	}
}

func TestConstructors(t *testing.T) {
	r := newRand()
	for range 20_000 {
		if n, d := edgyInt(r), edgyInt(r); d != 0 {
			expectRat(t, "frac", Frac(n, d), big.NewRat(n, d), n, d)
		}
		f := math.Ldexp(float64(edgyInt(r)), r.IntN(160)-130)
		expectRat(t, "float", FromFloat(f), new(big.Rat).SetFloat64(f), f)
	}
	for _, f := range []float64{1 << 63, -1 << 63, math.MaxFloat64, math.SmallestNonzeroFloat64} {
		expectRat(t, "float", FromFloat(f), new(big.Rat).SetFloat64(f), f)
	}
	if x := FromFloat(math.NaN()); x.IsExact() || x.Reason() == "" {
		t.Errorf("NaN gave %v", x)
	}
}

func TestBigRatsAreNotShared(t *testing.T) {
	source, _ := new(big.Rat).SetString("1e30")
	x := fromRat(source)
	source.SetInt64(1)
	x.Rat().SetInt64(2)
	if x.Cmp(parse(t, "1e30")) != 0 {
		t.Errorf("the number changed to %v", x)
	}
}

func TestRound(t *testing.T) {
	// Floor, Ceil, Trunc, HalfAway, HalfEven.
	cases := map[string][5]int64{
		"2.5": {2, 3, 2, 3, 2}, "3.5": {3, 4, 3, 4, 4}, "-2.5": {-3, -2, -2, -3, -2}, "-3.5": {-4, -3, -3, -4, -4},
		"1/3": {0, 1, 0, 0, 0}, "-1/3": {-1, 0, 0, 0, 0}, "-2/3": {-1, 0, 0, -1, -1}, "7": {7, 7, 7, 7, 7},
		"9223372036854775806/9223372036854775807": {0, 1, 0, 1, 1},
	}
	for text, wants := range cases {
		x := parse(t, text)
		// An even shift away from zero leads to the big path, and changes no rounding.
		offset := parse(t, "1e30").Mul(Int(int64(x.sign())))
		for mode, want := range wants {
			small, large := x.Round(Rounding(mode)), x.Add(offset).Round(Rounding(mode)).Sub(offset)
			if small != Int(want) || large != Int(want) {
				t.Errorf("%s in mode %d = %v and %v, want %d", text, mode, small, large, want)
			}
		}
	}
}

func TestWholePowersMatchRepeatedProducts(t *testing.T) {
	r := newRand()
	for range 300 {
		a := edgyRat(r)
		x, want := fromRat(a), big.NewRat(1, 1)
		for k := int64(0); k < 70 && want.Num().BitLen()+want.Denom().BitLen() < 400; k++ {
			expectRat(t, "pow", must(x.Pow(Int(k), 0)), want, a, k)
			if a.Sign() != 0 {
				expectRat(t, "pow", must(x.Pow(Int(-k), 0)), new(big.Rat).Inv(want), a, -k)
			}
			if size := x.PowBits(Int(k)); math.Abs(size-float64(fromRat(want).Bits())) > 1.001 {
				t.Fatalf("%v^%d is estimated at %v bits", a, k, size)
			}
			want.Mul(want, a)
		}
	}
}

func fromRat(r *big.Rat) Num { return FromBig(r.Num(), r.Denom()) }
