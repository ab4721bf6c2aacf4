package lua

// The runtime does not play an even roll with many outcomes one by one, as long as its value is only added, scaled,
// compared and averaged (runtime/6-wide.lua). It is right whatever becomes of the roll. This backward analysis
// only foresees which rolls will stay open in that way, so that the plays of a statistic can be counted.

import (
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// widestPlayed is WIDEST_PLAYED in the runtime.
const widestPlayed = 32

// demand finds the expressions whose very value is needed.
type demand struct {
	*plan
	isNeeded map[*ir.Expr]bool // it has an entry for each that has been visited
	needs    map[*ir.Var]bool
	sources  map[*ir.Var][]*ir.Expr
}

// openRolls returns the rolls under e that may be wide, and whose values are never needed.
func (p *plan) openRolls(e *ir.Expr) map[*ir.Expr]bool {
	d := demand{p, map[*ir.Expr]bool{}, map[*ir.Var]bool{}, map[*ir.Var][]*ir.Expr{}}
	d.follow(true, e)
	open := map[*ir.Expr]bool{}
	for node, isNeeded := range d.isNeeded {
		if !isNeeded && mayBeWide(node) {
			open[node] = true
		}
	}
	return open
}

func mayBeWide(e *ir.Expr) bool {
	if !e.Is(ir.OpUniform, ir.OpDice) {
		return false
	}
	first, firstIsKnown := e.Args[0].ConstInt() // the lowest outcome, or the number of dice
	last, lastIsKnown := e.Args[1].ConstInt()
	if e.Op == ir.OpDice && (!firstIsKnown || first != 1) {
		return false
	}
	return !firstIsKnown || !lastIsKnown || last-first >= widestPlayed
}

func (d *demand) follow(isNeeded bool, nodes ...*ir.Expr) {
	for _, e := range nodes {
		was, isVisited := d.isNeeded[e]
		if !isVisited || isNeeded && !was {
			d.isNeeded[e] = isNeeded
			d.followOperands(isNeeded, e)
		}
	}
}

func (d *demand) followOperands(isNeeded bool, e *ir.Expr) {
	d.heedDeadline()
	mayBeOpen := func(e *ir.Expr) bool { return len(e.Free) > 0 || d.mayRoll(e) }
	switch e.Op {
	case ir.OpLocal:
		if isNeeded {
			d.needs[e.Var] = true
			d.follow(true, d.sources[e.Var]...)
		}
	case ir.OpAssign:
		d.assign(e.Var, e.Args[0])
	case ir.OpName, ir.OpCall:
		for i, argument := range e.Arguments() {
			d.assign(e.Def.Params[i], argument)
		}
		d.follow(isNeeded, d.graph.Body(e.Def))
	case ir.OpCompare, ir.OpMean:
		d.follow(false, e.Args...)
	case ir.OpMul:
		d.follow(isNeeded || mayBeOpen(e.Args[0]) && mayBeOpen(e.Args[1]), e.Args...)
	case ir.OpDiv:
		d.follow(isNeeded, e.Args[0])
		d.follow(true, e.Args[1])
	default:
		d.follow(isNeeded || !slices.Contains(keepOpen, e.Op), e.Args...)
	}
}

// keepOpen lists the other operations that pass an open roll on.
var keepOpen = []ir.Op{ir.OpAdd, ir.OpSub, ir.OpNeg, ir.OpMin, ir.OpMax, ir.OpClamp, ir.OpAbs, ir.OpIf, ir.OpBlock, ir.OpGiven}

func (d *demand) assign(v *ir.Var, e *ir.Expr) {
	d.sources[v] = append(d.sources[v], e)
	d.follow(d.needs[v], e)
}

// waysOfComparison counts the widest two open rolls of the operands as they have been counted, and the others in full.
func (c *counter) waysOfComparison(e *ir.Expr, s scope) float64 {
	outer := c.widths
	c.widths = nil
	ways := c.waysOfAll(e.Args, s)
	slices.Sort(c.widths)
	for _, width := range c.widths[:max(len(c.widths)-2, 0)] {
		ways *= width
	}
	c.widths = outer
	return ways
}
