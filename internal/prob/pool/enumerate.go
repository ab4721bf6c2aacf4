// Package pool computes with dice that are rolled together, and with cards
// that are dealt from one deck. It knows nothing of the language.
//
// Rolls and Hands list every outcome, which is the plain meaning. Walk and
// Deal find what a question needs of those outcomes without listing them.
package pool

import (
	"math"
	"slices"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/prob/dist"
)

// Stock is what a pool is taken from: the faces of a die with their weights, or those of a deck with their numbers.
type Stock struct {
	Faces   []value.Value // high to low
	Weights []dist.Weight
	IsDeck  bool
}

// Deck returns the stock of a pool's items, which has all its possible faces.
func Deck(cards value.Value) Stock {
	possible, _ := cards.PossibleFaces()
	deck, left := Stock{Faces: possible.Items(), IsDeck: true}, cards.Items()
	for _, face := range deck.Faces {
		n := 0
		for n < len(left) && value.Same(left[n], face) {
			n++
		}
		deck.Weights = append(deck.Weights, dist.W(uint64(n)))
		left = left[n:]
	}
	return deck
}

// supply returns the number of a deck's cards with each face.
func (s Stock) supply() []int {
	counts := make([]int, len(s.Weights))
	for i, w := range s.Weights {
		counts[i] = count(w)
	}
	return counts
}

// Items returns the pool that has each face so many times.
func (s Stock) Items(counts []int) []value.Value {
	items := make([]value.Value, 0, sum(counts))
	for i, n := range counts {
		for range n {
			items = append(items, s.Faces[i])
		}
	}
	return items
}

func sum(counts []int) int {
	total := 0
	for _, n := range counts {
		total += n
	}
	return total
}

// CountRolls returns about how many different rolls n dice have. A deck has no more hands of n cards than that.
func CountRolls(die Stock, n int) float64 { return math.Exp(logChoose(n+len(die.Faces)-1, n)) }

// Rolls calls visit with the items and the weight of every different roll of n dice.
func Rolls(m *budget.Meter, die Stock, n int, visit func(items []value.Value, weight dist.Weight)) {
	needPools(m, CountRolls(die, n), n)
	var ways binomials
	counts, last := make([]int, len(die.Faces)), len(die.Faces)-1
	var place func(face, left int, weight dist.Weight)
	place = func(face, left int, weight dist.Weight) {
		if left == 0 {
			m.Spend(10 + n)
			visit(die.Items(counts), weight)
			return
		}
		// The recursion is over the faces that show, so that a die with many faces does not make it deep.
		for ; face <= last; face++ {
			power := weight
			for k := 1; k <= left; k++ {
				power = power.Mul(die.Weights[face])
				if face < last || k == left {
					counts[face] = k
					place(face+1, left-k, power.Mul(ways.choose(m, left, k)))
				}
			}
			counts[face] = 0
		}
	}
	place(0, n, dist.W(1))
}

// Hands calls visit with the items and the weight of every different deal of some hands of n cards.
func Hands(m *budget.Meter, deck Stock, hands, n int, visit func(hands [][]value.Value, weight dist.Weight)) {
	var ways binomials
	supply, dealt, visited := deck.supply(), make([][]value.Value, hands), 0.0
	needPools(m, max(countHands(m, supply, n), countHands(m, supply, hands*n)), hands*n) // there are at least that many
	var deal func(hand int, weight dist.Weight)
	deal = func(hand int, weight dist.Weight) {
		if hand == hands {
			visited++
			needPools(m, visited, hands*n)
			visit(dealt, weight)
			return
		}
		eachHand(m, &ways, slices.Clone(supply), n, func(counts []int, ways dist.Weight) {
			dealt[hand] = deck.Items(counts)
			addCounts(supply, counts, -1)
			deal(hand+1, weight.Mul(ways))
			addCounts(supply, counts, 1)
		})
	}
	deal(0, dist.W(1))
}

// countHands returns the number of different hands of n cards, or any number beyond the limit on outcomes that it reaches.
func countHands(m *budget.Meter, supply []int, n int) float64 {
	n = min(n, sum(supply)-n) // as many as there are of what is left
	hands, sums := make([]float64, n+1), make([]float64, n+2)
	hands[0] = 1
	limit, left := float64(m.Outcomes), sum(supply)
	for _, cards := range supply {
		m.Spend(n)
		for size, count := range hands {
			sums[size+1] = sums[size] + count
		}
		left -= cards
		for size := range hands {
			// A part of a hand that the cards left can complete is in at least one whole hand.
			hands[size] = min(sums[size+1]-sums[max(0, size-cards)], 2*limit)
			if hands[size] > limit && size+left >= n {
				return hands[size]
			}
		}
	}
	return hands[n]
}

func addCounts(to, counts []int, sign int) {
	for i, n := range counts {
		to[i] += sign * n
	}
}

// eachHand calls visit with the counts of every different hand of n cards, and the ways to draw it.
func eachHand(m *budget.Meter, ways *binomials, supply []int, n int, visit func(counts []int, ways dist.Weight)) {
	counts := make([]int, len(supply))
	var take func(face, wanted, left int, weight dist.Weight)
	take = func(face, wanted, left int, weight dist.Weight) {
		if wanted == 0 {
			m.Spend(4 + len(counts)/4)
			visit(counts, weight)
			return
		}
		left -= supply[face]
		for k := max(0, wanted-left); k <= min(wanted, supply[face]); k++ {
			counts[face] = k
			take(face+1, wanted-k, left, weight.Mul(ways.choose(m, supply[face], k)))
		}
		counts[face] = 0
	}
	take(0, n, sum(supply), dist.W(1))
}

// needPools stops unless that many pools of n items may be listed.
func needPools(m *budget.Meter, pools float64, n int) {
	const bytesPerPool, bytesPerItem = 300, 24
	m.NeedOutcomes(pools)
	m.NeedBytes(pools * (bytesPerPool + bytesPerItem*float64(n)))
}
