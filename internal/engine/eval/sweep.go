package eval

// In a sweep, most parts of a formula depend on only some of the axes. Such a
// part is computed once for each setting of those, wherever it stands.

import (
	"math/bits"
	"slices"

	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// recursInSweep reports whether a costly operand depends on fewer of the
// program's variables than e does, so that a sweep may come back to its settings.
func (m *Machine) recursInSweep(e, operand *ir.Expr) bool {
	varying, around := operand.Needs&^fixedNeeds, e.Needs&^fixedNeeds
	if len(e.Free) > 0 || e.Op.IsStatement() {
		for i := range m.variables {
			around |= ir.NeedsVariable(i)
		}
	}
	if len(operand.Free) > 0 || varying == 0 || varying == around {
		return false
	}
	cost := 0
	var add func(*ir.Expr) bool
	add = func(node *ir.Expr) bool {
		if cost >= worthRemembering || node.Needs&varying == 0 {
			return false
		}
		cost += 2
		if node.IsBareCall() {
			ir.Walk(node.Def.Body, add)
		} else if node.Cost >= worthRemembering {
			cost = node.Cost
		}
		return true
	}
	ir.Walk(operand, add)
	return cost >= worthRemembering
}

// rememberedBySettings returns compute with a table of its results, keyed by the variables among its needs.
func (m *Machine) rememberedBySettings(needs ir.Needs, compute scalar) scalar {
	var keys []scalar
	for i := range m.variables {
		if v := &m.variables[i]; needs&ir.NeedsVariable(i) != 0 {
			keys = append(keys, func() value.Value {
				if !v.isSet {
					return value.Never() // which no variable is set to
				}
				return v.value
			})
		}
	}
	return rememberedBy(m, keys, needs&fixedNeeds, true, compute)
}

// funnelled returns compute, which evaluates a query, with a table of its results if all the axes
// reach it through one definition. Many cells tend to agree on that, and they skip every step after it.
func (c compiler) funnelled(e *ir.Expr, compute scalar) scalar {
	var funnel *ir.Expr
	steps := 0
	for code := e; ; code, steps = funnel.Def.Body, steps+1 {
		reads := sureReads(code, nil)
		if len(reads) != 1 || otherNeeds(code, reads)&^fixedNeeds != 0 || bits.OnesCount64(uint64(reads[0].Needs&^fixedNeeds)) < 2 || reads[0].Def.MayRecurse {
			break
		}
		funnel = reads[0]
	}
	const leastSteps = 3 // fewer are quicker to take than to look up
	if steps < leastSteps {
		return compute
	}
	return rememberedBy(c.m, []scalar{c.scalar(funnel)}, e.Needs&fixedNeeds, true, compute)
}

// Calls are opened only this deep, lest the code grow exponentially.
const mostOpened = 2

// opened returns a call as the function's body with the arguments put in, if they
// follow different variables, so that the parts of the body do too. Otherwise it returns nil.
func opened(call *ir.Expr) *ir.Expr {
	const mostNodes = 200
	def := call.Def
	if len(call.Free) > 0 || call.Needs&ir.NeedsChance != 0 || def.MayRecurse {
		return nil
	}
	isPart := func(arg *ir.Expr) bool {
		varying := arg.Needs &^ fixedNeeds
		return varying != 0 && varying != call.Needs&^fixedNeeds
	}
	if !slices.ContainsFunc(call.Args, isPart) || ir.Bound(def.Body).Meets(def.Params) {
		return nil
	}
	body := ir.Fresh(def.Body)
	nodes := 0
	ir.Walk(body, func(e *ir.Expr) bool {
		if i := slices.Index(def.Params, e.Var); e.Op == ir.OpLocal && i >= 0 {
			*e = *ir.Clone(call.Args[i])
			return false
		}
		nodes++
		return nodes <= mostNodes
	})
	if nodes > mostNodes {
		return nil
	}
	return ir.Annotated(body)
}
