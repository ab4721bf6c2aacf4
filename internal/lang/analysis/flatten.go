package analysis

import (
	"slices"

	"github.com/savant/savant/internal/lang/ir"
)

// Flatten writes out the names, the calls and the fields of records through which e reads some variables, as far as it can.
func Flatten(e *ir.Expr, of ir.VarSet) *ir.Expr {
	unfoldings := 64
	var flatten func(e *ir.Expr) *ir.Expr
	flatten = func(e *ir.Expr) *ir.Expr {
		if !reads(e, of) {
			return e
		}
		if inner := unfolded(e); inner != nil && unfoldings > 0 {
			unfoldings--
			return flatten(inner)
		}
		e = refreshed(e.Map(flatten))
		if e.Op == ir.OpField && e.Args[0].Op == ir.OpRecord && !e.Args[0].Random {
			if i := slices.Index(e.Args[0].Shape.Names, e.Value.Text()); i >= 0 {
				return e.Args[0].Args[i]
			}
		}
		return e
	}
	return flatten(e)
}

// Rising returns the operand of which e is a function that never falls, or -1. The others must be fixed.
func Rising(e *ir.Expr, isFixed func(*ir.Expr) bool) int {
	i := slices.IndexFunc(e.Args, func(arg *ir.Expr) bool { return !isFixed(arg) })
	if i < 0 || slices.ContainsFunc(e.Args[i+1:], func(arg *ir.Expr) bool { return !isFixed(arg) }) {
		return -1
	}
	isPositive := func(e *ir.Expr) bool {
		x, isConstant := constant(e)
		return isConstant && x.Float64() > 0
	}
	rises := false
	switch e.Op {
	case ir.OpAdd, ir.OpMin, ir.OpMax, ir.OpSqrt, ir.OpLn, ir.OpLog2, ir.OpLog10, ir.OpExp:
		rises = true
	case ir.OpSub, ir.OpRound, ir.OpClamp:
		rises = i == 0
	case ir.OpMul:
		rises = isPositive(e.Args[1-i])
	case ir.OpDiv:
		rises = i == 0 && isPositive(e.Args[1])
	}
	if !rises {
		return -1
	}
	return i
}
