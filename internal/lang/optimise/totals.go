package optimise

// Two totals of a loop that are read only as `a - b`, `a > b` or `a + 5 * b` need
// not be told apart. All that would go to the second goes, scaled, to the first,
// and the second stays 0. The lines that read them need no change.

import (
	"github.com/savant/savant/internal/base/num"
	"github.com/savant/savant/internal/base/value"
	"github.com/savant/savant/internal/lang/analysis"
	"github.com/savant/savant/internal/lang/ir"
)

// mergeTotals returns statements that do for the later lines what the loop does, with fewer totals if it can.
func mergeTotals(loop *ir.Expr, rolled ir.VarSet, later []*ir.Expr) (statements []*ir.Expr) {
	var totals ir.VarSet
	for _, v := range ir.Assigned(loop).Within(ir.LiveBefore(nil, later...)).Without(rolled...).Without(ir.Assigned(later...)...) {
		if loop.Random && v.Type.Is(value.KindNumber) && analysis.AccumulationOf(loop, v) == analysis.Adds {
			totals = append(totals, v)
		}
	}
	for i := 1; i < len(totals); i++ {
		into, from := totals[0], totals[i]
		scale, ok := exchangeRate(into, from, later)
		if !ok {
			continue
		}
		credit := func(amount *ir.Expr) *ir.Expr {
			scaled := amount.NewNumber(ir.OpMul, amount, ir.Const(loop.Span, value.Number(scale)))
			return loop.NewUpdate(into, ir.OpAdd, scaled)
		}
		statements = append(statements, credit(loop.NewRead(from)), loop.NewAssign(from, loop.NewInt(0)))
		var redirect func(e *ir.Expr) *ir.Expr
		redirect = func(e *ir.Expr) *ir.Expr {
			switch {
			case e.Var != from:
				return e.Map(redirect)
			case e.Op == ir.OpAssign:
				return credit(redirect(e.Args[0]))
			}
			return e.NewInt(0)
		}
		loop = redirect(loop)
	}
	statements = append(statements, loop)
	ir.Annotate(loop.NewSeq(statements...))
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
	form := analysis.Linearise(e, ir.VarSet{a, b})
	if e.Op == ir.OpCompare {
		form = analysis.Difference(e, ir.VarSet{a, b})
	}
	ofA, aIsConstant := form.Constant(a)
	ofB, bIsConstant := form.Constant(b)
	rate, err := ofB.Div(ofA)
	return rate, form.IsPure() && aIsConstant && bIsConstant && err == nil
}
