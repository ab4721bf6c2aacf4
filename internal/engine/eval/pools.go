package eval

// The plain meaning of pools: every different roll or hand is an outcome. The
// linker leaves these operations only where it cannot fuse a pool's uses.

import (
	"errors"
	"math"
	"slices"

	"github.com/savant/savant/internal/base/diag"
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/lang/prim"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/pool"
)

// readPool checks the operands of `pool`, `draw` or `deal`, as readRoll does.
func readPool(e *ir.Expr, args []value.Value) (r roll, unknown value.Value, ok bool) {
	last := len(args) - 1
	counts := [2]int64{1, 1}
	for i := range last {
		n, err := prim.Count(e.Args[last-1-i], args[last-1-i])
		if errors.Is(err, num.ErrUndecided) {
			return r, prim.Undecided(e, args...), false
		}
		counts[i] = must(n, err)
	}
	r = roll{Expr: e, count: counts[0], hands: counts[1]}
	if e.Op == ir.OpPool {
		r.die = args[last].Opaque().(*repeatable)
		return r, unknown, true
	}
	r.deck = must(prim.AsPool(e.Args[last], args[last]))
	if r.deck.Absorbs() {
		return r, r.deck, false
	}
	if wanted, cards := float64(r.count)*float64(r.hands), len(r.deck.Items()); wanted > float64(cards) {
		panic(diag.Errorf(e.Span, "this takes %.0f cards, but the deck has only %d", wanted, cards).
			WithHint("cards are not put back; for draws that are, write `pool(n, pick(deck))`"))
	}
	return r, unknown, true
}

// size returns the number of dice or cards in one pool, if that is within the limits.
func (m *Machine) size(r *roll) int {
	m.at = r.Expr
	m.meter.NeedOutcomes(max(float64(r.count), 1) * float64(r.hands))
	return int(r.count)
}

// dieOfPool returns the die of a pool. A loop takes the faces in a tail for one, which is right only for a die
// with no end. The total of a process is a tail too until it has been followed, so that is followed first.
func (m *Machine) dieOfPool(r *roll) *dist.Dist {
	die := m.draw(r)
	if r.KeepsFaces && m.depth < min(endlessDepth/2, int64(m.meter.Depth)) && !die.Undecided().IsZero() && playsProcess(r.die.def) {
		return dist.Point(value.Unknown(value.Endless))
	}
	return die
}

func playsProcess(def *ir.Def) (plays bool) {
	ir.WalkCalls(def.Body, func(e *ir.Expr) { plays = plays || e.Op == ir.OpProcess })
	return plays
}

func (m *Machine) allPools(r *roll) *dist.Dist {
	n, mixer := m.size(r), dist.NewMixer(m.meter)
	if r.Op == ir.OpPool {
		die := pool.Die(m.meter, m.dieOfPool(r), 1) // each roll is sorted by itself
		possible := value.List(die.Faces)
		m.at = r.Expr
		pool.Rolls(m.meter, die, n, func(items []value.Value, weight dist.Weight) {
			mixer.AddValue(weight, prim.GatherPool(items, possible))
		})
		return mixer.Dist()
	}
	pool.Hands(m.meter, pool.Deck(r.deck), int(r.hands), n, func(hands [][]value.Value, weight dist.Weight) {
		mixer.AddValue(weight, r.dealt(hands))
	})
	return mixer.Dist()
}

// dealt returns the outcome of `draw` or `deal`, given the cards of each hand.
func (r *roll) dealt(cards [][]value.Value) value.Value {
	possible, _ := r.deck.PossibleFaces()
	if r.Op == ir.OpHand {
		return prim.NewPool(cards[0], possible)
	}
	hands := make([]value.Value, len(cards))
	for i, hand := range cards {
		hands[i] = prim.NewPool(hand, possible)
	}
	return value.List(hands)
}

// throwPool rolls one pool at random.
func (m *Machine) throwPool(r *roll) value.Value {
	items := make([]value.Value, m.size(r))
	for i := range items {
		items[i] = m.drawOnce(r)
	}
	if !r.KeepsFaces {
		// No loop in the program asks for the possible faces, so the die need not be solved exactly.
		return must(prim.AsPool(r.Expr, value.List(items)))
	}
	return prim.GatherPool(items, m.possibleFaces(r, items))
}

// possibleFaces returns the faces of a die, followed far enough to include those that were rolled.
func (m *Machine) possibleFaces(r *roll, rolled []value.Value) value.Value {
	const unlikely = 1e-12
	for {
		if d := m.draw(r); d != m.lastDie {
			m.lastDie, m.lastFaces, m.lastIsDeep = d, value.List(pool.Die(m.meter, d, 1).Faces), undecidedChance(d) < unlikely
		}
		isMissing := func(item value.Value) bool {
			_, found := slices.BinarySearchFunc(m.lastFaces.Items(), item, value.Descending)
			return !found && item.IsExact() && !item.Absorbs()
		}
		// A pool with no dice is there to give other lists its faces, so it lists all that are at all likely.
		if !m.lastFaces.HoldsTail() || !slices.ContainsFunc(rolled, isMissing) && (len(rolled) > 0 || m.lastIsDeep || m.depth >= endlessDepth) {
			return m.lastFaces
		}
		if m.depth >= min(int64(m.meter.Depth), math.MaxInt32) {
			panic(diag.Errorf(r.Span, "the faces of this die cannot be listed as far as it has rolled"))
		}
		m.setDepth(2*m.depth + 16)
	}
}

// shuffleAndDeal deals one set of hands at random.
func (m *Machine) shuffleAndDeal(r *roll) value.Value {
	n, cards := m.size(r), slices.Clone(r.deck.Items())
	m.meter.Spend(len(cards))
	hands := make([][]value.Value, r.hands)
	for hand := range hands {
		for i := range n {
			j := i + int(below(m.rng, int64(len(cards)-i)))
			cards[i], cards[j] = cards[j], cards[i]
		}
		hands[hand], cards = cards[:n:n], cards[n:]
	}
	return r.dealt(hands)
}

// asShown merges the outcomes that a reader cannot tell apart, such as pools that differ only in the faces that they could have shown.
func (m *Machine) asShown(d *dist.Dist) *dist.Dist {
	for i := 0; i < d.Len() && !d.IsNumeric(); i++ {
		if v := d.Value(i); v.Items() != nil || v.IsPool() {
			return m.mergeAlike(dist.Map(m.meter, d, value.Value.WithoutFaces))
		}
	}
	return d
}

// mergeAlike relies on the order of outcomes, in which those that are alike come together.
func (m *Machine) mergeAlike(d *dist.Dist) *dist.Dist {
	first := d.Value(0)
	return dist.Map(m.meter, d, func(v value.Value) value.Value {
		if !value.Alike(v, first) {
			first = v
		}
		return first
	})
}
