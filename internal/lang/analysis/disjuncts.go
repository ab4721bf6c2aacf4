package analysis

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/lang/ir"
)

// Disjuncts returns conditions of which one holds just if e does, in the order that e tests them.
// It sees through `not`, calls and blocks, and takes `min(a, b) <= 0` as `a <= 0 or b <= 0`.
func Disjuncts(e *ir.Expr) []*ir.Expr { return disjuncts(e, false, 0) }

func disjuncts(e *ir.Expr, isNegated bool, depth int) []*ir.Expr {
	both := func(a, b *ir.Expr) []*ir.Expr {
		return append(disjuncts(a, isNegated, depth), disjuncts(b, isNegated, depth)...)
	}
	switch {
	case e.Op == ir.OpNot:
		return disjuncts(e.Args[0], !isNegated, depth)
	case e.Op == ir.OpOr && !isNegated, e.Op == ir.OpAnd && isNegated:
		return both(e.Args[0], e.Args[1])
	case e.Op == ir.OpCompare && !e.Random:
		return comparisons(e, isNegated)
	}
	if inner := unfolded(e); inner != nil && depth < mostHeight/2 {
		return disjuncts(inner, isNegated, depth+1)
	}
	if isNegated {
		e = node(ir.OpNot, e, ir.Bool, e)
	}
	return []*ir.Expr{e}
}

// comparisons returns the disjuncts of a comparison, or of its negation.
func comparisons(e *ir.Expr, isNegated bool) []*ir.Expr {
	holds := e.Holds
	if isNegated {
		holds ^= num.Less | num.Equal | num.Greater
	}
	for i, side := range e.Args {
		forSmall, forLarge := holds&^num.Equal == num.Less, holds&^num.Equal == num.Greater
		if i == 1 {
			forSmall, forLarge = forLarge, forSmall
		}
		isEither := side.Op == ir.OpMin && forSmall || side.Op == ir.OpMax && forLarge
		if !isEither || len(side.Args[0].Free) == 0 || len(side.Args[1].Free) == 0 { // a fixed limit is better left in place
			continue
		}
		var all []*ir.Expr
		for _, part := range side.Args {
			all = append(all, comparisons(refreshed(e.WithArg(i, part)), isNegated)...)
		}
		return all
	}
	if isNegated {
		e = node(ir.OpNot, e, ir.Bool, e)
	}
	return []*ir.Expr{e}
}

// Guards returns conditions that hold throughout the i-th operand of an `if`, an `and` or an `or`, and that roll nothing.
func Guards(e *ir.Expr, i int) (guards []*ir.Expr) {
	if i == 0 {
		return nil
	}
	condition, changed := e.Args[0], ir.Assigned(e.Args[i])
	for _, failed := range disjuncts(condition, i == 1 && e.Op != ir.OpOr, 0) {
		if !failed.Random && !reads(failed, changed) {
			guards = append(guards, node(ir.OpNot, condition, ir.Bool, failed))
		}
	}
	return guards
}
