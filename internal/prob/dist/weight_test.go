package dist

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestWeightsAgreeWithBigInts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	sizes := []int{0, 5, 32, 63, 64, 65, 130, 2000}
	var acc Accumulator
	sum := new(big.Int)
	for i := range 2000 {
		a, b := randomWeight(r, sizes[r.IntN(len(sizes))]), randomWeight(r, sizes[r.IntN(len(sizes))])
		x, y := a.Big(), b.Big()
		check := func(name string, got Weight, want *big.Int) {
			t.Helper()
			if _, small := got.Uint64(); got.Big().Cmp(want) != 0 || small != want.IsUint64() || got.Bits() != want.BitLen() {
				t.Fatalf("%s of %v and %v is %v, not %v", name, x, y, got.Big(), want)
			}
		}
		product, common := new(big.Int).Mul(x, y), new(big.Int).GCD(nil, nil, x, y)
		check("sum", a.Add(b), new(big.Int).Add(x, y))
		check("difference", a.Add(b).Sub(b), x)
		check("product", a.Mul(b), product)
		check("quotient", a.Mul(b).Quo(b), x)
		check("lcm", LCM(a, b), new(big.Int).Quo(product, common))
		if want := new(big.Rat).SetFrac(x, y); a.Cmp(b) != x.Cmp(y) || Ratio(a, b).Rat().Cmp(want) != 0 {
			t.Fatalf("%v and %v compare or divide wrongly", x, y)
		}
		if i%4 == 0 {
			acc, sum = Accumulator{}, new(big.Int)
		}
		before, wantBefore := acc.Weight(), new(big.Int).Set(sum)
		acc.Add(a)
		acc.AddMul(a, b)
		check("running sum", acc.Weight(), sum.Add(sum, x).Add(sum, product))
		check("earlier sum", before, wantBefore)
	}
}

func TestFloatWeights(t *testing.T) {
	half, huge := FloatWeight(0.5, 0), W(3).Pow(5000)
	if got := half.Add(W(2)).Mul(W(4)).Sub(half).Quo(half); !got.IsFloat() || got.Float64() != 19 {
		t.Errorf("((0.5 + 2) × 4 - 0.5) / 0.5 = %v", got.Float64())
	}
	if tiny := FloatWeight(1e-200, 0); tiny.Mul(tiny).IsZero() || !tiny.Mul(Weight{}).IsZero() {
		t.Error("a product is zero only if a factor is")
	}
	if got := share(huge, huge.Mul(W(4))); got != 0.25 {
		t.Errorf("a quarter of a number beyond floats is %v", got)
	}
}
