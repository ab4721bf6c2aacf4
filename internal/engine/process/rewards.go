package process

// A total with too many values to list is handed to package reward, as a chain with one gain on each edge.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
	"github.com/savant/savant/internal/prob/markov"
	"github.com/savant/savant/internal/prob/markov/reward"
)

// Totals returns the fields of a process whose final values are counted on the edges.
func Totals(e *ir.Expr) ir.VarSet {
	l := newLayout(e, Scope{fields: e.Process.States})
	return slices.DeleteFunc(l.allFields(), func(v *ir.Var) bool { return !l.roleOf(v).isCounted })
}

// ScopeOfSum serves Rewards, for a sum of multiples of some fields. The ends tell apart all that some expressions do.
func ScopeOfSum(e *ir.Expr, summed ir.VarSet, atEnd ...*ir.Expr) Scope {
	scope := Scope{fields: summed.Within(e.Process.States), atEnd: atEnd}
	for _, read := range atEnd {
		scope.fields = scope.fields.With(read.Free.Within(e.Process.Fields())...)
	}
	return scope
}

// Ending is how a run comes out.
type Ending uint8

// The endings.
const (
	Ends Ending = iota
	NeverEnds
	Undecided
)

// Rewards returns the chain of the sum of some fields, each times its rate, or nil if a plan is in doubt or a field is no number.
// With the fields of each end in their slots, label gives it a number, and something more to add to the sum.
func (c *Chain) Rewards(summed ir.VarSet, rates []num.Num, label func(Ending) (int32, num.Num)) *reward.Chain {
	if c.doubt != "" && c.hasChoices() {
		return nil
	}
	fields, areNumbers := c.variablesOf(summed), true
	gain := func(amounts []num.Num) (sum num.Num) {
		for i, v := range fields {
			if c.isCounted(v) {
				amount, slack := amounts[v.counter], amounts[len(c.counters)+v.counter]
				sum = sum.Add(num.Between(amount.Sub(slack), amount.Add(slack)).Mul(rates[i]))
			}
		}
		return sum
	}
	chain := c.provedGraph().Rewards(c.meter, gain, func(end markov.Node) (int32, num.Num) {
		c.meter.Spend(40)
		if end == markov.Never {
			for _, v := range c.variablesOf(c.allFields()) {
				*v.slot = value.Never()
			}
			*c.counters[markov.Clock].slot = value.Infinity(1)
			return label(NeverEnds)
		}
		if c.isUnsure(end) || c.load(end) != c.end {
			return label(Undecided)
		}
		var held num.Num
		for i, v := range fields {
			x, isNumber := v.slot.Num()
			areNumbers = areNumbers && isNumber && !x.IsTail()
			if !c.isCounted(v) {
				held = held.Add(x.Mul(rates[i]))
			}
		}
		number, bonus := label(Ends)
		return number, bonus.Add(held)
	})
	if !areNumbers {
		return nil
	}
	return chain
}
