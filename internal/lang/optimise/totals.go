package optimise

// Two totals of a loop that are read only as `a - b`, `a > b` or `a + 5 * b` need
// not be told apart. All that would go to the second goes, scaled, to the first,
// and the second stays 0. The lines that read them need no change.

import (
	"slices"

	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/ir"
)

// mergeTotals returns statements that do for the later lines what the loop does, with fewer totals if it can.
func mergeTotals(loop *ir.Expr, rolled ir.VarSet, later []*ir.Expr) (statements []*ir.Expr) {
	var totals ir.VarSet
	for _, v := range ir.Assigned(loop).Within(ir.LiveBefore(nil, later...)).Without(rolled...).Without(ir.Assigned(later...)...) {
		if loop.Random && v.Type.Is(value.KindNumber) && ir.OnlyAdds(loop, v) {
			totals = append(totals, v)
		}
	}
	for i := 1; i < len(totals); i++ {
		into, from, at := totals[0], totals[i], loop.Span
		scale, ok := exchangeRate(into, from, later)
		if !ok {
			continue
		}
		credit := func(amount *ir.Expr) *ir.Expr {
			scaled := ir.New(ir.OpMul, amount.Span, ir.Number, amount, ir.Const(at, value.Number(scale)))
			return ir.Assign(at, into, ir.New(ir.OpAdd, at, ir.Number, ir.Local(at, into), scaled))
		}
		statements = append(statements, credit(ir.Local(at, from)), ir.Assign(at, from, ir.Const(at, value.Int(0))))
		var redirect func(e *ir.Expr) *ir.Expr
		redirect = func(e *ir.Expr) *ir.Expr {
			switch {
			case e.Var != from:
				return e.Map(redirect)
			case e.Op == ir.OpAssign:
				return credit(redirect(e.Args[0]))
			}
			return ir.Const(e.Span, value.Int(0))
		}
		loop = redirect(loop)
	}
	statements = append(statements, loop)
	for _, statement := range statements {
		ir.Annotate(statement)
	}
	return statements
}

// exchangeRate returns how much of a is worth 1 of b to the expressions, if they read only one sum of multiples of both.
func exchangeRate(a, b *ir.Var, exprs []*ir.Expr) (num.Num, bool) {
	reader := soleReader(a, exprs)
	if reader < 0 || reader != soleReader(b, exprs) {
		return num.Num{}, false
	}
	e := exprs[reader]
	if rate, ok := exchangeRate(a, b, e.Args); ok {
		return rate, true
	}
	if e.Op == ir.OpCompare {
		e = &ir.Expr{Op: ir.OpSub, Args: e.Args, Facts: e.Facts}
	}
	ofA, aIsLinear := coefficient(a, e)
	ofB, bIsLinear := coefficient(b, e)
	rate, err := ofB.Div(ofA)
	return rate, aIsLinear && bIsLinear && err == nil
}

// coefficient returns k if e is k × v plus something that does not read v.
func coefficient(v *ir.Var, e *ir.Expr) (k num.Num, ok bool) {
	switch {
	case !e.Free.Has(v):
		return k, true
	case e.Op == ir.OpLocal:
		return num.Int(1), true
	case e.Op == ir.OpAdd || e.Op == ir.OpSub:
		left, leftIsLinear := coefficient(v, e.Args[0])
		right, rightIsLinear := coefficient(v, e.Args[1])
		if e.Op == ir.OpSub {
			right = right.Neg()
		}
		return left.Add(right), leftIsLinear && rightIsLinear
	}
	i := slices.IndexFunc(e.Args, func(arg *ir.Expr) bool { return arg.Op == ir.OpConst })
	if e.Op != ir.OpMul || i < 0 {
		return k, false
	}
	factor, isNumber := e.Args[i].Value.Num()
	k, ok = coefficient(v, e.Args[1-i])
	return k.Mul(factor), ok && isNumber && factor.IsExact()
}
