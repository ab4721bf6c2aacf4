package pool

// Hands are dealt one by one. A position is what is left of the deck, so the
// order in which its cards went is forgotten. A state of the fold that no hand
// can change forgets the deck too.

import (
	"math"
	"math/bits"

	"github.com/savant/savant/internal/base/budget"
	"github.com/savant/savant/internal/prob/dist"
)

type dealer struct {
	*graph
	supply []int
	n      int
	ways   binomials

	// A set of cards is written as one number, with a digit for each face.
	radixes   []uint64
	positions numbering
	hands     numbering
	memo      index // the fold's steps, by state and hand
	settled   map[int32]bool

	weights   []dist.Weight // of the ways
	weightIDs numbering
}

const anyDeck = -1

// Deal runs a fold over every deal of some hands of n cards. Each step is one hand, as a count for each face.
func Deal(m *budget.Meter, deck Stock, hands, n int, fold Fold, float bool) Verdict {
	d := &dealer{supply: deck.supply(), n: n, settled: map[int32]bool{}}
	radix := uint64(1)
	for _, cards := range d.supply {
		var overflow uint64
		d.radixes = append(d.radixes, radix)
		overflow, radix = bits.Mul64(radix, uint64(cards)+1)
		if overflow != 0 {
			return Unfit
		}
	}
	m.NeedOutcomes(countHands(m, d.supply, n))
	full, _ := d.positions.id(radix - 1)
	d.graph = newGraph(m, fold, full)
	d.memos = []*index{&d.memo, &d.positions.ids, &d.hands.ids}
	total := dist.W(1)
	for hand := range hands {
		m.Report("dealing hands", int64(hand), int64(hands))
		all := d.ways.choose(m, sum(d.supply)-hand*n, n)
		total = total.Mul(all)
		d.addLayer(func(position, state int32) { d.expand(position, state, all, hand == hands-1) }, func(way int32) dist.Weight {
			if float {
				return dist.FloatWeight(dist.Ratio(d.weights[way], all).Float64(), 2)
			}
			return d.weights[way]
		})
	}
	if float {
		total = dist.FloatWeight(1, 0)
	}
	return d.finish(total)
}

func (d *dealer) expand(position, state int32, all dist.Weight, isLast bool) {
	if position == anyDeck {
		d.link(anyDeck, state, d.way(all), 0)
		return
	}
	deck, left := d.positions.keys[position], make([]int, len(d.supply))
	for face, radix := range d.radixes {
		left[face] = int(deck / radix % uint64(d.supply[face]+1))
	}
	eachHand(d.meter, &d.ways, left, d.n, func(counts []int, ways dist.Weight) {
		hand, to := d.code(counts), int32(anyDeck)
		next, gain := d.step(state, hand, counts)
		if !isLast && !d.isSettled(next) {
			to, _ = d.positions.id(deck - hand)
		}
		d.link(to, next, d.way(ways), gain)
	})
}

func (d *dealer) code(counts []int) (code uint64) {
	for face, n := range counts {
		code += uint64(n) * d.radixes[face]
	}
	return code
}

func (d *dealer) step(state int32, hand uint64, counts []int) (next, gain int32) {
	id, _ := d.hands.id(hand)
	result, isNew := d.memo.find(pair(state, id))
	if isNew {
		*result = pair(d.fold.Step(state, counts))
	}
	return unpair(*result)
}

// isSettled reports whether every hand leaves the state as it is.
func (d *dealer) isSettled(state int32) bool {
	settled, known := d.settled[state]
	if !known {
		settled = true
		eachHand(d.meter, &d.ways, d.supply, d.n, func(counts []int, _ dist.Weight) {
			if settled {
				next, gain := d.step(state, d.code(counts), counts)
				settled = next == state && gain == 0
			}
		})
		d.settled[state] = settled
	}
	return settled
}

func (d *dealer) way(weight dist.Weight) int32 {
	key, isSmall := weight.Uint64()
	if !isSmall || key > math.MaxInt64 {
		key = math.MaxInt64 + 1 + uint64(len(d.weights))
	}
	id, isNew := d.weightIDs.id(key)
	if isNew {
		d.weights = append(d.weights, weight)
	}
	return id
}
