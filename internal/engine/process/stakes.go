package process

// Pushing one's luck.
//
// In `maximize gold * escaped`, or where a bust sets the gold to 0, the best choice
// depends on the gold, which has no end. But no rule reads it, and a good plan stops
// at some size. So the nodes keep such a stake only up to a cap, and whatever is gained
// beyond that counts in full, as if it could not be lost. That overrates every plan
// but those that stay below the cap. So if the best plan does stay below, it is truly the best.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

const (
	// A chain with more nodes than this is tried with a cap, and the cap rises until its own chain has as many.
	fewNodes            = 20_000
	firstCap, capGrowth = 64, 8
	lastCap             = 1 << 40
)

// findStakes returns the states that only objectives read, each time in proportion, and that are only added to or set afresh.
func (l *layout) findStakes() (stakes ir.VarSet) {
	for _, v := range l.source.Process.States {
		isStake := l.hasChoices() && v.Type.Is(value.KindNumber) && l.turn.live.Has(v) && !l.roleOf(v).isCounted
		for _, at := range l.points {
			isStake = isStake && !readsStake(at, v)
		}
		isWanted := false
		for _, objective := range l.source.Args[objectiveArgs:] {
			l.eachTerm(objective, func(term *ir.Expr, _ []factor) {
				isWanted, isStake = isWanted || term.Free.Has(v), isStake && (!term.Free.Has(v) || isAllOrNothing(term, v))
			})
		}
		if isStake && isWanted {
			stakes = append(stakes, v)
		}
	}
	return stakes
}

// readsStake reports whether a point does more with v than add to it or assign it.
func readsStake(at *point, v *ir.Var) bool {
	switch {
	case at.kind == choosing:
		return at.target == v || at.statement.Free.Has(v)
	case at.expr == nil || !at.expr.Free.Has(v):
		return false
	}
	rest, adds := besides(at.expr, v)
	return at.target != v || !adds || slices.ContainsFunc(rest, func(e *ir.Expr) bool { return e.Free.Has(v) })
}

// isAllOrNothing reports whether e is v, or else something that does not depend on v, by conditions that do not either.
func isAllOrNothing(e *ir.Expr, v *ir.Var) bool {
	isCondition := func(e *ir.Expr) bool { return e.Type.Is(value.KindBool) && !e.Free.Has(v) }
	switch {
	case e.Op == ir.OpLocal || !e.Free.Has(v):
		return true
	case e.Op == ir.OpIf:
		return !e.Args[0].Free.Has(v) && isAllOrNothing(e.Args[1], v) && isAllOrNothing(e.Args[2], v)
	case e.Op == ir.OpMul:
		return isCondition(e.Args[0]) && isAllOrNothing(e.Args[1], v) || isCondition(e.Args[1]) && isAllOrNothing(e.Args[0], v)
	}
	return false
}

// planned returns the chain of a process with choices, and its plan unless the chain is in doubt.
func (p *Process) planned(float, explain bool) (*Chain, *markov.Plan) {
	var c *Chain
	if stakes := p.findStakes(); stakes != nil {
		if c = p.explore(effort{float: float, reach: Endless, mostNodes: fewNodes}); !c.complete {
			if capped, plan := p.withCaps(stakes, float, explain); plan != nil {
				return capped, plan
			}
		}
	}
	if c == nil || !c.complete {
		c = p.explore(effort{float: float, reach: Endless})
	}
	if c.doubt != "" {
		return c, nil
	}
	return c, c.plan(explain)
}

// withCaps returns a nil plan unless some cap on the stakes proves it best.
func (p *Process) withCaps(stakes ir.VarSet, float, explain bool) (c *Chain, plan *markov.Plan) {
	if p.capped == nil {
		p.capped = Compile(p.host, p.meter, p.source, Scope{fields: p.scope.fields, stakes: stakes})
	}
	for limit := int64(firstCap); limit <= lastCap; limit *= capGrowth {
		if c = p.capped.explore(effort{float: float, reach: Endless, mostNodes: fewNodes, cap: limit}); !c.complete || c.Vague {
			break
		}
		// A mistake may be one of overrating, such as a cycle that gains for ever.
		plan = nil
		if ahead(func() { plan = c.plan(explain) }); plan != nil && c.staysBelowCap() {
			return c, plan
		}
	}
	return nil, nil
}

// staysBelowCap reports whether no stake reaches the cap under the plan, or after one other choice. The nodes then hold them exactly.
func (c *Chain) staysBelowCap() bool {
	stakes := c.variablesOf(c.scope.stakes)
	for _, node := range c.graph.ReachedWithOneSlip(c.meter) {
		c.load(node)
		if slices.ContainsFunc(stakes, func(v *variable) bool { return c.tallies[v.counter].horizon.isBeyond(*v.slot) }) {
			return false
		}
	}
	for _, v := range stakes {
		c.tallies[v.counter].passed = false
	}
	return true
}

// overrate adds to the rates of the stakes that a term reads the most that it gains for each of their units.
func (c *Chain) overrate(rates []num.Num, term *ir.Expr, scale num.Num) {
	for _, v := range c.variablesOf(term.Free.Within(c.scope.stakes)) {
		rates[v.counter] = rates[v.counter].Add(scale.Max(num.Num{}))
	}
}
