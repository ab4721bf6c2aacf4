package process

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/dist"
	"github.com/savant/savant/internal/prob/markov"
)

// NeverEnds returns the chance that a run never ends. It is 0 if that is not known, as the chain has only the first turns.
func (c *Chain) NeverEnds() num.Num {
	if c.neverEnds != nil {
		return *c.neverEnds
	}
	c.neverEnds = new(num.Num)
	if c.reach != Endless || c.turnLimit != Endless || c.hasChoices() && c.solution == nil || !c.graph.HasTrap(c.meter) {
		return num.Num{}
	}
	if c.isApproximate() {
		*c.neverEnds = c.surelyNeverEnds()
	} else {
		*c.neverEnds = chanceOfEnd(c.graph.Solve(c.meter, markov.Query{}), markov.Never)
	}
	return *c.neverEnds
}

// chanceOfEnd returns the share of some outcomes that has one end.
func chanceOfEnd(outcomes []markov.Outcome, end int32) num.Num {
	var all, part dist.Weight
	for _, outcome := range outcomes {
		all = all.Add(outcome.Weight)
		if outcome.End == end {
			part = part.Add(outcome.Weight)
		}
	}
	return dist.Ratio(part, all)
}

// IsTrapped reports whether a run that is about to test `until` is sure never to end, where read gives its
// state. It looks at about that many nodes, and reports false if they are too few to tell.
func (p *Process) IsTrapped(read func(*ir.Var) value.Value, mostNodes int) bool {
	if p.hasChoices() {
		return false
	}
	c := p.explore(effort{reach: Endless, mostNodes: mostNodes, resumed: read})
	return c.complete && !c.mayEnd && c.turnLimit == Endless
}

// IsTrapped reports whether a game that is about to test `until` is sure never to end under its plans, where read gives its state.
func (c *Chain) IsTrapped(read func(*ir.Var) value.Value) bool {
	node := c.nodeAt(c.turn, read)
	return node >= 0 && c.solution != nil && !c.graph.CanEnd(c.meter, node)
}
