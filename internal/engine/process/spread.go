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
	cell     int         // of the variable's code in the node's key
	reads    []*variable // what the new value depends on, other than the roll's outcome
	isKept   bool        // the nodes have more variables than those, so its values are worth keeping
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
	s.reads = at.reads
	if s.change != at {
		others := s.change.expr.Free.Without(at.target)
		s.reads = p.variablesOf(at.expr.Free.With(others...).Within(p.changing))
	}
	s.isKept = len(s.reads) < len(at.key)
	return s
}

// spread adds the edges of a roll that has a spread.
func (b *builder) spread(at *point, r rolled) {
	s, clock := at.spread, b.counters[markov.Clock].slot
	turns := *clock
	to, gain := b.approach(s.to, s.endsTurn)
	key := b.keyAt(to)
	*clock = turns
	isNoted := b.keyIsMerged && b.goals != nil
	for i, code := range b.outcomeCodes(at, r) {
		if to == s.to {
			key[s.cell] = code
		}
		node := markov.Node(-1)
		if i > 0 && to == s.to && !isNoted {
			node = b.nodes.findBeside(s.cell, code)
		}
		if node < 0 {
			b.link(to, key, gain, s.endsTurn)
		} else {
			b.edges = append(b.edges, markov.Edge{To: node, Reward: gain})
		}
	}
}

// outcomeCodes returns the codes of the values that a spread gives its variable.
// They are kept by the roll and the other variables that the change reads, which many nodes have in common.
func (b *builder) outcomeCodes(at *point, r rolled) []int32 {
	s := at.spread
	b.rollKey = append(b.rollKey[:0], at.index)
	for _, v := range s.reads {
		b.rollKey = append(b.rollKey, b.codes.of(*v.slot))
	}
	if s.isKept {
		if known := b.spreadKeys.find(b.rollKey); known >= 0 {
			return b.spreads.row(known)[:r.Len()]
		}
	}
	b.spare = b.spare[:0]
	for i := range r.Len() {
		x := r.Value(i)
		if s.change != at {
			b.Vague = b.Vague || !x.IsExact()
			*at.variable.slot = x
			x = s.change.value()
		}
		b.Vague = b.Vague || !x.IsExact()
		b.spare = append(b.spare, b.codes.of(x))
	}
	if s.isKept && len(b.spreads.cells)+r.Len() <= mostRollsKept {
		b.spreadKeys.add(b.rollKey)
		b.spreads.push(b.spare)
	}
	return b.spare
}

// isPlain reports whether the nodes hold the variable just as it is, and the edges carry nothing of it.
func (v *variable) isPlain() bool { return !v.isCounted && v.saturation < 0 }
