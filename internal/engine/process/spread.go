package process

// A fast path for the commonest rolls, such as `hp -= 2d6`: those that change one
// variable, and then come straight to a node. The keys of their outcomes differ in
// one code, so all the rest is worked out once.

import (
	"slices"

	"github.com/savant/savant/internal/prob/markov"
)

// spread is the way from a roll to a node.
type spread struct {
	change   *point // sets the variable, from the roll's own; or is the roll
	to       *point
	endsTurn bool
	cell     int // of the variable's code in the node's key
}

// spreadOf returns nil unless a point is such a roll.
func (p *Process) spreadOf(at *point) *spread {
	if at.kind != assigning || at.roll == nil || !at.variable.isPlain() {
		return nil
	}
	s := &spread{change: at, to: at.next}
	if next := at.next; next.kind == assigning && next.roll == nil && next.variable.isPlain() && !next.next.live.Has(at.target) {
		s.change, s.to = next, next.next
	}
	s.endsTurn = s.to.kind == turnEnd
	if s.endsTurn {
		s.to = s.to.next
	}
	s.cell = 1 + slices.Index(s.to.key, s.change.variable)
	if s.cell == 0 || !p.needsNode(s.to, mayMerge, s.to) {
		return nil
	}
	return s
}

// spread adds the edges of a roll that has a spread.
func (b *builder) spread(at *point, r rolled) {
	s, clock := at.spread, b.counters[markov.Clock].slot
	turns := *clock
	to, gain := b.approach(s.to, s.endsTurn)
	key := b.keyAt(to)
	*clock = turns
	for i := range r.Len() {
		x := r.Value(i)
		if s.change != at {
			b.Vague = b.Vague || !x.IsExact()
			*at.variable.slot = x
			x = s.change.value()
		}
		b.Vague = b.Vague || !x.IsExact()
		if to == s.to {
			key[s.cell] = b.codes.of(x)
		}
		b.link(to, key, gain, s.endsTurn)
	}
}

// isPlain reports whether the nodes hold the variable just as it is, and the edges carry nothing of it.
func (v *variable) isPlain() bool { return !v.isCounted && v.saturation < 0 }
