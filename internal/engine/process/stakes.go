package process

// Truncation with an upper bound.
//
// In `maximize gold * escaped`, or where a bust sets the gold to 0, the best choice
// depends on the gold, which has no end. But no rule reads it, and a good plan stops
// at some size. So the nodes keep such a stake only up to a cap, and whatever is gained
// beyond that is a reward at the best rate that any end pays, as if it could not be lost.
// That gives an upper bound on the value of every plan, which is its true value if it stays
// below the cap. So if the best plan does stay below, it is truly the best.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
)

const (
	// A chain with more nodes than this is tried with a cap, and the cap rises until its own chain has as many.
	fewNodes            = 20_000
	firstCap, capGrowth = 64, 8
	lastCap             = 1 << 40
)

// findStakes returns the states that are only added to or set afresh, and that only the objectives read, each time in proportion.
func (l *layout) findStakes() (stakes ir.VarSet) {
	for _, v := range l.source.Process.States {
		isStake := l.hasChoices() && !l.isGame() && v.Type.Is(value.KindNumber) && l.turn.live.Has(v) && !l.roleOf(v).isCounted &&
			!slices.ContainsFunc(l.points, func(at *point) bool { return readsStake(at, v) })
		isWanted := false
		for _, objective := range l.source.Args[ir.ProcessObjectives:] {
			isWanted = isWanted || objective.Free.Has(v)
			isStake = isStake && analysis.Linearise(objective, stakes.With(v)).IsPure()
		}
		if isStake && isWanted && l.grows(v) {
			stakes = append(stakes, v)
		}
	}
	return stakes
}

// grows reports whether a turn adds to v, so that it may have no end of values.
func (l *layout) grows(v *ir.Var) bool {
	return slices.ContainsFunc(l.points, func(at *point) bool { return at.target == v && at.expr.Free.Has(v) })
}

// readsStake reports whether a point does more with v than add to it or assign it.
func readsStake(at *point, v *ir.Var) bool {
	switch {
	case at.kind == choosing:
		return at.target == v || at.statement.Free.Has(v)
	case at.expr == nil || !at.expr.Free.Has(v):
		return false
	}
	addend := analysis.Addend(v, at.expr)
	return at.target != v || addend == nil || addend.Free.Has(v)
}

// planned returns the chain of a process with choices, and its plan unless the chain is in doubt.
func (p *Process) planned(explain bool) (*Chain, *markov.Plan) {
	var c *Chain
	if stakes := p.findStakes(); stakes != nil {
		c = p.explore(effort{reach: Endless, mostNodes: fewNodes})
		if !c.complete {
			if capped, plan := p.withCaps(stakes, explain); plan != nil {
				return capped, plan
			}
		}
	}
	if c == nil || !c.complete {
		c = p.explore(effort{reach: Endless})
	}
	if c.doubt != "" {
		return c, nil
	}
	return c, c.plan(explain)
}

// withCaps returns a nil plan unless some cap on the stakes proves it best.
func (p *Process) withCaps(stakes ir.VarSet, explain bool) (c *Chain, plan *markov.Plan) {
	if p.capped == nil {
		p.capped = Compile(p.host, p.meter, p.source, Scope{fields: p.scope.fields, stakes: stakes, atEnd: p.scope.atEnd})
	}
	for limit := int64(firstCap); limit <= lastCap; limit *= capGrowth {
		c = p.capped.explore(effort{reach: Endless, mostNodes: fewNodes, cap: limit})
		if !c.complete || c.Vague {
			break
		}
		// A mistake may be one of the upper bound, such as a cycle that gains for ever.
		isPlanned := analysis.Ahead(func() { plan = c.plan(explain) })
		if isPlanned && plan != nil && c.staysBelowCap() {
			return c, plan
		}
	}
	return nil, nil
}

// staysBelowCap reports whether no stake reaches the cap under the plan, or after one other choice. The nodes then hold them exactly.
func (c *Chain) staysBelowCap() bool {
	stakes := c.variablesOf(c.scope.stakes)
	for _, node := range c.graph.ReachedWithOneDeviation(c.meter) {
		c.load(node)
		if slices.ContainsFunc(stakes, func(v *variable) bool { return c.saturations[v.saturation].sideOf(*v.slot) != nil }) {
			return false
		}
	}
	for _, v := range stakes {
		c.saturations[v.saturation].passed = false
	}
	return true
}

// mostOf returns the most that a factor times a sign comes to at any end, or 0 if that is more.
func (c *Chain) mostOf(factor *ir.Expr, sign num.Num) (most num.Num) {
	g := c.compileGoal(factor, false)
	if g.minimize {
		sign = sign.Neg()
	}
	for range c.loadEnds {
		most = most.Max(c.meanAtEnd(g).Mul(sign))
	}
	return most
}
