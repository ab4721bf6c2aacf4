package eval_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/engine/eval"
	"github.com/savant/savant/internal/lang/resolve"
)

// binomialChance adds up the textbook terms for n trials at so many percent, over the counts that pass a test.
func binomialChance(n, percent int64, passes func(count int64) bool) num.Num {
	power := func(base, exponent int64) *big.Int {
		return new(big.Int).Exp(big.NewInt(base), big.NewInt(exponent), nil)
	}
	sum, ways := new(big.Int), big.NewInt(1)
	for k := int64(0); k <= n; k++ {
		if passes(k) {
			term := new(big.Int).Mul(ways, power(percent, k))
			sum.Add(sum, term.Mul(term, power(100-percent, n-k)))
		}
		ways.Mul(ways, big.NewInt(n-k))
		ways.Quo(ways, big.NewInt(k+1))
	}
	return num.FromBig(sum, power(100, n))
}

func TestBoundsOnABinomialHoldEveryCaseInTheirRange(t *testing.T) {
	const model = "input n: integer = 1\ninput p: number = 0\ninput k: integer = 0"
	tests := []struct {
		text   string
		passes func(count, k int64) bool
	}{
		{">= k", func(count, k int64) bool { return count >= k }},
		{"> k", func(count, k int64) bool { return count > k }},
		{"== k", func(count, k int64) bool { return count == k }},
		{"< k + 1/2", func(count, k int64) bool { return count <= k }},
	}
	request := resolve.Request{Vary: []string{"n", "p", "k"}}
	for _, test := range tests {
		request.Exprs = append(request.Exprs, "prob(binomial(n, p) "+test.text+")")
	}
	r, m := rand.New(rand.NewPCG(5, 5)), eval.New(mustCompile(t, model, request), eval.Options{})
	for round := range 24 {
		fewest, lowest := 250+r.Int64N(20), []int64{0, 99, r.Int64N(100)}[round%3]
		most, highest := fewest+6+r.Int64N(20), lowest+r.Int64N(2)
		k := fewest*lowest/100 + r.Int64N(9) - 2
		m.Set(0, value.Number(num.InSteps(num.Int(fewest), num.Int(most), num.Int(1))))
		m.Set(1, value.Number(num.Frac(lowest, 100).Hull(num.Frac(highest, 100))))
		m.Set(2, value.Int(k))
		for i, test := range tests {
			about := fmt.Sprintf("%d to %d trials at %d%% to %d%%, %s with k = %d", fewest, most, lowest, highest, test.text, k)
			result, err := m.Eval(t.Context(), i)
			bounds, isNumber := result.Value.Num()
			if err != nil || !isNumber {
				t.Fatalf("%s: got %v (%v)", about, result.Value, err)
			}
			passes := func(count int64) bool { return test.passes(count, k) }
			atEnds := binomialChance(fewest, lowest, passes).Hull(binomialChance(most, highest, passes))
			least, _ := atEnds.Lower()
			greatest, _ := atEnds.Upper()
			for _, want := range []num.Num{least, greatest, binomialChance((fewest+most)/2, highest, passes)} {
				if bounds.Compare(want)&num.Equal == 0 {
					t.Errorf("%s: %v is outside %v", about, want.Float64(), bounds)
				}
			}
			lo, _ := bounds.Lower()
			hi, _ := bounds.Upper()
			if slack := hi.Sub(lo).Sub(greatest.Sub(least)).Float64(); test.text != "== k" && slack > 1e-15 {
				t.Errorf("%s: %v is wider than it need be, by %g", about, bounds, slack)
			}
		}
	}
}

// The bounds of this chance reach below 0, but it does not.
func TestABinomialTakesAChanceThatIsKnownOnlyByBounds(t *testing.T) {
	program := mustCompile(t, "", resolve.Request{Exprs: []string{"prob(binomial(256, sqrt(2)^2 - 2) >= 1) < 1/1000"}})
	result, err := eval.New(program, eval.Options{}).Eval(t.Context(), 0)
	if err != nil || !result.Value.IsTrue() {
		t.Errorf("got %v (%v), want true", result.Value, err)
	}
}
