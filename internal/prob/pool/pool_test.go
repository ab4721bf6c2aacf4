package pool

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
)

// A die or a deck is written as its sides or cards, each equally likely.
func randomSides(r *rand.Rand, n int) (sides []int, stock Stock) {
	for range n {
		sides = append(sides, r.IntN(4))
	}
	slices.Sort(sides)
	for _, side := range slices.Backward(sides) {
		if face := value.Int(int64(side)); len(stock.Faces) == 0 || stock.Faces[len(stock.Faces)-1] != face {
			stock.Faces, stock.Weights = append(stock.Faces, face), append(stock.Weights, dist.W(0))
		}
		stock.Weights[len(stock.Faces)-1] = stock.Weights[len(stock.Faces)-1].Add(dist.W(1))
	}
	return sides, stock
}

// bruteForce counts the sorted hands in every sequence of picks, with or without replacement.
func bruteForce(sides []int, hands, n int, replace bool) map[string]uint64 {
	counts := map[string]uint64{}
	var pick func(picked []int)
	pick = func(picked []int) {
		for i := 0; i < len(sides) && len(picked) < hands*n; i++ {
			if replace || !slices.Contains(picked, i) {
				pick(append(picked, i))
			}
		}
		if len(picked) < hands*n {
			return
		}
		dealt := make([][]int, hands)
		for i, side := range picked {
			dealt[i/n] = append(dealt[i/n], sides[side])
			slices.SortFunc(dealt[i/n], func(a, b int) int { return b - a })
		}
		counts[fmt.Sprint(dealt)]++
	}
	pick(nil)
	return counts
}

func checkInProportion(t *testing.T, got map[string]dist.Weight, want map[string]uint64) {
	t.Helper()
	var gotTotal, wantTotal dist.Weight
	for outcome, w := range got {
		gotTotal, wantTotal = gotTotal.Add(w), wantTotal.Add(dist.W(want[outcome]))
	}
	for outcome, n := range want {
		if got[outcome].Mul(wantTotal).Cmp(dist.W(n).Mul(gotTotal)) != 0 {
			t.Fatalf("%s: got %v, want in proportion to %v", outcome, got, want)
		}
	}
}

func TestListsAgreeWithBruteForce(t *testing.T) {
	r, m := rand.New(rand.NewPCG(1, 2)), budget.NewMeter(t.Context(), budget.Limits{}, nil)
	for range 100 {
		sides, stock := randomSides(r, 4+r.IntN(3))
		n, rolls, ranks := 1+r.IntN(4), map[string]dist.Weight{}, map[string]dist.Weight{}
		k, wantRanks := 1+r.IntN(n), map[string]uint64{}
		Rolls(m, stock, n, func(items []value.Value, w dist.Weight) {
			rolls[fmt.Sprint([][]value.Value{items})] = w
			wantRanks[items[k-1].String()] += uint64(count(w))
		})
		checkInProportion(t, rolls, bruteForce(sides, 1, n, true))

		for i, w := range Rank(m, stock, n, k) {
			ranks[stock.Faces[i].String()] = w
		}
		checkInProportion(t, ranks, wantRanks)

		hands, cards, deals := 1+r.IntN(2), r.IntN(3), map[string]dist.Weight{}
		Hands(m, stock, hands, cards, func(dealt [][]value.Value, w dist.Weight) { deals[fmt.Sprint(dealt)] = w })
		checkInProportion(t, deals, bruteForce(sides, hands, cards, false))
	}
}

func TestRowsAgreeWithBigIntegers(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	random := func(n int) []big.Word {
		digits := make([]big.Word, n)
		for i := range digits {
			digits[i] = []big.Word{0, ^big.Word(0), big.Word(r.Uint())}[r.IntN(3)]
		}
		return digits
	}
	number := func(digits []big.Word) *big.Int { return new(big.Int).SetBits(slices.Clone(digits)) }
	for range 2000 {
		x, factor := random(r.IntN(12)), random(1+r.IntN(3))
		z := append(random(len(x)+len(factor)), 0)
		want := new(big.Int).Mul(number(x), number(factor))
		want.Add(want, number(z))
		words(1).AddMul(z, x, factor)
		if number(z).Cmp(want) != 0 {
			t.Fatalf("%x × %x: got %x, want %x", x, factor, z, want)
		}
	}
}
