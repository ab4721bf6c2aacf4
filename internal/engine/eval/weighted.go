package eval

// `pick` and `draw` with weights. The weights are scaled to whole numbers and laid
// end to end, so that a sample is one uniform number and a binary search. Equal items
// of equal weight are one kind, and an exact draw follows the multiset of kinds taken so far.
//
// A weight that is an interval counts for its lower end. The widths of all the intervals
// together go to one more outcome, which is undecided, so every other chance is a lower bound.

import (
	"math/big"
	"slices"
	"sort"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/prob/dist"
)

// urn holds the weights of a roll's items, of which none is surely 0.
type urn struct {
	weights []dist.Weight
	ends    []dist.Weight // the running totals of the weights
	slack   dist.Weight   // the widths of those that are intervals
}

// readWeighted checks the operands of a weighted `pick` or `draw`, as readRoll does.
func readWeighted(e *ir.Expr, args []value.Value) (r roll, unknown value.Value, ok bool) {
	last := len(args) - 1
	items := must(prim.Items(e.Args[last-1], args[last-1]))
	weights := must(prim.Items(e.Args[last], args[last]))
	if len(weights) != len(items) {
		panic(diag.Errorf(e.Args[last].Span, "this gives %s for %s", diag.Count(len(weights), "weight"), diag.Count(len(items), "item")).
			WithHint("give one for each item, as in `weights = [row.rate for row in Drops]`"))
	}
	r = roll{Expr: e, count: 1, hands: 1}
	if e.Op == ir.OpWeightedHand {
		if !args[0].IsExact() {
			return r, prim.Undecided(e, args...), false
		}
		r.count = must(prim.Count(e.Args[0], args[0]))
	}

	var lows []num.Num
	var slack num.Num
	for i, weight := range weights {
		if weight.Absorbs() {
			return r, weight.Absorbed(), false
		}
		lo, hi, isBounded := weightBounds(e.Args[last], weight, i)
		if !isBounded {
			return r, prim.Undecided(e, args...), false
		}
		if !hi.IsZero() {
			r.items = append(r.items, items[i])
			lows = append(lows, lo)
			slack = slack.Add(hi.Sub(lo))
		}
	}
	if r.count > int64(len(r.items)) {
		panic(diag.Errorf(e.Span, "this takes %s, but %d of the %d have a weight above 0", diag.Count(int(r.count), "item"), len(r.items), len(items)))
	}
	r.urn = newUrn(lows, slack)
	if e.Op == ir.OpWeightedHand {
		r.deck = must(prim.AsPool(e, value.List(r.items)))
	}
	return r, r.deck, !r.deck.Absorbs()
}

// weightBounds returns the least and the most that the i-th weight may be.
func weightBounds(weights *ir.Expr, weight value.Value, i int) (lo, hi num.Num, isBounded bool) {
	x, isNumber := weight.Num()
	if !isNumber || x.IsNegative() {
		panic(prim.WithCell(diag.Errorf(weights.Span, "each weight must be a number of at least 0, but item %d is %s", i+1, weight.Brief()), weight))
	}
	lo, _ = x.Max(num.Int(0)).Lower()
	hi, isBounded = x.Upper()
	return lo, hi, isBounded
}

func newUrn(weights []num.Num, slack num.Num) *urn {
	whole := dist.Weights(append(weights, slack)...)
	u := &urn{weights: whole[:len(weights)], slack: whole[len(weights)]}
	var total dist.Weight
	for _, weight := range u.weights {
		total = total.Add(weight)
		u.ends = append(u.ends, total)
	}
	return u
}

func (m *Machine) weightedPick(r *roll) *dist.Dist {
	mixer := dist.NewMixer(m.meter)
	for i, item := range r.items {
		mixer.AddValue(r.urn.weights[i], item)
	}
	if !r.urn.slack.IsZero() {
		mixer.AddValue(r.urn.slack, value.Either(value.BoundedChance, r.items...))
	}
	return mixer.Dist()
}

// itemKind is the items of an urn that cannot be told apart.
type itemKind struct {
	item   value.Value
	weight dist.Weight
	count  uint64
}

func kindsOf(r *roll) []itemKind {
	var kinds []itemKind
	seen := value.NewTable(2)
	for i, item := range r.items {
		weight := r.urn.weights[i]
		k, isNew := seen.Add([]value.Value{item, value.Number(dist.Ratio(weight, dist.W(1)))})
		if isNew {
			kinds = append(kinds, itemKind{item: item, weight: weight})
		}
		kinds[k].count++
	}
	return kinds
}

// weightedHands works out a draw item by item. An outcome on the way is the sorted list of the kinds taken.
func (m *Machine) weightedHands(r *roll) *dist.Dist {
	kinds := kindsOf(r)
	hands := dist.Point(value.List(nil))
	for range r.count {
		mixer := dist.NewMixer(m.meter)
		for i := range hands.Len() {
			mixer.Add(hands.Weight(i), m.inEngine(m.takeOneMore(hands.Value(i), kinds, r.urn.slack)))
		}
		hands = mixer.Dist()
	}
	return dist.Map(m.meter, hands, func(taken value.Value) value.Value {
		if taken.Absorbs() {
			return taken
		}
		var items []value.Value
		for _, kind := range taken.Items() {
			k, _ := kind.Int()
			items = append(items, kinds[k].item)
		}
		return r.handOf(items)
	})
}

func (m *Machine) takeOneMore(hand value.Value, kinds []itemKind, slack dist.Weight) *dist.Dist {
	if hand.Absorbs() {
		return dist.Point(hand)
	}
	taken := hand.Items()
	mixer := dist.NewMixer(m.meter)
	mixer.AddValue(slack, value.Unknown(value.BoundedChance))
	at := 0
	for k, kind := range kinds {
		index, left := value.Int(int64(k)), kind.count
		for ; at < len(taken) && taken[at] == index; at++ {
			left--
		}
		m.meter.Spend(10 + len(taken))
		mixer.AddValue(kind.weight.Mul(dist.W(left)), value.List(slices.Concat(taken[:at], []value.Value{index}, taken[at:])))
	}
	return mixer.Dist()
}

func (r *roll) handOf(items []value.Value) value.Value {
	possible, _ := r.deck.PossibleFaces()
	return prim.NewPool(items, possible)
}

// sampleWeighted makes one weighted pick or draw at random.
func (m *Machine) sampleWeighted(r *roll) value.Value {
	u := r.urn
	taken := make([]int, 0, r.count) // in order
	var gone dist.Weight
	for range r.count {
		m.meter.Spend(4 + len(taken))
		x := uniformBelow(m.rng, u.ends[len(u.ends)-1].Sub(gone).Add(u.slack))
		for _, i := range taken { // step over what has been taken
			if x.Add(u.weights[i]).Cmp(u.ends[i]) >= 0 {
				x = x.Add(u.weights[i])
			}
		}
		i := sort.Search(len(u.ends), func(i int) bool { return u.ends[i].Cmp(x) > 0 })
		switch {
		case i == len(u.ends):
			return value.Unknown(value.BoundedChance)
		case r.Op == ir.OpWeightedPick:
			return r.items[i]
		}
		at, _ := slices.BinarySearch(taken, i)
		taken = slices.Insert(taken, at, i)
		gone = gone.Add(u.weights[i])
	}
	items := make([]value.Value, len(taken))
	for j, i := range taken {
		items[j] = r.items[i]
	}
	return r.handOf(items)
}

// uniformBelow returns a whole number from 0 up to n, but not n, each as likely.
func uniformBelow(rng randomSource, n dist.Weight) dist.Weight {
	if small, isSmall := n.Uint64(); isSmall {
		return dist.W(rng.Uint64N(small))
	}
	digits := make([]byte, (n.Bits()+7)/8)
	for {
		for i := range digits {
			digits[i] = byte(rng.Uint64() >> 32)
		}
		digits[0] >>= 8*len(digits) - n.Bits()
		if x := dist.WeightOf(new(big.Int).SetBytes(digits)); x.Cmp(n) < 0 {
			return x
		}
	}
}
